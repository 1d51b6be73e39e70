// Package report turns a journal into a bug report: one self-contained HTML
// file, or Markdown for a tracker.
package report

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"strings"

	"dowser/actions/journal"
	"dowser/session/page"
)

// Format is the language that a report is written in.
type Format string

// The formats. Each is its files' ending too.
const (
	HTML     Format = "html"
	Markdown Format = "md"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "html", "htm":
		return HTML, nil
	case "markdown", "md":
		return Markdown, nil
	}
	return "", fmt.Errorf("there is no report format %q: choose html or markdown", name)
}

// FormatOf is the format that a file's name calls for. One with no ending gets HTML.
func FormatOf(path string) (Format, error) {
	ending := filepath.Ext(path)
	if ending == "" {
		return HTML, nil
	}
	format, err := ParseFormat(ending[1:])
	if err != nil {
		return "", fmt.Errorf("a report cannot be a %s file: end its name in .html or .md", ending)
	}
	return format, nil
}

// Write writes the report on a run to w. Markdown then has no screenshots:
// trackers show only images that are files.
func Write(w io.Writer, run *journal.Run, format Format) error {
	return write(w, summarize(run), format)
}

func write(w io.Writer, s *summary, format Format) error {
	buffered, writeAs := bufio.NewWriter(w), writeHTML
	if format == Markdown {
		writeAs = writeMarkdown
	}
	return cmp.Or(writeAs(buffered, s), buffered.Flush())
}

// Save writes the report on a journal to a new file, in the format that its
// name calls for, and returns its path. An empty name picks a free one.
func Save(journalPath, name string) (string, error) {
	format, err := FormatOf(name)
	if err != nil {
		return "", err
	}
	run, err := journal.Read(journalPath)
	if err != nil {
		return "", err
	}
	return SaveRun(run, name, format)
}

// SaveRun is [Save] for a run that has been read, in a given format. The
// screenshots of a Markdown report go in files beside it.
func SaveRun(run *journal.Run, name string, format Format) (string, error) {
	file, err := journal.Create(name, "report-"+run.Name, "."+string(format))
	if err != nil {
		return "", err
	}
	s := summarize(run)
	if format == Markdown {
		err = saveShots(s, strings.TrimSuffix(file.Name(), filepath.Ext(file.Name())))
	}
	if err == nil {
		err = write(file, s, format)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func saveShots(s *summary, stem string) error {
	for i, shot := range s.shots {
		file, err := journal.Create("", fmt.Sprintf("%s-shot%d", stem, i+1), ".png")
		if err != nil {
			return err
		}
		_, err = file.Write(shot.PNG)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		shot.file = filepath.Base(file.Name())
	}
	return nil
}

// Headline sums a run up in a line that is safe on a terminal.
func Headline(run *journal.Run) string {
	s := summarize(run)
	return page.Clean(strings.Join(s.Totals, ", ") + "  " + s.Title)
}

//go:embed *.tmpl report.css
var files embed.FS

func writeHTML(w io.Writer, s *summary) error {
	return template.Must(template.ParseFS(files, "report.html.tmpl", "report.css")).Execute(w, s)
}

// Source is the image's src attribute. As a whole attribute it spares the
// template two escaping passes over megabytes that base64 has made safe already.
func (s *shot) Source() template.HTMLAttr {
	return template.HTMLAttr(`src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(s.PNG) + `"`) //nolint:gosec // base64 holds no quote
}
