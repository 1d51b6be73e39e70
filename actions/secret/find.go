package secret

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// span is where a secret is in a text.
type span struct {
	at, end int
	name    string
	// scattered says that it is there in pieces, as the days of a calendar may spell a code.
	scattered bool
}

// spans returns the places to be masked in a text, in order and apart.
func (s *Store) spans(text string) []span {
	var found []span
	for _, e := range s.entries {
		for _, place := range e.places(text) {
			if e.isSecretAt(text, place) {
				found = append(found, place)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b span) int { return cmp.Or(a.at-b.at, b.end-a.end) })
	var apart []span
	for _, place := range found {
		if last := len(apart) - 1; last >= 0 && place.at < apart[last].end {
			apart[last].end = max(apart[last].end, place.end)
		} else {
			apart = append(apart, place)
		}
	}
	return apart
}

// places returns all that spell the entry's text, by chance or not. An ellipsis may stand for its start or its end.
func (e *entry) places(text string) []span {
	var found []span
	for at := range len(text) {
		if b := text[at]; b != e.text[0] && b != '%' && b != '\\' {
			continue
		}
		// What looks like an escape may be the secret's own characters, so each kind is tried alone.
		for _, escape := range []byte{'%', '\\'} {
			if end, gaps, ok := e.matchAt(text, at, escape); ok {
				found = append(found, span{at, end, e.name, gaps > 1 || strings.Contains(text[at:end], "\n")})
				break
			}
		}
	}
	for at := 0; !e.weak; {
		next := strings.Index(text[at:], "…")
		if next < 0 {
			break
		}
		at += next + len("…")
		for from := 1; from < len(e.text) && isDistinctive(e.text[from:]); from++ {
			if strings.HasPrefix(text[at:], e.text[from:]) {
				found = append(found, span{at: at, end: at + len(e.text) - from, name: e.name})
				break
			}
		}
	}
	return found
}

// isDistinctive reports whether a part of a secret that is cut short is more than a word that others share.
func isDistinctive(part string) bool { return len(part) >= minUnique || !isWeak(part) }

// matchAt reads the entry's text from an offset, through the escapes of URLs or of
// quoted strings, and over line breaks and the gaps between a code's groups.
func (e *entry) matchAt(text string, at int, escape byte) (end, gaps int, ok bool) {
	const widestGap = 3
	if strings.HasPrefix(text[at:], e.text) {
		return at + len(e.text), 0, true
	}
	end, gap := at, 0
	for read := 0; read < len(e.text); {
		if end == len(text) || strings.HasPrefix(text[end:], "…") {
			return end, gaps, end < len(text) && isDistinctive(e.text[:read])
		}
		want := e.text[read]
		got, size := decode(text[end:], escape)
		switch {
		case got == want, got == '+' && want == ' ':
			read, end, gap = read+1, end+size, 0
		case text[end] == want:
			read, end, gap = read+1, end+1, 0
		case read > 0 && e.isGap(want) && (e.code || gap > 0 || want == ' ' && e.text[read-1] == ' '):
			read++
		case read > 0 && gap < widestGap && (e.isGap(got) && (e.code || want == ' ') || got == '\n'):
			if end, gap = end+size, gap+1; gap == 1 {
				gaps++
			}
		default:
			return 0, 0, false
		}
	}
	return end, gaps, true
}

func (e *entry) isGap(b byte) bool {
	return b == ' ' || b == '+' || b == '\r' || b == '\t' || e.code && (b == '-' || b == '/' || b == '.')
}

// decode returns the byte that a text starts with once it is unescaped, and how long that is in the text.
func decode(text string, escape byte) (b byte, size int) {
	switch {
	case text[0] == escape && escape == '%' && len(text) >= len("%20"):
		if decoded, err := hex.DecodeString(text[1:3]); err == nil {
			return decoded[0], len("%20")
		}
	case text[0] == escape && escape == '\\' && len(text) > 1 && strings.IndexByte(`\"'/`, text[1]) >= 0:
		return text[1], 2
	case strings.HasPrefix(text, "\u00a0"):
		return ' ', len("\u00a0")
	}
	return text[0], 1
}

// isSecretAt reports whether the text at a place is the secret, and not its like by chance.
func (e *entry) isSecretAt(text string, place span) bool {
	before, after := text[:place.at], text[place.end:]
	if !e.weak && (len(e.text) >= minUnique || !place.scattered) {
		// A short number is in many a longer one.
		return len(e.text) >= minUnique || !e.code || !touches(before, after, unicode.IsDigit)
	}
	if !isWholeWord(text, place) {
		return false
	}
	return e.isParam(before, after) || len(e.text) >= minFound && (e.isLabelled(before, after) || e.isRepeat(before, after))
}

func touches(before, after string, test func(rune) bool) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	// The digits of an escape, as in %20, are no part of a word.
	return test(left) && (len(before) < len("%20") || before[len(before)-len("%20")] != '%') || test(right)
}

// isWholeWord reports whether a place is no part of a word, a name, a row's number or a longer row of digits.
func isWholeWord(text string, place span) bool {
	before, after := text[:place.at], text[place.end:]
	if place.scattered && len(after) > 1 && unicode.IsDigit(rune(after[1])) && (len(after) == 2 || after[2] == after[0]) {
		return false
	}
	return !touches(before, after, inWord) && !strings.HasSuffix(before, "$") && (!strings.HasSuffix(before, "[") || !strings.HasPrefix(after, "]"))
}

// labelReach is as much of the text before a place as a label may take.
func labelReach(before string) string {
	const longest = 60
	return before[max(len(before)-longest, 0):]
}

var (
	paramLead = regexp.MustCompile(`[?&;#]([^?&;#=\s]+)=$|//[^/\s]*:$`)
	labelLead = regexp.MustCompile(`(?i)^(.*?)\\?["']?(\s*[:=]\s*|\s+is:?\s+|\s+)\\?["'“]?$`)
)

// isParam reports whether a place is the whole value of the secret's own parameter, or the password in a URL.
func (e *entry) isParam(before, after string) bool {
	if !strings.HasSuffix(before, "=") && !strings.HasPrefix(after, "@") {
		return false
	}
	found := paramLead.FindStringSubmatch(labelReach(before))
	return found != nil && (found[1] == "" || slices.Contains(e.params, Unescape(found[1])))
}

// isLabelled reports whether a place follows words such as "Password:" or "your PIN is".
func (e *entry) isLabelled(before, after string) bool {
	before = labelReach(before)
	start := strings.LastIndexByte(strings.TrimRight(before, "\n"), '\n') + 1
	found := labelLead.FindStringSubmatch(before[start:])
	if found == nil {
		return false
	}
	// With only a space between them, "password reset" is a phrase. So is a line that merely starts with the secret.
	if binder := found[2]; strings.TrimSpace(binder) == "" && !e.code || strings.Contains(binder, "\n") && !endsText(after) {
		return false
	}
	label := strings.ToLower(found[1])
	ends := secretWords.FindAllStringIndex(label, -1)
	return e.label != "" && strings.HasSuffix(label, e.label) || len(ends) > 0 && ends[len(ends)-1][1] == len(label)
}

// repeat is the words on either side of a secret that a page repeated, without white space. Both are empty if it stood alone.
type repeat struct{ before, after string }

func (e *entry) repeatsIn(text string) []repeat {
	const reach = 24
	var repeats []repeat
	for _, place := range e.places(text) {
		if isWholeWord(text, place) {
			before, after := text[max(place.at-reach, 0):place.at], text[place.end:min(place.end+reach, len(text))]
			after, _, _ = strings.Cut(after, "\n")
			repeats = append(repeats, repeat{withoutSpace(before[strings.LastIndexByte(before, '\n')+1:]), withoutSpace(after)})
		}
	}
	return repeats
}

func (e *entry) isRepeat(before, after string) bool {
	const reach = 60
	return slices.ContainsFunc(e.repeats, func(known repeat) bool {
		if known == (repeat{}) {
			return (before == "" || strings.ContainsAny(before[len(before)-1:], "\n\"'")) && endsText(after)
		}
		return strings.HasSuffix(withoutSpace(labelReach(before)), known.before) && strings.HasPrefix(withoutSpace(after[:min(len(after), reach)]), known.after)
	})
}

// endsText reports whether what follows a place ends its line or its quotation.
func endsText(after string) bool { return after == "" || strings.ContainsAny(after[:1], "\n\"'") }

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
