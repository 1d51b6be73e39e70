package script

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"dowser/session/page"
)

// Form is how a word was written.
type Form uint8

// The forms of a word.
const (
	Bare Form = iota
	Quoted
	// Secret is an unquoted $NAME. The word's Text is NAME.
	Secret
)

// Word is one word of a step, with its quotes taken off.
type Word struct {
	Text string
	Form Form
	// Column is where the word starts, in characters from 1.
	Column int
}

// Scanner reads the words of one step. Only the verb knows whether a space ends
// a word, so the caller asks for [Scanner.Word] or [Scanner.Rest]. A copy of a
// Scanner reads on by itself, which is how to look ahead.
type Scanner struct {
	rest   string
	column int
}

// Scan starts on a step.
func Scan(line string) (Scanner, *page.Error) {
	if len(line) > MaxLineBytes {
		return Scanner{}, tooLong()
	}
	s := Scanner{rest: strings.TrimRightFunc(line, unicode.IsSpace), column: 1}
	for i, r := range s.rest {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s.rest[i:], string(utf8.RuneError)) {
			return Scanner{}, Faultf(s.columnAt(i), "this is not UTF-8 text").Advise("save the script as UTF-8")
		}
	}
	s.advance(0)
	return s, nil
}

// Done reports whether the line has been read to its end.
func (s *Scanner) Done() bool { return s.rest == "" }

// Column is where the next word starts.
func (s *Scanner) Column() int { return s.column }

// Peek returns the rest of the line as it was written.
func (s *Scanner) Peek() string { return s.rest }

// Word reads a quoted word, or a bare one up to the first space that is outside
// brackets and quotes.
func (s *Scanner) Word() (Word, *page.Error) {
	if StartsQuoted(s.rest) {
		return s.quoted()
	}
	end, open := bareEnd(s.rest)
	if open >= 0 {
		return Word{}, Faultf(s.columnAt(open), "this %c is never closed", s.rest[open])
	}
	return s.bare(end), nil
}

// Rest reads what is left of the line as one word. Quotes come off only if they
// enclose all of it, so that a selector such as "Save" >> nth=1 keeps its own.
func (s *Scanner) Rest() (Word, *page.Error) {
	if StartsQuoted(s.rest) {
		if end := quoteEnd(s.rest, s.rest[0] == '"'); end < 0 || end == len(s.rest) {
			return s.quoted()
		}
	}
	return s.bare(len(s.rest)), nil
}

// StartsQuoted reports whether text starts with a quotation mark.
func StartsQuoted(text string) bool { return text != "" && (text[0] == '"' || text[0] == '\'') }

// IsSecret reports whether a bare word names a secret, as $PASSWORD does.
func IsSecret(word string) bool {
	name, ok := strings.CutPrefix(word, "$")
	return ok && name != "" && leadingName.FindString(name) == name
}

func (s *Scanner) bare(end int) Word {
	word := Word{Text: s.rest[:end], Column: s.column}
	if IsSecret(word.Text) {
		word.Text, word.Form = word.Text[1:], Secret
	}
	s.advance(end)
	return word
}

func (s *Scanner) quoted() (Word, *page.Error) {
	double := s.rest[0] == '"'
	end := quoteEnd(s.rest, double)
	if end < 0 {
		return Word{}, Faultf(s.column, "this %c is never closed", s.rest[0])
	}
	if next, _ := utf8.DecodeRuneInString(s.rest[end:]); end < len(s.rest) && !unicode.IsSpace(next) {
		return Word{}, Faultf(s.columnAt(end), "a space must follow the closing quote")
	}
	word := Word{Text: s.rest[1 : end-1], Form: Quoted, Column: s.column}
	if double && json.Unmarshal([]byte(s.rest[:end]), &word.Text) != nil {
		return Word{}, Faultf(s.column, `a word in double quotes is a JSON string: write \\ for a backslash and \t for a tab, or use single quotes`)
	}
	s.advance(end)
	return word, nil
}

// advance moves past n bytes and the spaces after them.
func (s *Scanner) advance(n int) {
	rest := strings.TrimLeftFunc(s.rest[n:], unicode.IsSpace)
	s.rest, s.column = rest, s.columnAt(len(s.rest)-len(rest))
}

func (s *Scanner) columnAt(offset int) int { return s.column + utf8.RuneCountInString(s.rest[:offset]) }

// quoteEnd returns the offset just past the quote that closes text's first, or -1.
func quoteEnd(text string, escapes bool) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return -1
}

// bareEnd returns where a bare word ends, and the offset of a bracket or quote
// that it leaves open, or -1.
func bareEnd(text string) (end, open int) {
	depth, last := 0, ' '
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case unicode.IsSpace(r) && depth == 0:
			return end, -1
		case r == '\\':
			_, escaped := utf8.DecodeRuneInString(text[end+size:])
			size += escaped
		case r == '(', r == '[', r == '{':
			if depth++; depth == 1 {
				open = end
			}
		case r == ')', r == ']', r == '}':
			depth = max(depth-1, 0)
		case (r == '"' || r == '\'') && opensQuote(text[:end], last):
			if size = quoteEnd(text[end:], true); size < 0 {
				return 0, end
			}
		}
		end, last = end+size, r
	}
	if depth > 0 {
		return 0, open
	}
	return end, -1
}

// opensQuote tells a quote from an apostrophe, which follows a letter or a digit.
// The r of a Python raw string is no such letter.
func opensQuote(before string, last rune) bool {
	return !unicode.IsLetter(last) && !unicode.IsDigit(last) ||
		strings.HasSuffix(before, "(r") || strings.HasSuffix(before, "=r")
}

// leadingName matches the identifier that a text starts with.
var leadingName = regexp.MustCompile(`^[A-Za-z_]\w*`)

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
