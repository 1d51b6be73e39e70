package query

import (
	"dowser/session/page"
	"dowser/session/selector"
)

// MaxMatches is the most matches that a [Matching] describes. All are counted.
const MaxMatches = 200

// mostTestedForVisible is the most matches among which a [Matching] counts the hidden ones, since each costs a look at the layout.
const mostTestedForVisible = 2000

// Matching is what a selector hits on the page as it is now. Its elements have
// no numbers until [Matching.Number] gives them those of a list.
type Matching struct {
	Dialect selector.Dialect `json:"dialect"`
	// Total counts all matches, and Visible those that are not known to be hidden.
	Total   int     `json:"total"`
	Visible int     `json:"visible"`
	Matches []Match `json:"matches"`
	// Stops says what would make the same selector fail in other tools.
	Stops []Stop `json:"stops,omitempty"`
	// Partial and Near are only set when nothing matches, and may be empty then too.
	Partial *Partial   `json:"partial,omitempty"`
	Near    []NearMiss `json:"near,omitempty"`
}

// Match is one element that a selector hits.
type Match struct {
	page.Element
	// Tag is a short CSS-like description: button#pay.
	Tag string `json:"tag"`
	// Reachable says whether dowser's click would reach it.
	Reachable bool `json:"reachable"`
	// Verdict says so in words, or names the obstacle: "covered by div#promo".
	Verdict string `json:"verdict"`
}

// Stop is a reason why another tool would fail.
type Stop struct {
	// Tool is "Playwright" or "SeleniumBase".
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
	// Syntax is set when the tool does not speak the selector's dialect.
	Syntax bool `json:"-"`

	// shared is set when the obstacle holds dowser up too.
	shared bool
}

// String is the stop as a line of text: "Playwright: strict mode …".
func (s Stop) String() string { return s.Tool + ": " + s.Reason }

// Partial is the longest start of a selector that still matches.
type Partial struct {
	Selector string `json:"selector"`
	Total    int    `json:"total"`
}

// NearMiss is an element that a selector almost hits.
type NearMiss struct {
	Match
	// Reason says what differs: `the case differs: the page has "Save"`.
	Reason string `json:"reason"`
	// Try is a selector that hits it alone. Only the first few near misses have one.
	Try string `json:"try,omitempty"`
}

// Number gives the matches and near misses the numbers that they have in list,
// and what tells them from their twins there.
func (m *Matching) Number(list *page.Snapshot) {
	rows := make(map[page.Ref][]*page.Element, len(m.Matches)+len(m.Near))
	add := func(e *page.Element) {
		e.Index = page.Unlisted
		rows[e.Ref] = append(rows[e.Ref], e)
	}
	for i := range m.Matches {
		add(&m.Matches[i].Element)
	}
	for i := range m.Near {
		add(&m.Near[i].Element)
	}
	for i := range list.Elements {
		row := &list.Elements[i]
		for _, e := range rows[row.Ref] {
			e.Index = row.Index
			if e.Role == row.Role && e.Name == row.Name {
				e.Context, e.Reach = row.Context, row.Reach
			}
		}
	}
}
