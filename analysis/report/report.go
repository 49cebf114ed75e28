// Package report writes findings for people and for other programs.
package report

import (
	"io"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// Report is the outcome of a check.
type Report struct {
	Base     string // the real directory to which paths are relative
	Files    int
	Findings []analysis.Finding
}

// Position counts lines and code points from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Range excludes its end.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Finding is the JSON form of a finding.
type Finding struct {
	Code     string          `json:"code"`
	Severity source.Severity `json:"severity"`
	Message  string          `json:"message"`
	Path     string          `json:"path"`
	Range    Range           `json:"range"`
	Related  []Related       `json:"related"`
	Fixes    []Fix           `json:"fixes"`
}

// Related is the JSON form of a related location.
type Related struct {
	Message string `json:"message"`
	Path    string `json:"path"`
	Range   Range  `json:"range"`
}

// Fix is the JSON form of a fix.
type Fix struct {
	Title   string    `json:"title"`
	Safe    bool      `json:"safe"`
	Edits   []Edit    `json:"edits,omitempty"`
	Creates []NewFile `json:"creates,omitempty"`
}

// Edit replaces a range of the finding's file.
type Edit struct {
	Range Range  `json:"range"`
	Text  string `json:"text"`
}

// NewFile is a file that a fix creates.
type NewFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func rangeOf(location source.Location) Range {
	start, end := location.Range(source.CodePoints)
	return Range{Position{start.Line + 1, start.Column + 1}, Position{end.Line + 1, end.Column + 1}}
}

// Convert returns a finding in its JSON form, with paths relative to base.
func Convert(base string, finding analysis.Finding) Finding {
	converted := Finding{finding.Code, finding.Severity, finding.FullMessage(), source.Relative(base, finding.Path), rangeOf(finding.Location()), []Related{}, []Fix{}}
	for _, related := range finding.Related {
		converted.Related = append(converted.Related, Related{related.Message, source.Relative(base, related.Path), rangeOf(related.Location)})
	}
	for _, fix := range finding.Fixes {
		converted.Fixes = append(converted.Fixes, convertFix(base, finding, fix))
	}
	return converted
}

func convertFix(base string, finding analysis.Finding, fix source.Fix) Fix {
	converted := Fix{Title: fix.Title, Safe: fix.Safe}
	for _, edit := range fix.Edits {
		if len(source.Secrets(edit.Text)) > 0 {
			return Fix{Title: fix.Title, Safe: fix.Safe} // no output repeats a secret
		}
		converted.Edits = append(converted.Edits, Edit{rangeOf(source.Location{Text: finding.Text, Span: edit.Span}), edit.Text})
	}
	for _, file := range fix.Creates {
		converted.Creates = append(converted.Creates, NewFile{source.Redact(source.Relative(base, file.Path)), source.Redact(file.Content)})
	}
	return converted
}

func (r Report) converted() []Finding {
	findings := make([]Finding, len(r.Findings))
	for i, finding := range r.Findings {
		findings[i] = Convert(r.Base, finding)
	}
	return findings
}

// JSON writes the report in packls's own format.
func (r Report) JSON(out io.Writer) error {
	return syntax.WriteJSON(out, struct {
		Files    int       `json:"files"`
		Findings []Finding `json:"findings"`
	}{r.Files, r.converted()})
}

// level maps a severity to a format that has one name for all below a warning.
func level(severity source.Severity, lesser string) string {
	if severity.Rank() > source.Warning.Rank() {
		return lesser
	}
	return string(severity)
}
