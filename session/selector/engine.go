package selector

import (
	"strconv"
	"strings"
)

// testID is the attribute that getByTestId reads, unless Playwright is set up otherwise.
const testID = "data-testid"

// testAttributes are those by which pages mark elements for tests.
const testAttributes = testID + " data-test-id data-test data-cy data-qa"

// engine reads one piece of a chain: name=body, or a body whose first characters say which engine it is for.
func engine(s *scanner) (Part, Dialect) {
	name, body := engineName(s.text)
	s.pos = len(s.text) - len(body)
	switch {
	case name == "":
		return bare(s)
	case body == "":
		s.expected("a value after " + name + "=")
		return Part{}, Playwright
	case linkMode(name) != "":
		return Part{Kind: KindLink, Text: &Pattern{Mode: linkMode(name), Text: body}}, SeleniumBase
	case name == "name":
		return attributePart("name", body), SeleniumBase
	}
	part := playwrightEngine(s, name)
	s.end()
	if part.Kind == KindCSS {
		return part, mixedDialect(Playwright, dialectOfCSS(part.CSS))
	}
	return part, Playwright
}

func bare(s *scanner) (Part, Dialect) {
	switch {
	case s.at(`"'`):
		return Part{Kind: KindText, Text: textBody(s)}, Playwright
	case s.at("/(") || s.text == "." || strings.HasPrefix(s.text, "./") || strings.HasPrefix(s.text, ".."):
		return xpathPart(s), XPath
	case len(s.text) > 1 && s.eat("&"):
		return attributePart("name", s.rest()), SeleniumBase
	}
	part := cssPart(s)
	return part, dialectOfCSS(part.CSS)
}

// linkMode says how one of SeleniumBase's link prefixes compares; it is empty for any other name.
func linkMode(name string) Mode {
	switch name {
	case "link", "link_text":
		return Whole
	case "partial_link", "partial_link_text", "partial_text", "p_link", "p_link_text", "p_text":
		return Substring
	}
	return ""
}

// playwrightEngine reads the body of a named engine. The internal: ones are
// how Playwright's logs and traces spell its getBy calls.
func playwrightEngine(s *scanner, name string) Part {
	// Most internal names spell their kind: internal:has-not-text is KindHasText, negated.
	before, after, negated := strings.Cut(strings.TrimPrefix(name, "internal:"), "-not")
	kind := Kind(before + after)
	switch name {
	case "css":
		return cssPart(s)
	case "xpath":
		return xpathPart(s)
	case "text":
		return Part{Kind: KindText, Text: textBody(s)}
	case "role", "internal:role":
		return rolePart(s, name != "role")
	case "id", testID, "data-test-id", "data-test":
		return attributePart(name, s.takeRest().text)
	case "nth":
		return Part{Kind: KindNth, Index: s.integer()}
	case "visible":
		return Part{Kind: KindVisible, Not: oneOf(s, "true", "false") == "false"}
	case "internal:text", "internal:label", "internal:has-text", "internal:has-not-text":
		return Part{Kind: kind, Text: flaggedText(s), Not: negated}
	case "internal:testid", "internal:attr":
		s.need("[")
		part := Part{Kind: KindAttr, Attr: (&cssParser{scanner: s}).name("an attribute")}
		s.need("=")
		part.Text = flaggedText(s)
		s.need("]")
		return part
	case "internal:has", "internal:has-not", "internal:and", "internal:or":
		inner, _ := chain(stringLiteral(s, false))
		return Part{Kind: kind, Inner: fromParts(inner), Not: negated}
	case "internal:control":
		s.need("enter-frame")
		return Part{Kind: KindFrame}
	}
	s.failAt(0, "%s= is not supported", name).advice = "use css=, xpath=, text=, role=, id=, data-testid=, nth=, visible=, link=, partial_link= or name="
	return Part{}
}

func oneOf(s *scanner, words ...string) string {
	word := s.eatAny(words...)
	if word == "" {
		s.expected(strings.Join(words, " or "))
	}
	return word
}

// attributePart is the CSS for an attribute with exactly this value.
func attributePart(name, value string) Part {
	css := "[" + name + "=" + cssString(value) + "]"
	return Part{Kind: KindCSS, Source: css, CSS: []Complex{{{Plain: css}}}, Native: true}
}

// textBody reads what follows text=: a regular expression, an exact text in quotes, or any other text.
func textBody(s *scanner) *Pattern {
	piece := s.takeRest()
	body := piece.text
	if last := strings.LastIndexByte(body, '/'); last > 0 && body[0] == '/' {
		return piece.regexp(body[1:last], body[last+1:], last+1)
	}
	if !piece.at(`"'`) {
		return loose(body)
	}
	if len(body) == 1 || body[len(body)-1] != body[0] {
		piece.quoted(verbatim) // a text may well start with a quotation, but not with a lone quote
		return loose(body)
	}
	var text strings.Builder
	for inner := newScanner(body[1 : len(body)-1]); !inner.done(); {
		inner.eat(`\`)
		text.WriteRune(inner.next())
	}
	return &Pattern{Mode: OwnText, Text: text.String()}
}

// flaggedText reads /regexp/, "loose"i or "exact"s.
func flaggedText(s *scanner) *Pattern {
	if s.at("/") {
		return s.regexpLiteral()
	}
	text := stringLiteral(s, false).text
	if s.eatAny("i", "s") == "i" {
		return loose(text)
	}
	return exact(text)
}

// rolePart reads button[name="Save"][pressed]. In the internal spelling, the i flag also means a substring.
func rolePart(s *scanner, internal bool) Part {
	part := Part{Kind: KindRole, Role: strings.ToLower(s.while(isDashedWord))}
	if part.Role == "" {
		s.expected("a role")
	}
	for s.token("[") {
		s.space()
		at := s.pos
		name := s.while(isDashedWord)
		if name == "name" {
			part.Text = roleName(s, internal)
		} else {
			value := "true"
			if s.token("=") {
				s.space()
				value = strings.Trim(s.while(func(r rune) bool { return r != ']' }), `"' `)
			}
			part.States = append(part.States, roleState(s, at, name, value))
		}
		s.need("]")
	}
	return part
}

func roleName(s *scanner, internal bool) *Pattern {
	s.space()
	modes := map[string]Mode{"=": Whole, "*=": Substring, "^=": Prefix, "$=": Suffix}
	pattern := &Pattern{Mode: modes[oneOf(s, "=", "*=", "^=", "$=")]}
	switch s.space(); {
	case s.at("/"):
		return s.regexpLiteral()
	case s.at(`"'`):
		pattern.Text = s.quoted(verbatim)
		s.space()
		pattern.IgnoreCase = strings.EqualFold(s.eatAny("i", "I", "s", "S"), "i")
	default:
		if pattern.Text = s.while(func(r rune) bool { return r != ']' && r != ' ' }); pattern.Text == "" {
			s.expected("a name")
		}
	}
	if internal && pattern.IgnoreCase && pattern.Mode == Whole {
		pattern.Mode = Substring
	}
	return pattern
}

// roleState checks a role's condition, whose name starts at the given offset.
func roleState(s *scanner, at int, name, value string) State {
	valid := value == "true" || value == "false"
	switch name {
	case "include-hidden", "includeHidden":
		name = "includeHidden"
	case "checked", "pressed":
		valid = valid || value == "mixed"
	case "disabled", "expanded", "selected":
	case "level":
		level, err := strconv.ParseInt(value, 10, 32)
		valid, value = err == nil, strconv.Itoa(int(level))
	default:
		s.failAt(at, "%q is not supported on a role", name).advice = "use name, checked, disabled, expanded, level, pressed, selected or include-hidden"
	}
	if !valid {
		s.failAt(at, "%s cannot have this value", name)
	}
	return State{Name: name, Value: value}
}
