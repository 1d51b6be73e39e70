package page

import (
	"strings"
	"unicode"
)

// MaxText is the most characters that dowser keeps of a title, a message or a URL.
const MaxText = 2000

// Clean makes text from a page harmless on a terminal: line breaks and tabs
// become spaces, other control characters and bidi controls become U+FFFD, and
// text past [MaxText] is cut.
func Clean(s string) string {
	return Defuse(Shorten(s, MaxText))
}

// Defuse is [Clean] without the cut.
func Defuse(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < unicode.MaxASCII:
			return r
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case r == '\u200e', r == '\u200f', r == '\u061c':
			return -1 // direction marks are common in honest text, and show nothing
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Shorten cuts s to at most limit characters, the last of them an ellipsis.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	count, cut := 0, 0
	for i := range s {
		if count == limit {
			return s[:cut] + "…"
		}
		count, cut = count+1, i
	}
	return s
}

// DefuseLines is [Defuse] for text whose line breaks matter, such as a text area's.
func DefuseLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Defuse(line)
	}
	return strings.Join(lines, "\n")
}
