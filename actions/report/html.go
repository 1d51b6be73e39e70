package report

import (
	"bufio"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
)

//go:embed report.html.tmpl report.css
var files embed.FS

func writeHTML(w io.Writer, s *summary) error {
	page, err := template.ParseFS(files, "report.html.tmpl", "report.css")
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := page.Execute(buffered, s); err != nil {
		return err
	}
	return buffered.Flush()
}

// Source is the image's src attribute. As a whole attribute it spares the
// template two escaping passes over megabytes that base64 has made safe already.
func (s *shot) Source() template.HTMLAttr {
	return template.HTMLAttr(`src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(s.PNG) + `"`) //nolint:gosec // base64 holds no quote
}
