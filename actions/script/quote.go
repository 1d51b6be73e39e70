package script

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"dowser/session/selector"
)

// AsWord writes text so that [Scanner.Word] reads it back, in quotes only if it must.
func AsWord(text string) string {
	if end, open := bareEnd(text); open < 0 && end == len(text) && !strings.HasSuffix(text, `\`) {
		return AsRest(text)
	}
	return Quote(text)
}

// AsRest writes text so that [Scanner.Rest] reads it back, in quotes only if it must.
func AsRest(text string) string {
	_, mistake := selector.FindMistake(text)
	if text == "" || text == "#" || mistake != "" || text != strings.TrimSpace(text) || StartsQuoted(text) || IsSecret(text) || !visible(text) {
		return Quote(text)
	}
	return text
}

// Quote writes text in whichever quotes read better.
func Quote(text string) string {
	if strings.ContainsAny(text, `"\`) && !strings.Contains(text, "'") && visible(text) {
		return "'" + text + "'"
	}
	return QuoteJSON(text)
}

// QuoteJSON writes text as a JSON string in which nothing can act on a terminal.
func QuoteJSON(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case invisible(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

func visible(text string) bool { return !strings.ContainsFunc(text, invisible) }

func invisible(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
