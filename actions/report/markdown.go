package report

import (
	"io"
	"net/url"
	"regexp"
	"strings"
	"text/template"

	"dowser/session/page"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&$]")
	backticks = regexp.MustCompile("`+")
	// A tracker makes links of these even when they are escaped: only a code span keeps them text.
	linkable = regexp.MustCompile(`[A-Za-z][\w+.-]*://[^\s”]*[^\s”.,)]|\bwww\.[^\s”]+|[\w.+-]*@[\w.-]*\w|#\d+`)
)

func writeMarkdown(w io.Writer, s *summary) error {
	funcs := template.FuncMap{"prose": prose, "code": code, "fence": fenceFor, "image": image, "effects": effects, "join": strings.Join}
	return template.Must(template.New("report.md.tmpl").Funcs(funcs).ParseFS(files, "report.md.tmpl")).Execute(w, s)
}

// effects are the items of the list below a step.
func effects(st *reproStep) []string {
	var items []string
	if st.Failure != "" {
		items = append(items, "**Failed:** "+prose(st.Failure))
	}
	for _, outcome := range st.Outcomes {
		items = append(items, prose(outcome))
	}
	for _, p := range st.Problems {
		items = append(items, "**"+prose(p.Kind)+":** "+code(p.Text))
	}
	if link := image(st.Shot); link != "" {
		items = append(items, link)
	}
	for _, gap := range st.Gaps {
		items = append(items, "**Gap:** "+prose(gap))
	}
	for _, n := range st.Notes {
		items = append(items, "**"+n.Label+":** "+prose(n.Text))
	}
	return items
}

func image(s *shot) string {
	if s == nil || s.file == "" {
		return ""
	}
	return "![" + escape(page.Defuse(s.Caption())) + "](<" + url.PathEscape(s.file) + ">)"
}

// prose writes text so that it stays text in the middle of a line.
func prose(text string) string {
	text = page.Defuse(text)
	var out strings.Builder
	done := 0
	for _, at := range linkable.FindAllStringIndex(text, -1) {
		out.WriteString(escape(text[done:at[0]]))
		if at[0] == done && done > 0 {
			out.WriteByte(' ') // two spans that touch would read as one
		}
		out.WriteString(code(text[at[0]:at[1]]))
		done = at[1]
	}
	return out.String() + escape(text[done:])
}

func escape(text string) string { return markup.ReplaceAllString(text, `\$0`) }

func code(text string) string {
	text = page.Defuse(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns a run of backticks that is longer than any in text.
func fenceFor(text string, length int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
