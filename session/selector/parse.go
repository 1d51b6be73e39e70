package selector

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dowser/session/page"
)

// MaxLength is the most bytes that a selector may have.
const MaxLength = 16 << 10

// Parse reads a selector in any dialect. Its error is a [page.Error] of kind
// invalid_selector whose Column counts the characters of text from 1.
func Parse(text string) (*Selector, error) {
	s := newScanner(strings.TrimRightFunc(text, unicode.IsSpace))
	s.space()
	lead := s.pos
	sel := &Selector{source: s.rest()}
	switch {
	case len(text) > MaxLength:
		s.failAt(0, "longer than %d bytes", MaxLength)
	case !utf8.ValidString(text):
		s.failAt(strings.IndexRune(text, utf8.RuneError), "not valid UTF-8")
	case atPastedCall(s.rest()):
		sel.call = true
		sel.Parts, sel.Dialect = pastedCall(s)
	default:
		sel.Parts, sel.Dialect = chain(s)
	}
	if !s.failed() {
		checkEnds(s, sel.Parts)
	}
	if s.failed() {
		return nil, Fault(columnAt(text, s.fault.at), s.fault.message, s.fault.advice)
	}
	setColumns(sel.Parts, text, lead)
	return sel, nil
}

// Fault makes the error for a selector that is invalid at a column. The advice may be empty.
func Fault(column int, message, advice string) *page.Error {
	err := page.Errorf(page.InvalidSelector, "the selector is invalid at its column %d: %s", column, page.Clean(message))
	if err.Column = column; advice != "" {
		err = err.Advise("%s", advice)
	}
	return err
}

func columnAt(text string, offset int) int { return utf8.RuneCountInString(text[:offset]) + 1 }

// setColumns turns the byte offsets that the parsers leave in parts into columns
// of text, and into offsets from the selector's first character.
func setColumns(parts []Part, text string, lead int) {
	for i := range parts {
		p := &parts[i]
		p.Column, p.end = columnAt(text, p.Column), p.end-lead
		if p.Inner != nil {
			setColumns(p.Inner.Parts, text, lead)
		}
	}
}

// checkEnds refuses a chain that starts with nothing to work on, or does not end on elements.
func checkEnds(s *scanner, parts []Part) {
	for i, p := range parts {
		entered := i == 0 || parts[i-1].enters()
		switch {
		case entered && !p.searches():
			s.failAt(p.Column, "nothing has been selected yet at this point")
		case p.enters() && i == len(parts)-1:
			s.failAt(len(s.text), "expected what to find inside the %s", p.Kind)
		case p.Inner != nil && p.Inner.Has(KindFrame):
			s.failAt(p.Column, "a frame cannot be entered inside another locator's argument")
		case p.Inner != nil:
			checkEnds(s, p.Inner.Parts)
		}
	}
}

func (p Part) enters() bool { return p.Kind == KindFrame || p.Kind == KindShadow }

func (p Part) searches() bool {
	return slices.Contains([]Kind{KindCSS, KindXPath, KindText, KindRole, KindLabel, KindAttr, KindLink}, p.Kind)
}

// chain reads all that is left of s as pieces joined by >> or ::shadow.
func chain(s *scanner) ([]Part, Dialect) {
	defer s.descend()()
	var parts []Part
	dialect := CSS
	for {
		s.space()
		start := s.pos
		separator := skipToSeparator(s)
		end := start + len(strings.TrimRightFunc(s.text[start:s.pos], unicode.IsSpace))
		part, own := engine(s.sub(start, end))
		part.Column, part.end = s.place(start), s.place(end)
		parts, dialect = append(parts, part), mixedDialect(dialect, own)
		switch {
		case separator == "" || s.failed():
			if len(parts) > 1 {
				dialect = mixedDialect(dialect, Playwright)
			}
			return parts, dialect
		case separator == "::shadow":
			parts, dialect = append(parts, Part{Kind: KindShadow, Column: s.place(s.pos)}), SeleniumBase
		}
		s.eat(separator)
	}
}

// skipToSeparator moves to the next separator outside quotes, and returns it.
func skipToSeparator(s *scanner) string {
	// In text=Don't, the apostrophe opens no string.
	name, body := engineName(s.rest())
	unquoted := (name == "text" || linkMode(name) != "") && strings.IndexAny(body, `"'`) != 0
	var quote rune
	for !s.done() {
		switch rest := s.rest(); {
		case quote == 0 && strings.HasPrefix(rest, ">>"):
			return ">>"
		case quote == 0 && !unquoted && strings.HasPrefix(rest, "::shadow"):
			return "::shadow"
		}
		switch r := s.next(); {
		case r == '\\':
			s.next()
		case r == quote:
			quote = 0
		case quote == 0 && !unquoted && strings.ContainsRune("\"'`", r):
			quote = r
		}
	}
	return ""
}

// engineName splits name=body. The name is empty if text does not start so.
func engineName(text string) (name, body string) {
	s := newScanner(text)
	name = s.while(func(r rune) bool { return isDashedWord(r) || r == ':' || r == '*' })
	if name == "" || !s.token("=") {
		return "", text
	}
	s.space()
	return name, s.rest()
}
