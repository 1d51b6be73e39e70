package inpage

import (
	"dowser/session/page"
	"dowser/session/selector"
)

// Piercing says which shadow roots a search enters.
type Piercing string

// A search enters all shadow roots, as dowser does; the open ones, as Playwright does; or none, as SeleniumBase does.
const (
	AllShadows  Piercing = "all"
	OpenShadows Piercing = "open"
	NoShadows   Piercing = "light"
)

// Search is a selector to run in one document.
type Search struct {
	Parts    []selector.Part `json:"parts"`
	Piercing Piercing        `json:"piercing"`
	// PrefersOpen enters closed shadow roots only if there is no match outside them.
	PrefersOpen bool `json:"prefersOpen"`
	// ToControls has a match inside a control stand for that control.
	ToControls bool `json:"toControls"`
	// CountsHidden has a role find hidden elements too.
	CountsHidden bool `json:"countsHidden"`
	// Limit is how many matches to return, and how many visible ones besides.
	Limit int `json:"limit"`
	// Rows asks for each match's row, and Explained for the whole explanation of that many.
	Rows      bool `json:"rows"`
	Explained int  `json:"explained"`
	// Enough, unless it is 0, is the number of matches at which the search may stop.
	Enough int `json:"enough"`
	// VisibleAmong is the most matches of which all are tested for being visible. Of more, only Limit are.
	VisibleAmong int `json:"visibleAmong"`
	// Around, unless it is 0, is a node of AroundDoc: only visible matches in it, or else in its row or card, count.
	Around    int32 `json:"around"`
	AroundDoc int32 `json:"-"`
}

// Hit is one match of a [Search].
type Hit struct {
	Node    int32
	Visible bool
	// Seen is the text that a near miss's pattern fitted.
	Seen  string
	Facts Explanation
}

// Matches are the count of all that a [Search] finds, and the first few with the first few visible ones.
type Matches struct {
	Total, Visible int
	Hits           []Hit
	// Fault is set for a selector that the browser refuses.
	Fault *struct {
		Column          int
		Message, Advice string
	}
}

// QueryDocument runs a search. Those with the same cache number share their work while the DOM stays the same.
func QueryDocument(cache uint32, search Search) Call[Matches] {
	return call[Matches]("queryDocument", cache, search)
}

// Outside is the problem of an element that is placed where no scroll reaches it.
const Outside Problem = "outside"

// Explanation says why a press would or would not reach an element. Other elements are named as in CSS: div#promo.
type Explanation struct {
	// Row is the element's encoded row, and Trigger that of what must be hovered to show it.
	Row, Trigger string
	Tag          string
	// Problem is "" for an element that can be pressed at Point. By is to blame for any other.
	Problem Problem
	By      string
	BySelf  bool
	Point   *page.Point
	// Rule says how a hidden element is hidden.
	Rule     string
	Disabled bool
	// Shadow is "open" or "closed" inside a shadow root, and Host is that root's.
	Shadow, Host string
	AriaHiddenBy string

	// These matter only to other tools, and are set only for a search with their [Piercing].
	Boxless, Transparent bool
	CentreCover          string
}

// ExplainNode answers with a zero value for a node that has left the page.
func ExplainNode(node int32) Call[Explanation] { return call[Explanation]("explainNode", node) }

// DescribeSubject reads what selectors for a node are made of. It answers with nil if the node has left the page.
func DescribeSubject(cache uint32, node int32) Call[*selector.Subject] {
	return call[*selector.Subject]("describeSubject", cache, node)
}

// Proposal is a [selector.Proposal] as the page checks it.
type Proposal struct {
	Search
	Within int `json:"within"`
	Tail   int `json:"tail"`
}

// FirstUnique answers with the index of the first proposal that matches a node alone, or -1.
func FirstUnique(cache uint32, node int32, proposals []Proposal) Call[int] {
	return call[int]("firstUnique", cache, node, proposals)
}
