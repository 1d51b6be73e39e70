package line

import (
	"fmt"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/session/page"
)

const indent = "  "

// maxEcho is how many characters of a step that failed are printed.
const maxEcho = 500

func (r *Runner) text(result *actions.Result) string {
	var out strings.Builder
	lines := slices.Concat(result.Details, result.Notices())
	switch failure := result.Error; {
	case failure == nil:
		fmt.Fprintf(&out, "✓ %s (%d ms)\n", result.Message, result.Duration.Milliseconds())
	case result.Source.Args == nil:
		fmt.Fprintf(&out, "✗ %s, column %d: %s: %s\n", r.place(failure), failure.Column, failure.Kind, failure.Message)
		out.WriteString(script.Caret(result.Step, failure.Column) + "\n")
	default:
		fmt.Fprintf(&out, "✗ %s: %s\n", r.place(failure), page.Shorten(result.Step, maxEcho))
		if reason := string(failure.Kind) + ": " + failure.Message; !slices.Contains(lines, reason) {
			lines = slices.Insert(lines, 0, reason)
		}
	}
	for _, line := range lines {
		out.WriteString(indent + strings.ReplaceAll(line, "\n", "\n"+indent) + "\n")
	}
	r.writeList(&out, result)
	return out.String()
}

// writeList prints the whole list whenever its numbers have changed, so that a
// number always means what the reader last saw. Otherwise the changed rows will do.
func (r *Runner) writeList(out *strings.Builder, result *actions.Result) {
	list := result.Page
	asked := result.Source.Is[*actions.List]()
	switch {
	case list.Blocked != nil, r.Quiet && !asked:
	case asked, !sameNumbers(r.printed, list):
		r.printed = list
		fmt.Fprintf(out, "%stab %d: %s\n", indent, list.Tab, strings.TrimSpace(list.Title+"  "+list.URL))
		actions.WriteRows(out, indent+indent, list.Elements)
	default:
		for _, row := range result.Diff.Changed {
			out.WriteString(indent + indent + actions.RowLine(row) + "\n")
		}
	}
}

func sameNumbers(a, b *page.Snapshot) bool {
	return a != nil && a.Tab == b.Tab && (len(a.Elements) > 0 || a.URL == b.URL) &&
		slices.EqualFunc(a.Elements, b.Elements, func(a, b page.Element) bool { return a.Ref == b.Ref && a.Context == b.Context })
}
