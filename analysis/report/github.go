package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/packls/packls/catalog/source"
)

// GitHub writes workflow commands, which GitHub Actions shows as annotations.
func (r Report) GitHub(out io.Writer) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var lines strings.Builder
	for _, finding := range r.converted() {
		start, end := finding.Range.Start, finding.Range.End
		columns := "" // GitHub takes them only within one line
		if start.Line == end.Line {
			columns = fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		fmt.Fprintf(&lines, "::%s file=%s,line=%d,endLine=%d%s,title=packls %s::%s\n",
			level(finding.Severity, "notice"), source.Printable(property.Replace(finding.Path)), start.Line, end.Line, columns, finding.Code, data.Replace(finding.Message))
	}
	_, err := io.WriteString(out, lines.String())
	return err
}
