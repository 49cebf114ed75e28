package report

import (
	"io"
	"net/url"
	"slices"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog/syntax"
)

type object = map[string]any

// SARIF writes a SARIF 2.1.0 log.
func (r Report) SARIF(out io.Writer, version string, rules []*analysis.Rule) error {
	descriptors := make([]object, len(rules))
	for i, rule := range rules {
		descriptors[i] = object{
			"id": rule.Code, "shortDescription": message(rule.Summary), "fullDescription": message(rule.Doc),
			"help":                 object{"text": rule.Doc, "markdown": RuleMarkdown(rule)},
			"defaultConfiguration": object{"level": level(rule.Severity, "note")},
		}
	}
	results := []object{}
	for _, finding := range r.converted() {
		results = append(results, sarifResult(finding, slices.IndexFunc(rules, func(rule *analysis.Rule) bool { return rule.Code == finding.Code })))
	}
	return syntax.WriteJSON(out, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "packls", "version": version, "rules": descriptors}},
			"columnKind": "unicodeCodePoints", "results": results,
		}},
	})
}

func sarifResult(finding Finding, ruleIndex int) object {
	result := object{
		"ruleId": finding.Code, "ruleIndex": ruleIndex, "level": level(finding.Severity, "note"), "message": message(finding.Message),
		"locations": []object{sarifLocation(finding.Path, finding.Range)},
	}
	var related, fixes []object
	for i, other := range finding.Related {
		location := sarifLocation(other.Path, other.Range)
		location["id"], location["message"] = i, message(other.Message)
		related = append(related, location)
	}
	for _, fix := range finding.Fixes {
		var replacements []object
		for _, edit := range fix.Edits {
			replacements = append(replacements, object{"deletedRegion": region(edit.Range), "insertedContent": object{"text": edit.Text}})
		}
		if replacements != nil {
			fixes = append(fixes, object{
				"description":     message(fix.Title),
				"artifactChanges": []object{{"artifactLocation": artifact(finding.Path), "replacements": replacements}},
			})
		}
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if fixes != nil {
		result["fixes"] = fixes
	}
	return result
}

func message(text string) object { return object{"text": text} }

func sarifLocation(path string, at Range) object {
	return object{"physicalLocation": object{"artifactLocation": artifact(path), "region": region(at)}}
}

func artifact(path string) object { return object{"uri": (&url.URL{Path: path}).String()} }

func region(at Range) object {
	return object{"startLine": at.Start.Line, "startColumn": at.Start.Column, "endLine": at.End.Line, "endColumn": at.End.Column}
}
