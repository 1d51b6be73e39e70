package selector

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Locator prints the selector as a Playwright expression in JavaScript, to
// follow "page.": getByRole('row').filter({ hasText: 'Teapot' }). A locator that
// is another's argument starts with "page." itself. SeleniumBase's syntax
// becomes its nearest equal. [Parse] reads the result.
func (s *Selector) Locator() string {
	var calls []string
	for _, p := range s.Parts {
		switch last := len(calls) - 1; {
		case p.Kind == KindShadow: // Playwright enters shadow roots unasked
		case p.Kind == KindFrame && last >= 0 && strings.HasPrefix(calls[last], "locator(") && strings.HasSuffix(calls[last], "')"):
			calls[last] = "frameLocator(" + strings.TrimPrefix(calls[last], "locator(")
		default:
			calls = append(calls, p.call())
		}
	}
	return strings.Join(calls, ".")
}

func (p Part) call() string {
	not := ""
	if p.Not {
		not = "Not"
	}
	switch p.Kind {
	case KindCSS:
		return p.cssCall()
	case KindXPath:
		if strings.HasPrefix(p.Source, "//") {
			return locatorCall(p.Source)
		}
		return locatorCall("xpath=" + p.Source)
	case KindText:
		if p.Text.Mode == OwnText {
			return locatorCall(`text="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(p.Text.Text) + `"`)
		}
		return "getByText(" + p.Text.arguments() + ")"
	case KindRole:
		return p.roleCall()
	case KindLabel:
		return "getByLabel(" + p.Text.arguments() + ")"
	case KindAttr:
		return p.attrCall()
	case KindLink:
		return "locator('a').filter({ hasText: " + p.Text.regexpLiteral() + " })"
	case KindNth:
		return nthCall(p.Index)
	case KindVisible:
		return fmt.Sprintf("filter({ visible: %t })", !p.Not)
	case KindHasText:
		return "filter({ has" + not + "Text: " + p.Text.looseValue() + " })"
	case KindHas:
		return "filter({ has" + not + ": page." + p.Inner.Locator() + " })"
	case KindAnd, KindOr:
		return string(p.Kind) + "(page." + p.Inner.Locator() + ")"
	default:
		return "contentFrame()"
	}
}

func locatorCall(selector string) string { return "locator(" + jsString(selector) + ")" }

func nthCall(index int) string {
	switch index {
	case 0:
		return "first()"
	case -1:
		return "last()"
	}
	return "nth(" + strconv.Itoa(index) + ")"
}

// cssCall prints CSS. Playwright lacks :contains, and its :has-text ignores
// case, so where it can stand, a filter keeps the meaning better.
func (p Part) cssCall() string {
	source, filters := p.Source, ""
	for _, c := range slices.Backward(p.contains) {
		instead := ""
		if c.nested || len(p.CSS) > 1 || c.from < p.levelStart(len(p.Source), combinators) {
			instead = ":has-text(" + cssString(c.text.Text) + ")"
		} else if filters = ".filter({ hasText: " + c.text.regexpLiteral() + " })" + filters; c.startsCompound {
			instead = "*"
		}
		source = source[:c.from] + instead + source[c.to:]
	}
	return locatorCall(source) + filters
}

func (p Part) roleCall() string {
	var options []string
	switch {
	case p.Text == nil:
	case p.Text.isExact():
		options = append(options, "name: "+jsString(p.Text.Text), "exact: true")
	default:
		options = append(options, "name: "+p.Text.looseValue())
	}
	for _, state := range p.States {
		if state.Value == "mixed" {
			state.Value = jsString(state.Value)
		}
		options = append(options, state.Name+": "+state.Value)
	}
	if len(options) == 0 {
		return "getByRole(" + jsString(p.Role) + ")"
	}
	return "getByRole(" + jsString(p.Role) + ", { " + strings.Join(options, ", ") + " })"
}

func (p Part) attrCall() string {
	method := map[string]string{"placeholder": "getByPlaceholder", "alt": "getByAltText", "title": "getByTitle"}[p.Attr]
	switch {
	case method != "":
		return method + "(" + p.Text.arguments() + ")"
	case p.Attr == testID && p.Text.isExact():
		return "getByTestId(" + jsString(p.Text.Text) + ")"
	case p.Attr == testID:
		return "getByTestId(" + p.Text.regexpLiteral() + ")"
	case p.Text.isExact():
		return locatorCall(attributePart(p.Attr, p.Text.Text).Source)
	}
	return locatorCall("internal:attr=[" + p.Attr + "=" + p.Text.regexpLiteral() + "]")
}

func (p *Pattern) isExact() bool { return p.Mode == Whole && !p.IgnoreCase }

// arguments prints the pattern as the arguments of getByText and its like.
func (p *Pattern) arguments() string {
	if p.isExact() {
		return jsString(p.Text) + ", { exact: true }"
	}
	return p.looseValue()
}

// looseValue prints the pattern for a place where a string means a substring in any case.
func (p *Pattern) looseValue() string {
	if p.Mode == Substring && p.IgnoreCase {
		return jsString(p.Text)
	}
	return p.regexpLiteral()
}

// regexpLiteral prints the pattern as a JavaScript regular expression.
func (p *Pattern) regexpLiteral() string {
	source, flags := p.Text, p.Flags
	if p.Mode != Regexp {
		source = strings.Join(strings.Fields(regexp.QuoteMeta(p.Text)), `\s+`)
		if p.Mode != Substring && p.Mode != Suffix {
			source = `^\s*` + source
		}
		if p.Mode != Substring && p.Mode != Prefix {
			source += `\s*$`
		}
		if p.IgnoreCase {
			flags = "i"
		}
	}
	return "/" + regexpSource(source) + "/" + flags
}

// regexpSource escapes what would end a literal early, or turn it into a comment.
func regexpSource(source string) string {
	var out strings.Builder
	inClass := false
	if source == "" || source[0] == '*' {
		out.WriteString("(?:)")
	}
	for s := newScanner(source); !s.done(); {
		escaped := s.eat(`\`)
		switch r := s.next(); {
		case isUnprintable(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		case escaped || r == '/':
			out.WriteString(`\` + string(r))
		default:
			inClass = r == '[' || inClass && r != ']'
			out.WriteRune(r)
		}
	}
	if inClass {
		out.WriteByte(']')
	}
	return out.String()
}

// isUnprintable reports whether r would break a line of code, or act on a terminal.
func isUnprintable(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || isIcon(r)
}

// isIcon reports whether r is in the private range that icon fonts use.
func isIcon(r rune) bool { return r >= '\ue000' && r <= '\uf8ff' }

func jsString(text string) string { return quote(text, '\'', `\u%04x`) }

func cssString(text string) string { return quote(text, '"', `\%x `) }

func quote(text string, mark rune, codeFormat string) string {
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case isUnprintable(r):
			fmt.Fprintf(&out, codeFormat, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}
