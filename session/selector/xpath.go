package selector

import "strings"

// The names that XPath 1.0, which browsers implement, knows.
const (
	xpathAxes = " ancestor ancestor-or-self attribute child descendant descendant-or-self following following-sibling" +
		" namespace parent preceding preceding-sibling self "
	xpathNodeTests = " comment node processing-instruction text "
	xpathFunctions = " boolean ceiling concat contains count false floor id lang last local-name name namespace-uri" +
		" normalize-space not number position round starts-with string string-length substring substring-after" +
		" substring-before sum translate true "
)

// xpathParser checks the grammar of XPath 1.0 and builds nothing: the browser
// runs the expression, but does not say where a fault in it is.
type xpathParser struct{ *scanner }

// xpathPart reads all that is left of s as XPath.
func xpathPart(s *scanner) Part {
	p := xpathParser{scanner: s.takeRest()}
	p.expression()
	p.end()
	return Part{Kind: KindXPath, Source: p.text, cuts: p.cuts}
}

// expression ignores precedence, which makes no expression more or less valid.
func (p *xpathParser) expression() {
	defer p.descend()()
	for p.operand(); ; p.operand() {
		p.space()
		if p.eatAny("|", "!=", "<=", ">=", "=", "<", ">", "+", "-", "*", "and", "or", "div", "mod") == "" {
			return
		}
	}
}

func (p *xpathParser) operand() {
	for p.token("-") {
		continue
	}
	switch p.space(); {
	case p.at(`"'`):
		p.quoted(func(*scanner) string { return `\` }) // XPath has no escapes
	case isDigit(p.peek()) || len(p.rest()) > 1 && p.at(".") && isDigit(rune(p.rest()[1])):
		p.while(func(r rune) bool { return isDigit(r) || r == '.' })
	case p.eat("("):
		p.enclosed(")")
		p.predicates()
	case p.at("/"):
	default:
		p.level(true)
	}
	for p.token("/") {
		p.eat("/")
		p.level(false)
	}
}

// level reads one level of a path (a location step) or, as the first, a function call.
func (p *xpathParser) level(first bool) {
	if p.space(); p.eatAny("..", ".") != "" {
		p.cut()
		return
	}
	p.eat("@")
	start := p.pos
	name := p.name()
	if p.token("::") {
		if !strings.Contains(xpathAxes, " "+name+" ") {
			p.failAt(start, "%s:: is not an axis of XPath", name)
		}
		p.space()
		first, start = false, p.pos
		name = p.name()
	}
	switch {
	case p.at(":"):
		p.failAt(start, "namespace prefixes are not supported").advice = "use *[local-name()='…']"
	case !p.token("("):
	case strings.Contains(xpathNodeTests, " "+name+" "), first && strings.Contains(xpathFunctions, " "+name+" "):
		if !p.token(")") {
			p.enclosed(")")
		}
	default:
		p.failAt(start, "%s() cannot stand here in XPath 1.0, the version that browsers have", name)
	}
	p.predicates()
}

func (p *xpathParser) name() string {
	if p.eat("*") {
		return "*"
	}
	if !isWord(p.peek()) || isDigit(p.peek()) {
		p.expected("a name or a value")
	}
	return p.while(func(r rune) bool { return isDashedWord(r) || r == '.' })
}

func (p *xpathParser) predicates() {
	for p.cut(); p.token("["); p.cut() {
		p.enclosed("]")
	}
}

func (p *xpathParser) enclosed(closer string) {
	p.nested++
	for p.expression(); closer == ")" && p.token(","); {
		p.expression()
	}
	p.nested--
	p.need(closer)
}
