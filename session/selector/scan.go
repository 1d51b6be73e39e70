package selector

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the nesting of brackets and calls, and so the parsers' stacks.
const maxDepth = 32

// fault is a syntax error at a byte offset of the whole selector. The zero value is none.
type fault struct {
	at              int
	message, advice string
}

// scanner walks a piece of a selector. The scanners of one selector keep its first fault,
// and then act as if the text had ended, so that parsers need not check after each read.
type scanner struct {
	text string
	pos  int
	// place maps an offset in text to one in the whole selector. They differ
	// inside a string literal, whose escapes are gone from text.
	place func(int) int
	depth int
	fault *fault
	// cuts are the lengths at which CSS or XPath can be cut short, and nested counts its open brackets.
	cuts   []int
	nested int
}

func newScanner(text string) *scanner {
	return &scanner{text: text, place: func(at int) int { return at }, fault: &fault{}}
}

// sub returns a scanner for text[from:to].
func (s *scanner) sub(from, to int) *scanner {
	return &scanner{text: s.text[from:to], depth: s.depth, fault: s.fault, place: func(at int) int { return s.place(from + at) }}
}

// takeRest moves to the end, and returns a scanner for what was left.
func (s *scanner) takeRest() *scanner {
	defer func() { s.pos = len(s.text) }()
	return s.sub(s.pos, len(s.text))
}

func (s *scanner) failed() bool { return s.fault.message != "" }

// failAt returns the new fault, so that it can be given advice.
func (s *scanner) failAt(at int, format string, args ...any) *fault {
	if s.pos = len(s.text); s.failed() {
		return &fault{}
	}
	*s.fault = fault{at: s.place(at), message: fmt.Sprintf(format, args...)}
	return s.fault
}

// expected fails at the present position, saying what stands there instead.
func (s *scanner) expected(what string) {
	if s.done() {
		s.failAt(s.pos, "expected %s, but the selector ends", what)
		return
	}
	s.failAt(s.pos, "expected %s, found %q", what, string(s.peek()))
}

// descend counts one level of nesting, until the function it returns is called.
func (s *scanner) descend() func() {
	if s.depth++; s.depth > maxDepth {
		s.failAt(s.pos, "nested more than %d deep", maxDepth)
	}
	return func() { s.depth-- }
}

// cut notes that the text can end here, unless a bracket is open.
func (s *scanner) cut() {
	if s.nested == 0 {
		s.cuts = append(s.cuts, s.pos)
	}
}

func (s *scanner) done() bool { return s.failed() || s.pos >= len(s.text) }

func (s *scanner) rest() string {
	if s.done() {
		return ""
	}
	return s.text[s.pos:]
}

// peek returns the next character, or utf8.RuneError at the end.
func (s *scanner) peek() rune {
	r, _ := utf8.DecodeRuneInString(s.rest())
	return r
}

func (s *scanner) next() rune {
	r, size := utf8.DecodeRuneInString(s.rest())
	s.pos += size
	return r
}

// at reports whether the next character is one of chars.
func (s *scanner) at(chars string) bool { return strings.ContainsRune(chars, s.peek()) }

func (s *scanner) eat(prefix string) bool {
	found := strings.HasPrefix(s.rest(), prefix)
	if found {
		s.pos += len(prefix)
	}
	return found
}

// eatAny eats and returns the first of the prefixes that comes next, or "".
func (s *scanner) eatAny(prefixes ...string) string {
	for _, prefix := range prefixes {
		if s.eat(prefix) {
			return prefix
		}
	}
	return ""
}

// token eats prefix, and any space before it.
func (s *scanner) token(prefix string) bool {
	start := s.pos
	s.space()
	if s.eat(prefix) {
		return true
	}
	s.pos = start
	return false
}

func (s *scanner) need(prefix string) {
	if s.space(); !s.eat(prefix) {
		s.expected(fmt.Sprintf("%q", prefix))
	}
}

// end fails if anything but space is left.
func (s *scanner) end() {
	if s.space(); !s.done() {
		s.failAt(s.pos, "unexpected %q", string(s.peek()))
	}
}

func (s *scanner) while(keep func(rune) bool) string {
	start := s.pos
	for !s.done() && keep(s.peek()) {
		s.next()
	}
	return s.text[start:s.pos]
}

func (s *scanner) space() bool { return s.while(unicode.IsSpace) != "" }

func (s *scanner) integer() int {
	s.space()
	start := s.pos
	n, err := strconv.ParseInt(s.eatAny("-")+s.while(isDigit), 10, 32)
	if err != nil {
		s.failAt(start, "expected a whole number")
	}
	return int(n)
}

// quoted reads a string from its opening quote, and calls escape after each backslash.
func (s *scanner) quoted(escape func(*scanner) string) string {
	start := s.pos
	quote := s.next()
	var text strings.Builder
	for !s.done() {
		switch r := s.next(); r {
		case quote:
			return text.String()
		case '\\':
			text.WriteString(escape(s))
		default:
			text.WriteRune(r)
		}
	}
	s.failAt(start, "this quote is never closed")
	return ""
}

// verbatim is the escape rule under which a backslash only protects the next character.
func verbatim(s *scanner) string { return string(s.next()) }

// regexpLiteral reads /source/flags. The browser checks the source.
func (s *scanner) regexpLiteral() *Pattern {
	start, inClass := s.pos, false
	for s.next(); !s.done(); {
		switch r := s.next(); {
		case r == '\\':
			s.next()
		case r == '[' || r == ']':
			inClass = r == '['
		case r == '/' && !inClass:
			source := s.text[start+1 : s.pos-1]
			flagsAt := s.pos
			return s.regexp(source, s.while(unicode.IsLetter), flagsAt)
		}
	}
	s.failAt(start, "this regular expression is never closed")
	return &Pattern{Mode: Regexp}
}

func (s *scanner) regexp(source, flags string, flagsAt int) *Pattern {
	if strings.Trim(flags, "dgimsuvy") != "" {
		s.failAt(flagsAt, "%q are not flags of a regular expression", flags)
	}
	return &Pattern{Mode: Regexp, Text: source, Flags: flags}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isHex(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) }

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || isDigit(r) }

func isDashedWord(r rune) bool { return r == '-' || isWord(r) }
