package script

import (
	"fmt"
	"strings"
	"unicode"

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

var shortEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\t", `\t`)

// QuoteJSON writes text as a JSON string in which nothing can act on a terminal.
func QuoteJSON(text string) string {
	var b strings.Builder
	for _, r := range shortEscapes.Replace(text) {
		if invisible(r) { // all of which fit in four digits
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

func visible(text string) bool { return !strings.ContainsFunc(text, invisible) }

func invisible(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
