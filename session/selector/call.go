package selector

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Methods that act on a locator or read it. A pasted line often ends in one; it is ignored.
const actionMethods = " all allInnerTexts allTextContents blur boundingBox check clear click count dblclick dispatchEvent" +
	" dragTo fill focus getAttribute highlight hover innerHTML innerText inputValue isChecked isDisabled isEditable" +
	" isEnabled isHidden isVisible press pressSequentially screenshot scrollIntoViewIfNeeded selectOption selectText" +
	" setChecked setInputFiles tap textContent type uncheck waitFor "

// callStart tells a call from CSS, in which a bracket only ever follows a pseudo-class.
var callStart = regexp.MustCompile(`^(?:[\w$]+\s*\.\s*)*(?:[\w$]+)\(`)

// linePrefix is what may stand before the call in a line of a test, or of Playwright's error log.
var linePrefix = regexp.MustCompile(`^(?:(?:const|let|var)\s+[\w$]+\s*=\s*|[\w$.]+\s+=\s+|(?:-\s+)?waiting for\s+|Locator:\s+|return\s+)?(?:await\s+)?`)

// logSuffix ends a line of Playwright's error log.
var logSuffix = regexp.MustCompile(`^to be (?:visible|hidden|attached|detached)$`)

func atCall(text string) bool { return callStart.MatchString(text) }

// atPastedCall is atCall for a whole line. In "text = Save(s)" the name is an engine's, and no variable's.
func atPastedCall(text string) bool {
	lead := linePrefix.FindString(text)
	head := callStart.FindString(text[len(lead):])
	return head != "" && (!strings.Contains(lead, "=") || strings.Contains(head, "."))
}

// argument is one value in a call. One field other than at and name is set.
type argument struct {
	at int
	// name is an option's, in JavaScript spelling; a positional argument has none.
	name    string
	text    *scanner
	regexp  *Pattern
	locator *Selector
	// word is true, false or a number.
	word string
}

// call is a method with its arguments, which the code that builds its parts takes one by one.
type call struct {
	*scanner
	start     int
	method    string
	arguments []argument
}

// pastedCall reads a line of a Playwright or SeleniumBase test.
func pastedCall(s *scanner) ([]Part, Dialect) {
	s.eat(linePrefix.FindString(s.rest()))
	asserted := s.token("expect(")
	parts, dialect := locator(s)
	if asserted {
		s.need(")")
		return parts, dialect // the assertion that follows selects nothing
	}
	s.space()
	s.eat(logSuffix.FindString(s.rest()))
	s.token(";")
	s.end()
	return parts, dialect
}

// locator reads receiver.method(…).method(…).
func locator(s *scanner) ([]Part, Dialect) {
	defer s.descend()()
	s.space()
	start := s.pos
	receiver := ""
	if head := callStart.FindString(s.rest()); strings.Contains(head, ".") {
		receiver = head[:strings.LastIndexByte(head, '.')]
		s.pos += len(receiver) + 1
	}
	var parts []Part
	for more := true; more; more = s.token(".") {
		s.space()
		c := &call{scanner: s, start: s.pos}
		c.method = camel(s.while(func(r rune) bool { return isWord(r) || r == '$' }))
		if dialect, ok := c.takesSelector(receiver); ok && len(parts) == 0 {
			return c.selectorArgument(dialect)
		}
		if len(parts) > 0 && isAction(c.method) {
			s.pos = len(s.text)
			break
		}
		if s.token("(") { // in Python, first, last and content_frame are properties
			c.readArguments(")")
		}
		parts = c.apply(parts)
	}
	if len(parts) == 0 {
		s.failAt(start, "expected a locator")
	}
	return parts, Playwright
}

func isAction(method string) bool { return strings.Contains(actionMethods, " "+method+" ") }

// takesSelector reports whether the call is one like page.click("#a") or self.click("#a"), and whose.
func (c *call) takesSelector(receiver string) (Dialect, bool) {
	if slices.Contains([]string{"self", "sb", "sb.cdp", "self.cdp"}, receiver) && !strings.HasPrefix(c.method, "getBy") && c.method != "locator" {
		return SeleniumBase, true
	}
	return Playwright, isAction(c.method) || slices.Contains([]string{"$", "$$", "querySelector", "querySelectorAll", "waitForSelector"}, c.method)
}

func (c *call) selectorArgument(dialect Dialect) ([]Part, Dialect) {
	c.need("(")
	text := stringLiteral(c.scanner, false)
	c.pos = len(c.text)
	// SeleniumBase's click_link and its like take a link's text in place of a selector.
	if dialect == SeleniumBase && strings.Contains(c.method, "Link") {
		mode := Whole
		if strings.Contains(c.method, "Partial") {
			mode = Substring
		}
		return []Part{{Kind: KindLink, Text: &Pattern{Mode: mode, Text: text.text}, Column: c.place(c.start)}}, dialect
	}
	parts, _ := chain(text)
	return parts, dialect
}

// camel turns Python's spelling of a name into JavaScript's.
func camel(name string) string {
	words := strings.Split(strings.TrimSuffix(name, "_"), "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// readArguments reads up to closer. An object's entries count as named arguments.
func (c *call) readArguments(closer string) {
	for !c.token(closer) && !c.failed() {
		if closer == ")" && c.token("{") {
			c.readArguments("}")
		} else {
			c.arguments = append(c.arguments, c.readArgument())
		}
		if !c.token(",") {
			c.need(closer)
			return
		}
	}
}

var argumentName = regexp.MustCompile(`^(\w+|"\w+"|'\w+')\s*[:=]\s*`)

func (c *call) readArgument() argument {
	c.space()
	arg := argument{at: c.pos}
	if m := argumentName.FindStringSubmatch(c.rest()); m != nil {
		arg.name = camel(strings.Trim(m[1], `"'`))
		c.eat(m[0])
	}
	switch {
	case atString(c.scanner):
		arg.text = stringLiteral(c.scanner, false)
	case c.at("/"):
		arg.regexp = c.regexpLiteral()
	case c.eat("re.compile("):
		arg.regexp = pythonRegexp(c.scanner)
	case c.at("-0123456789"):
		arg.word = strconv.Itoa(c.integer())
	case atCall(c.rest()):
		parts, _ := locator(c.scanner)
		arg.locator = fromParts(parts)
	default:
		if arg.word = strings.ToLower(c.eatAny("true", "false", "True", "False")); arg.word == "" {
			c.expected("a text in quotes, a regular expression, a number or a locator")
		}
	}
	return arg
}

// take removes and returns the first argument of one of these names; "" is a positional one.
func (c *call) take(names ...string) (argument, bool) {
	i := slices.IndexFunc(c.arguments, func(a argument) bool { return slices.Contains(names, a.name) })
	if i < 0 {
		return argument{at: c.start}, false
	}
	arg := c.arguments[i]
	c.arguments = slices.Delete(c.arguments, i, i+1)
	return arg, true
}

// main takes the call's one required argument, which Python may pass by name.
func (c *call) main() argument {
	arg, ok := c.take("", "selector", "role", "text", "testId", "index", "locator")
	if !ok {
		c.failAt(c.start, "%s needs an argument", c.method)
	}
	return arg
}

func (c *call) str(arg argument) *scanner {
	if arg.text == nil {
		c.failAt(arg.at, "expected a text in quotes")
		return c.sub(0, 0)
	}
	return arg.text
}

func (c *call) flag(arg argument) bool {
	if arg.word != "true" && arg.word != "false" {
		c.failAt(arg.at, "expected true or false")
	}
	return arg.word == "true"
}

func (c *call) inner(arg argument) *Selector {
	if arg.locator == nil {
		c.failAt(arg.at, "expected a locator")
	}
	return arg.locator
}

func (c *call) pattern(arg argument, whole bool) *Pattern {
	switch {
	case arg.regexp != nil:
		return arg.regexp
	case whole:
		return exact(c.str(arg).text)
	}
	return loose(c.str(arg).text)
}

func (c *call) exact() bool {
	arg, ok := c.take("exact")
	return ok && c.flag(arg)
}

// apply adds the call's parts to those of the calls before it.
func (c *call) apply(parts []Part) []Part {
	added := c.parts()
	for _, arg := range c.arguments {
		c.failAt(arg.at, "%s does not take this argument", c.method)
	}
	for i := range added {
		added[i].Column = cmp.Or(added[i].Column, c.place(c.start))
	}
	// On a frame locator, first() and nth() choose among the frames.
	if n := len(parts) - 1; n >= 0 && parts[n].Kind == KindFrame && len(added) == 1 && added[0].Kind == KindNth {
		return slices.Insert(parts, n, added...)
	}
	return append(parts, added...)
}

func (c *call) parts() []Part {
	switch c.method {
	case "locator":
		return append(c.selector(), c.filters()...)
	case "frameLocator":
		return append(c.selector(), Part{Kind: KindFrame})
	case "contentFrame":
		return []Part{{Kind: KindFrame}}
	case "filter":
		return c.filters()
	case "getByRole":
		return []Part{c.role()}
	case "getByText":
		return []Part{{Kind: KindText, Text: c.pattern(c.main(), c.exact())}}
	case "getByLabel":
		return []Part{{Kind: KindLabel, Text: c.pattern(c.main(), c.exact())}}
	case "getByTestId":
		return []Part{{Kind: KindAttr, Attr: testID, Text: c.pattern(c.main(), true)}}
	case "getByPlaceholder", "getByAltText", "getByTitle":
		attr := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(c.method, "getBy"), "Text"))
		return []Part{{Kind: KindAttr, Attr: attr, Text: c.pattern(c.main(), c.exact())}}
	case "first":
		return []Part{{Kind: KindNth}}
	case "last":
		return []Part{{Kind: KindNth, Index: -1}}
	case "nth":
		arg := c.main()
		index, err := strconv.Atoi(arg.word)
		if err != nil {
			c.failAt(arg.at, "expected a whole number")
		}
		return []Part{{Kind: KindNth, Index: index}}
	case "and", "or":
		return []Part{{Kind: Kind(c.method), Inner: c.inner(c.main())}}
	case "visible":
		return []Part{{Kind: KindVisible}}
	case "describe":
		c.main()
		return nil
	}
	c.failAt(c.start, "%s() is not supported", c.method).advice = "use locator, frameLocator, a getBy call, filter, first, last, nth, and, or"
	return nil
}

func (c *call) selector() []Part {
	arg := c.main()
	if arg.locator != nil {
		if arg.locator.Has(KindNth) || arg.locator.Has(KindAnd) || arg.locator.Has(KindOr) {
			c.failAt(arg.at, "a locator with nth, and or or is not supported inside locator()").advice = "chain its calls"
		}
		return arg.locator.Parts
	}
	parts, _ := chain(c.str(arg))
	return parts
}

func (c *call) filters() []Part {
	var parts []Part
	for {
		arg, ok := c.take("hasText", "hasNotText", "has", "hasNot", "visible")
		if !ok {
			return parts
		}
		part := Part{Not: strings.Contains(arg.name, "Not")}
		switch arg.name {
		case "visible":
			part.Kind, part.Not = KindVisible, !c.flag(arg)
		case "has", "hasNot":
			part.Kind, part.Inner = KindHas, c.inner(arg)
		default:
			part.Kind, part.Text = KindHasText, c.pattern(arg, false)
		}
		parts = append(parts, part)
	}
}

func (c *call) role() Part {
	role := c.main()
	part := Part{Kind: KindRole, Role: strings.ToLower(c.str(role).text)}
	if part.Role == "" || strings.TrimFunc(part.Role, isDashedWord) != "" {
		c.failAt(role.at, "expected a role, such as 'button'")
	}
	whole := c.exact()
	if name, ok := c.take("name"); ok {
		part.Text = c.pattern(name, whole)
	}
	for _, arg := range c.arguments {
		if arg.text != nil {
			arg.word = arg.text.text
		}
		part.States = append(part.States, roleState(c.scanner, arg.at, arg.name, arg.word))
	}
	c.arguments = nil
	return part
}
