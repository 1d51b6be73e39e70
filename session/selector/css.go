package selector

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainPseudos are the pseudo-classes without arguments that the browser tests.
const plainPseudos = " active any-link autofill checked default defined disabled empty enabled first-child first-of-type" +
	" focus focus-visible focus-within fullscreen host hover in-range indeterminate invalid last-child last-of-type link" +
	" modal only-child only-of-type open optional out-of-range picture-in-picture placeholder-shown popover-open" +
	" read-only read-write required root target user-invalid user-valid valid visited "

var nthFormula = regexp.MustCompile(`(?i)^(?:odd|even|[+-]?\d*n(?:\s*[+-]\s*\d+)?|[+-]?\d+)`)

// cssParser reads CSS with Playwright's and SeleniumBase's pseudo-classes.
type cssParser struct {
	*scanner
	contains []containsAt
}

// containsAt is where a :contains stands in a part's Source.
type containsAt struct {
	from, to               int
	text                   *Pattern
	nested, startsCompound bool
}

// cssPart reads all that is left of s as CSS.
func cssPart(s *scanner) Part {
	p := cssParser{scanner: s.takeRest()}
	list := p.list()
	p.end()
	if len(list) > 1 {
		p.cuts = nil
	}
	return Part{Kind: KindCSS, Source: p.text, CSS: list, Native: browserTakes(list, false), cuts: p.cuts, contains: p.contains}
}

func (p *cssParser) list() []Complex {
	defer p.descend()()
	list := []Complex{p.complex()}
	for p.token(",") {
		start := p.pos
		if p.space(); p.nested > 0 && isDigit(p.peek()) {
			p.pos = start - 1 // the index of :nth-match
			break
		}
		list = append(list, p.complex())
	}
	return list
}

func (p *cssParser) complex() Complex {
	var compounds Complex
	if p.space(); p.at(">+~") {
		compounds = append(compounds, Compound{Pseudos: []Pseudo{{Name: "scope", implied: true}}})
	} else {
		compounds = append(compounds, p.compound(""))
	}
	for {
		spaced := p.space()
		combinator := p.eatAny(">", "+", "~")
		if combinator == "" {
			if !spaced || p.done() || p.at(",)") {
				return compounds
			}
			combinator = " "
		}
		p.space()
		compounds = append(compounds, p.compound(combinator))
	}
}

func (p *cssParser) compound(combinator string) Compound {
	c, first := Compound{Combinator: combinator}, p.pos
	var plain strings.Builder
	for {
		start := p.pos
		var pseudo *Pseudo
		switch {
		case start == first && p.eat("*"):
		case start == first && p.atName():
			p.name("a tag")
		case p.eat("#"):
			p.name("an id")
		case p.eat("."):
			p.name("a class")
		case p.eat("["):
			p.attribute()
		case p.eat(":"):
			pseudo = p.pseudo(start)
		default:
			if start == first {
				p.expected("a CSS selector")
			}
			c.Plain = plain.String()
			return c
		}
		if pseudo != nil {
			c.Pseudos = append(c.Pseudos, *pseudo)
			if pseudo.Name == "contains" {
				p.contains = append(p.contains, containsAt{start, p.pos, pseudo.Text, p.nested > 0, start == first})
			}
		} else {
			plain.WriteString(p.text[start:p.pos])
		}
		p.cut()
	}
}

func (p *cssParser) atName() bool { return !p.done() && (isNameChar(p.peek()) || p.at(`\`)) }

func isNameChar(r rune) bool { return isDashedWord(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r) }

// name reads a CSS identifier.
func (p *cssParser) name(what string) string {
	start := p.pos
	if bare := strings.TrimPrefix(p.rest(), "-"); bare != "" && isDigit(rune(bare[0])) {
		p.failAt(start, `%s cannot start with a digit in CSS`, what).advice = `use a quoted attribute, as in [id="1a"]`
	}
	if p.at(curlyQuoteMarks) {
		p.failAt(start, curlyQuotesProblem).advice = curlyQuotesAdvice
	}
	for p.atName() {
		if p.next() == '\\' {
			cssEscape(p.scanner)
		}
	}
	name := p.text[start:p.pos]
	if name == "" || name == "-" {
		p.expected(what)
	}
	return name
}

// longestCSSEscape is the most hexadecimal digits that one escape takes.
const longestCSSEscape = 6

func cssEscape(s *scanner) string {
	start := s.pos
	digits := s.while(func(r rune) bool { return isHex(r) && s.pos < start+longestCSSEscape })
	if digits == "" {
		return verbatim(s)
	}
	s.eat(" ")
	return string(hexRune(digits))
}

func (p *cssParser) attribute() {
	p.space()
	p.eat("*|")
	p.name("an attribute")
	p.space()
	if p.eatAny("=", "~=", "|=", "^=", "$=", "*=") != "" {
		if p.space(); p.at(`"'`) {
			p.quoted(cssEscape)
		} else {
			p.name("an unquoted value")
		}
		p.space()
		p.eatAny("i", "I")
	}
	p.need("]")
}

// pseudo reads a pseudo-class after its colon. It returns nil for one that the browser tests.
func (p *cssParser) pseudo(start int) *Pseudo {
	if p.eat(":") {
		p.failAt(start, "::%s is a pseudo-element, and only elements can be selected", p.while(isNameChar))
		return nil
	}
	name := strings.ToLower(p.name("a pseudo-class"))
	var arguments func(name string) *Pseudo
	switch name {
	case "visible", "scope":
		return &Pseudo{Name: name}
	case "is", "where", "not", "has", "nth-match":
		arguments = p.listArguments
	case "has-text", "text", "text-is", "text-matches", "contains":
		arguments = p.textArguments
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		arguments = p.formula
	case "lang", "dir", "state":
		arguments = func(string) *Pseudo { p.name("a name"); return nil }
	default:
		if !strings.Contains(plainPseudos, " "+name+" ") {
			p.failAt(start, ":%s is not supported", name).advice = adviceForPseudo(name)
		}
		return nil
	}
	if !p.eat("(") {
		p.expected(`"("`)
	}
	p.nested++
	p.space()
	pseudo := arguments(name)
	p.nested--
	p.need(")")
	if pseudo != nil && pseudo.List != nil && name != "nth-match" && browserTakes(pseudo.List, name == "has") {
		pseudo.Native = p.text[start:p.pos]
	}
	return pseudo
}

func (p *cssParser) listArguments(name string) *Pseudo {
	pseudo := &Pseudo{Name: name, List: p.list()}
	if name == "nth-match" {
		p.need(",")
		at := p.pos
		if pseudo.Index = p.integer(); pseudo.Index < 1 {
			p.failAt(at, ":nth-match counts from 1")
		}
	}
	return pseudo
}

func (p *cssParser) textArguments(name string) *Pseudo {
	var text string
	if name == "contains" && p.atName() {
		text = p.name("a text")
	} else {
		text = p.str()
	}
	pattern := loose(text)
	switch name {
	case "contains":
		pattern.IgnoreCase = false
	case "text-is":
		pattern = &Pattern{Mode: OwnText, Text: text}
	case "text-matches":
		flags, at := "", p.pos
		if p.token(",") {
			flags = p.str()
		}
		pattern = p.regexp(text, flags, at)
	}
	return &Pseudo{Name: name, Text: pattern}
}

func (p *cssParser) str() string {
	if p.space(); !p.at(`"'`) {
		p.expected("a text in quotes")
	}
	return p.quoted(cssEscape)
}

func (p *cssParser) formula(name string) *Pseudo {
	formula := nthFormula.FindString(p.rest())
	if formula == "" {
		p.expected("a position such as 2, odd or 2n+1")
	}
	p.eat(formula)
	if strings.HasSuffix(name, "child") && p.token("of") {
		if at := p.pos; dialectOfCSS(p.list()) != CSS {
			p.failAt(at, "only plain CSS can follow \"of\"")
		}
	}
	return nil
}

// adviceForPseudo suggests what to write for a pseudo-class of jQuery's, or one that Playwright has deprecated.
func adviceForPseudo(name string) string {
	switch name {
	case "first", "last", "eq", "nth", "gt", "lt":
		return "add >> nth=0 for the first match, or >> nth=-1 for the last"
	case "hidden":
		return "add >> visible=false"
	case "selected":
		return "use :checked"
	case "near", "above", "below", "left-of", "right-of":
		return `scope by a container, as in tr:has-text("Teapot") button`
	}
	return ""
}

// browserTakes reports whether a browser runs a selector list as dowser would.
// Only the argument of :has may start with a combinator, and it cannot hold another :has.
func browserTakes(list []Complex, inHas bool) bool {
	for _, compounds := range list {
		for i, compound := range compounds {
			for _, pseudo := range compound.Pseudos {
				relative := pseudo.implied && inHas && i == 0
				if !relative && (pseudo.Native == "" || inHas && strings.Contains(pseudo.Native, ":has(")) {
					return false
				}
			}
		}
	}
	return true
}

// dialectOfCSS says whose additions to CSS a selector list uses.
func dialectOfCSS(list []Complex) Dialect {
	dialect := CSS
	for _, compound := range slices.Concat(list...) {
		for _, pseudo := range compound.Pseudos {
			switch pseudo.Name {
			case "scope":
			case "is", "where", "not", "has":
				dialect = mixedDialect(dialect, dialectOfCSS(pseudo.List))
			case "contains":
				return SeleniumBase
			default:
				dialect = mixedDialect(mixedDialect(dialect, Playwright), dialectOfCSS(pseudo.List))
			}
		}
	}
	return dialect
}

// mixedDialect returns the dialect of a selector that holds pieces of both.
func mixedDialect(a, b Dialect) Dialect {
	if a == SeleniumBase || b == CSS {
		return a
	}
	return b
}
