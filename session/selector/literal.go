package selector

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// atString reports whether a JavaScript or Python string literal comes next.
func atString(s *scanner) bool {
	rest := strings.TrimPrefix(s.rest(), "r")
	return rest != "" && strings.ContainsRune("\"'`", rune(rest[0]))
}

// stringLiteral reads a JavaScript or Python string. It returns a scanner over
// the string's value that places its faults in the literal.
func stringLiteral(s *scanner) *scanner {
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
			s.failAt(at, "dowser cannot know what ${…} holds; put its value in")
		}
		switch r := s.next(); {
		case r != '\\':
			text.WriteRune(r)
		case raw:
			text.WriteString(`\` + verbatim(s))
		default:
			text.WriteString(codeEscape(s))
		}
		for len(places) < text.Len() {
			places = append(places, at)
		}
	}
	places = append(places, s.pos)
	if !s.eat(string(quote)) {
		s.failAt(start, "this quote is never closed")
	}
	return &scanner{text: text.String(), depth: s.depth, place: func(at int) int { return s.place(places[at]) }}
}

// codeEscape reads what follows a backslash in a string literal.
func codeEscape(s *scanner) string {
	r := s.next()
	if i := strings.IndexRune("nrtfvb", r); i >= 0 {
		return "\n\r\t\f\v\b"[i : i+1]
	}
	switch {
	case r == 'x':
		return string(hexCode(s, 2))
	case r == 'u' && s.eat("{"):
		code := hexCode(s, strings.IndexByte(s.rest(), '}'))
		s.need("}")
		return string(code)
	case r == 'u':
		code := hexCode(s, 4)
		if utf16.IsSurrogate(code) && s.eat(`\u`) {
			code = utf16.DecodeRune(code, hexCode(s, 4))
		}
		return string(code)
	}
	return string(r)
}

func hexCode(s *scanner, length int) rune {
	start := s.pos
	digits := s.while(func(r rune) bool { return isHex(r) && s.pos < start+length })
	code, err := strconv.ParseInt(digits, 16, 32)
	if err != nil || len(digits) != length {
		s.failAt(start, "expected hexadecimal digits")
	}
	return rune(code)
}

// pythonRegexp reads re.compile("source", re.I | re.M) after its opening bracket.
func pythonRegexp(s *scanner) *Pattern {
	s.space()
	start := s.pos
	pattern := &Pattern{Mode: Regexp, Text: stringLiteral(s).text}
	if written := s.text[start:s.pos]; s.fault == nil && written[0] != 'r' {
		// Python keeps the backslash of an escape that it does not know, as in "\d".
		pattern.Text = newScanner(written).quoted(func(s *scanner) string {
			if s.at(`\'"`) {
				return verbatim(s)
			}
			return `\`
		})
	}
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
