package selector

import (
	"regexp"
	"slices"
	"strings"
)

// What is said of each mistake that [FindMistake] finds.
const (
	TrailingComment = "a comment needs a line of its own"
	CurlyQuotes     = curlyQuotesProblem + "; " + curlyQuotesAdvice

	curlyQuotesProblem, curlyQuotesAdvice = "curly quotes are read as text", `quote with " or '`
)

const curlyQuoteMarks = "“”„‘’‚«»"

var (
	// inQuotes matches a string in straight quotes. An apostrophe, which follows a letter, opens none.
	inQuotes    = regexp.MustCompile(`(?:^|[^\pL\d])("(?:\\.|[^"])*"|'(?:\\.|[^'])*')`)
	commentMark = regexp.MustCompile(`\s(#)(?:\s|$)`)
	// curlyString matches curly quotes that stand where straight ones would: around all of a text or a value.
	curlyString = regexp.MustCompile(`(?:^|>>|[=(,])\s*([` + curlyQuoteMarks + `]).*[` + curlyQuoteMarks + `](?: [is])?\s*(?:$|[\])]|>>)`)
)

// FindMistake finds a trailing "# comment", or quotes that an editor has curled, in a text that would
// take both literally. It returns the offset and what to say, which is empty if there is neither.
func FindMistake(text string) (offset int, cause string) {
	outside := []byte(text)
	for _, at := range inQuotes.FindAllStringSubmatchIndex(text, -1) {
		copy(outside[at[2]:], strings.Repeat("_", at[3]-at[2]))
	}
	if at := commentMark.FindSubmatchIndex(outside); at != nil {
		return at[2], TrailingComment
	}
	if at := curlyString.FindSubmatchIndex(outside); at != nil {
		return at[2], CurlyQuotes
	}
	return 0, ""
}

// tags are the elements of HTML, and those of SVG and MathML that are drawn. A custom element has a hyphen.
const tags = " a abbr address area article aside audio b bdi bdo big blockquote body br button canvas caption center cite code col" +
	" colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure font footer form frame frameset" +
	" h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main map mark marquee menu meta meter" +
	" nav noscript object ol optgroup option output p picture pre progress q rp rt ruby s samp script search section select slot small" +
	" source span strike strong style sub summary sup table tbody td template textarea tfoot th thead time title tr track tt u ul var video wbr" +
	" circle defs ellipse foreignobject g image line marker path polygon polyline rect svg switch symbol text textpath tspan use" +
	" math mfrac mi mn mo mroot mrow msqrt msub msup mtable mtd mtext mtr "

var (
	bareName    = regexp.MustCompile(`^\pL[^#.\[:\\]*$`)
	capitalised = regexp.MustCompile(`^\p{Lu}.*\p{Ll}`)
)

// IsWords reports whether the selector is CSS only by accident: it is words such as Check out, which name no tags.
func (s *Selector) IsWords() bool {
	if s.Dialect != CSS {
		return false
	}
	compounds := slices.Concat(s.Parts[0].CSS...)
	names, words := 0, 0
	for _, c := range compounds {
		if len(c.Pseudos) > 0 || !bareName.MatchString(c.Plain) {
			continue
		}
		names++
		if capitalised.MatchString(c.Plain) || !strings.Contains(c.Plain, "-") && !strings.Contains(tags, " "+strings.ToLower(c.Plain)+" ") {
			words++
		}
	}
	return words > 1 || words == 1 && names == len(compounds)
}
