// Package selector reads, prints and ranks selectors. It knows no browser.
//
// Every dialect parses to one form: a chain of [Part] values, each of which
// takes the elements that the one before it found. So
//
//	tr:has-text("Teapot") >> role=button
//	page.locator('tr:has-text("Teapot")').getByRole('button')
//
// are both a [KindCSS] part and then a [KindRole] part.
package selector

import "slices"

// Dialect is the language that a selector is written in.
type Dialect string

// The dialects.
const (
	CSS          Dialect = "css"
	XPath        Dialect = "xpath"
	Playwright   Dialect = "playwright"
	SeleniumBase Dialect = "seleniumbase"
)

// Selector is a parsed selector. It is never changed once made.
type Selector struct {
	Dialect Dialect `json:"-"`
	// Parts has at least one entry, and does not end in a [KindFrame].
	Parts []Part `json:"parts"`

	// source is empty in a selector that was put together from parts, and not parsed.
	source string
	// call is set when source is a pasted call.
	call bool
}

// Kind says what a [Part] does, and so which of its fields are set.
type Kind string

// The kinds that search below the elements found so far.
const (
	// KindCSS has Source and CSS. It enters shadow roots, as in Playwright.
	KindCSS Kind = "css"
	// KindXPath has Source. A leading slash starts from the element found so far.
	KindXPath Kind = "xpath"
	// KindText finds the smallest elements whose text matches Text.
	KindText Kind = "text"
	// KindRole has Role, and may have Text (the accessible name) and States.
	KindRole Kind = "role"
	// KindLabel finds elements whose label, aria-label or aria-labelledby matches Text.
	KindLabel Kind = "label"
	// KindAttr finds elements whose attribute Attr matches Text: getByTestId
	// (data-testid), getByPlaceholder, getByAltText (alt) and getByTitle.
	KindAttr Kind = "attr"
	// KindLink finds links whose drawn text matches Text: link= and partial_link=.
	KindLink Kind = "link"
)

// The kinds that filter or combine the elements found so far.
const (
	// KindNth keeps the element at Index, from 0; a negative one counts from the end.
	KindNth Kind = "nth"
	// KindVisible keeps visible elements, or with Not the hidden ones.
	KindVisible Kind = "visible"
	// KindHasText keeps elements whose whole text matches Text, or with Not the others.
	KindHasText Kind = "has-text"
	// KindHas keeps elements below which Inner matches, or with Not the others.
	KindHas Kind = "has"
	// KindAnd keeps elements that Inner, run on the whole document, also finds.
	KindAnd Kind = "and"
	// KindOr adds the elements that Inner finds in the whole document.
	KindOr Kind = "or"
)

// The kinds that go inside the elements found so far. They have no fields.
const (
	// KindFrame goes on in a frame element's document.
	KindFrame Kind = "frame"
	// KindShadow goes on in a host's shadow root: SeleniumBase's ::shadow.
	KindShadow Kind = "shadow"
)

// Part is one search or filter of a selector.
type Part struct {
	Kind Kind `json:"kind"`
	// Source is CSS or XPath as it was written.
	Source string `json:"source,omitempty"`
	// CSS is Source parsed: one entry for each selector of a comma list.
	CSS []Complex `json:"css,omitempty"`
	// Native is set if Source is CSS without :scope and without Playwright's or SeleniumBase's additions.
	Native bool     `json:"native,omitempty"`
	Text   *Pattern `json:"text,omitempty"`
	Role   string   `json:"role,omitempty"`
	// States are a role's other conditions.
	States []State   `json:"states,omitempty"`
	Attr   string    `json:"attr,omitempty"`
	Index  int       `json:"index,omitempty"`
	Not    bool      `json:"not,omitempty"`
	Inner  *Selector `json:"inner,omitempty"`
	// Column is where the part starts in the selector's text, counted from 1.
	Column int `json:"column,omitempty"`

	// end is the offset in the selector's text at which the part ends.
	end int
	// cuts are the lengths at which Source can be cut short and still parse.
	cuts     []int
	contains []containsAt
}

// State is a condition on a role.
type State struct {
	// Name is checked, disabled, expanded, pressed, selected, level or includeHidden.
	Name string `json:"name"`
	// Value is "true", "false", "mixed" or a level's number.
	Value string `json:"value"`
}

// Mode says how a [Pattern] is compared.
type Mode string

// The modes. But for Regexp and in attributes, runs of white space count as one space.
const (
	// Substring matches anywhere in the text.
	Substring Mode = "substring"
	// Whole matches all of the text.
	Whole Mode = "whole"
	// OwnText matches all of one run of the element's own text nodes: text="Save".
	OwnText Mode = "own"
	// Prefix matches the start of the text.
	Prefix Mode = "prefix"
	// Suffix matches the end of the text.
	Suffix Mode = "suffix"
	// Regexp is a JavaScript regular expression.
	Regexp Mode = "regexp"
)

// Pattern is a condition on a text.
type Pattern struct {
	Mode Mode   `json:"mode"`
	Text string `json:"text"`
	// IgnoreCase is for every mode but Regexp, which has Flags.
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	Flags      string `json:"flags,omitempty"`
	// Report asks the page for the text that fits. Only a [Variant] sets it.
	Report bool `json:"report,omitempty"`
}

// loose is how Playwright compares a string unless told to be exact.
func loose(text string) *Pattern { return &Pattern{Mode: Substring, Text: text, IgnoreCase: true} }

func exact(text string) *Pattern { return &Pattern{Mode: Whole, Text: text} }

// Complex is one CSS selector: compounds from left to right.
type Complex []Compound

// Compound is the conditions on one element of a CSS selector.
type Compound struct {
	// Combinator ties it to the compound before: " ", ">", "+" or "~". The first has none.
	Combinator string `json:"combinator,omitempty"`
	// Plain is the conditions that the browser tests by itself. It may be empty.
	Plain   string   `json:"plain,omitempty"`
	Pseudos []Pseudo `json:"pseudos,omitempty"`
}

// Pseudo is a pseudo-class that dowser tests itself.
type Pseudo struct {
	// Name is has-text, text, text-is, text-matches or contains, which have Text;
	// is, where, not, has or nth-match, which have List; or visible or scope.
	Name string    `json:"name"`
	Text *Pattern  `json:"text,omitempty"`
	List []Complex `json:"list,omitempty"`
	// Index is nth-match's, counted from 1.
	Index int `json:"index,omitempty"`
	// Native is the source of one with a List, if the browser could test it too.
	Native string `json:"native,omitempty"`

	// implied marks the :scope that a leading combinator stands for.
	implied bool
}

// String returns the selector as it was written, without the space around it.
func (s *Selector) String() string {
	if s.source == "" {
		return s.Locator()
	}
	return s.source
}

// Has reports whether one of the selector's own parts is of the given kind.
func (s *Selector) Has(kind Kind) bool {
	return slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Kind == kind })
}

// Ranked is one way to select an element, checked to match that element alone.
type Ranked struct {
	Selector string `json:"selector"`
	Dialect  string `json:"dialect"`
	// Basis says what the selector rests on: "test id", "role and name", "position".
	Basis string `json:"basis"`
	// ByOwnText is set if the selector would miss once the element's own text changed.
	ByOwnText bool `json:"-"`
}
