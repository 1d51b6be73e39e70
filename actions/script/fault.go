package script

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"dowser/session/page"
)

// Faultf makes an invalid_step error at a column, counted in characters from 1.
func Faultf(column int, format string, args ...any) *page.Error {
	fault := page.Errorf(page.InvalidStep, format, args...)
	fault.Column = column
	return fault
}

// Caret shows a line, and below it a caret under the given column. Of a long
// line it shows the part around that column.
func Caret(line string, column int) string {
	const reach = 70
	chars := []rune(line)
	at := min(max(column-1, 0), len(chars))
	before := page.Defuse(string(chars[max(at-reach, 0):at]))
	if at > reach {
		before = "…" + before
	}
	after := page.Defuse(page.Shorten(string(chars[at:]), reach))
	return "  " + before + after + "\n  " + strings.Repeat(" ", ansi.StringWidth(before)) + "^"
}
