package report

import (
	"bufio"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"dowser/session/page"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&$]")
	backticks = regexp.MustCompile("`+")
	// A tracker makes links of these even when they are escaped: only a code span keeps them text.
	linkable = regexp.MustCompile(`[A-Za-z][\w+.-]*://[^\s”]*[^\s”.,)]|\bwww\.[^\s”]+|[\w.+-]*@[\w.-]*\w|#\d+`)
)

func writeMarkdown(w io.Writer, s *summary) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "# %s\n\n%s\n\n## Environment\n\n", prose(s.Title), strings.Join(s.Totals, " · "))
	for _, f := range s.Environment {
		fmt.Fprintf(out, "- **%s:** %s\n", f.Name, prose(f.Value))
	}
	writeNotes(out, s.Notes)
	fmt.Fprint(out, "\n## Steps to reproduce\n\n")
	if writeEffects(out, "", &s.Before) > 0 {
		fmt.Fprintln(out)
	}
	for _, st := range s.Steps {
		marker := strconv.Itoa(st.Number) + ". "
		fmt.Fprintf(out, "%s%s\n", marker, prose(st.Text))
		writeEffects(out, strings.Repeat(" ", len(marker)), st)
	}
	writeProblems(out, s)
	if s.Script != "" {
		fence := fenceFor(s.Script, len("```"))
		fmt.Fprintf(out, "\n## Script\n\nSave it as a file; `dowser run FILE` replays it.\n\n%stext\n%s%s\n", fence, s.Script, fence)
	}
	return out.Flush()
}

func writeNotes(out *bufio.Writer, notes []*note) {
	if len(notes) > 0 {
		fmt.Fprint(out, "\n## Notes and bugs\n")
	}
	for _, n := range notes {
		when := "Before step 1"
		if n.After > 0 {
			when = "After step " + strconv.Itoa(n.After)
		}
		if n.URL != "" {
			when += ", at " + code(n.URL)
		}
		fmt.Fprintf(out, "\n### %s: %s\n\n%s\n", n.Label(), prose(n.Text), when)
		if link := image(n.Shot); link != "" {
			fmt.Fprintf(out, "\n%s\n", link)
		}
	}
}

// writeEffects lists what followed a step, and returns how many items that took.
func writeEffects(out *bufio.Writer, indent string, st *reproStep) int {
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
		items = append(items, "**"+n.Label()+":** "+prose(n.Text))
	}
	for _, item := range items {
		fmt.Fprintf(out, "%s- %s\n", indent, item)
	}
	return len(items)
}

func writeProblems(out *bufio.Writer, s *summary) {
	fmt.Fprint(out, "\n## Errors and failed requests\n\n")
	if len(s.Problems) == 0 {
		fmt.Fprintln(out, "None was seen.")
	}
	for _, p := range s.Problems {
		fmt.Fprintf(out, "- **%s**, %s: %s\n", prose(p.Kind), p.Where(), code(p.Text))
	}
	if s.Omitted > 0 {
		fmt.Fprintf(out, "\nThe journal left out %d of the page’s events, past its limit for one step.\n", s.Omitted)
	}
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
