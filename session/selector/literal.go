package selector

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// atString reports whether a JavaScript or Python string literal comes next.
func atString(s *scanner) bool {
	rest := strings.TrimPrefix(s.rest(), "r")
	return rest != "" && strings.ContainsRune("\"'`", rune(rest[0]))
}

// StringLiteral reads the Python, JavaScript or JSON string at the start of text, and returns its value and how many
// bytes it takes. As in Python, a backslash that starts no escape stays, which keeps those of a CSS selector.
func StringLiteral(text string) (value string, length int, closed bool) {
	s := newScanner(text)
	value = stringLiteral(s, true).text
	_ = json.Unmarshal([]byte(text[:s.pos]), &value) // if it is JSON, \/ is an escape too
	return value, s.pos, !s.failed()
}

// stringLiteral reads a JavaScript or Python string. It returns a scanner over the string's value that places its
// faults in the literal. keepBackslash is Python's rule for a backslash that starts no escape; JavaScript drops it.
func stringLiteral(s *scanner, keepBackslash bool) *scanner {
	if s.space(); !atString(s) {
		s.expected("a text in quotes")
	}
	raw := s.eat("r")
	start := s.pos
	quote := s.next()
	var text strings.Builder
	var places []int
	for !s.done() && s.peek() != quote {
		at := s.pos
		if quote == '`' && s.eat("${") {
			s.failAt(at, "dowser cannot know what ${…} holds").advice = "put its value in"
		}
		switch {
		case !s.at(`\`):
			text.WriteRune(s.next())
		case raw:
			text.WriteString(verbatim(s) + verbatim(s))
		default:
			text.WriteString(codeEscape(s, keepBackslash))
		}
		for len(places) < text.Len() {
			places = append(places, at)
		}
	}
	places = append(places, s.pos)
	if !s.eat(string(quote)) {
		s.failAt(start, "this quote is never closed")
	}
	return &scanner{text: text.String(), depth: s.depth, fault: s.fault, place: func(at int) int { return s.place(places[at]) }}
}

// unicodeEscape matches \u{1F600}, \u00e9 or a pair of surrogates.
var unicodeEscape = regexp.MustCompile(`^\\u(?:\{([[:xdigit:]]{1,6})\}|([[:xdigit:]]{4})(?:\\u([dD][c-fC-F][[:xdigit:]]{2}))?)`)

// codeEscape reads an escape in a string literal, from its backslash.
func codeEscape(s *scanner, keepBackslash bool) string {
	if m := unicodeEscape.FindStringSubmatch(s.rest()); m != nil {
		s.eat(m[0])
		if m[3] != "" {
			return string(utf16.DecodeRune(hexRune(m[2]), hexRune(m[3])))
		}
		return string(hexRune(m[1] + m[2]))
	}
	if r, _, tail, err := strconv.UnquoteChar(s.rest(), 0); err == nil {
		s.pos = len(s.text) - len(tail)
		return string(r)
	}
	if s.next(); keepBackslash && !s.at(`'"`) {
		return `\`
	}
	if s.eatAny("x", "u") != "" {
		s.failAt(s.pos, "expected hexadecimal digits")
	}
	return verbatim(s)
}

func hexRune(digits string) rune {
	code, _ := strconv.ParseInt(digits, 16, 32) // no escape has more than six digits, which always fit
	return rune(code)
}

// pythonRegexp reads re.compile("source", re.I | re.M) after its opening bracket.
func pythonRegexp(s *scanner) *Pattern {
	pattern := &Pattern{Mode: Regexp, Text: stringLiteral(s, true).text}
	flags := map[string]string{"I": "i", "IGNORECASE": "i", "M": "m", "MULTILINE": "m", "S": "s", "DOTALL": "s"}
	for more := s.token(","); more; more = s.token("|") {
		s.token("flags=")
		s.need("re.")
		at := s.pos
		flag := flags[s.while(isWord)]
		if flag == "" {
			s.failAt(at, "expected re.IGNORECASE, re.MULTILINE or re.DOTALL")
		}
		pattern.Flags += flag
	}
	s.need(")")
	return pattern
}
