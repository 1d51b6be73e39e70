// Package page holds what dowser knows of a page as plain data: elements,
// snapshots, their differences, events and failures. It knows no browser.
//
// Every string that came from a page has been through [Clean], so it is safe to
// print on a terminal.
package page

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
)

// Ref identifies a DOM node for as long as its document lives. No two nodes of
// a session ever share one. The zero Ref is no node.
type Ref struct {
	Doc  int32
	Node int32
}

// Kind says which part of a list an element belongs to.
type Kind uint8

// Controls are always listed; text and containers only in a list of everything.
const (
	Control Kind = iota
	Text
	Container
)

// Takes says what input an element accepts.
type Takes uint8

// The kinds of input.
const (
	TakesNothing Takes = iota
	TakesText
	TakesOption
	TakesFile
	TakesRange
)

// The values of an element's Reach that count no ancestors.
const (
	// ByItem marks an element that is checked by its Item.
	ByItem uint16 = math.MaxUint16 - 2 + iota
	// ByOrder marks a Context that is only a place among rows of the same name: "2 of 3".
	ByOrder
	// OwnHint marks a Context that comes from the element itself, such as its icon or its tag.
	OwnHint
)

// Unlisted is the Index of an element that has no number.
const Unlisted = -1

// Element is one row of a list.
type Element struct {
	Index int    `json:"index"`
	Role  string `json:"role"`
	Name  string `json:"name"`
	// Value is what a field holds. A Secret field's is a mask.
	Value string `json:"value,omitempty"`
	// Context tells the element from others of the same role and name.
	Context string `json:"context,omitempty"`
	// Cover names what lies over a Covered element, as in "div#promo".
	Cover  string `json:"covered_by,omitempty"`
	Group  *Group `json:"group,omitempty"`
	States States `json:"states,omitempty"`

	Ref   Ref   `json:"-"`
	Kind  Kind  `json:"-"`
	Takes Takes `json:"-"`
	// Item is the text of the list item, table row or card around an element whose Context has none of it.
	Item string `json:"-"`
	// Reach is how many ancestors up its Identity was found, or ByItem, ByOrder or OwnHint.
	Reach uint16 `json:"-"`
	// Line is the same for blocks of text that stand side by side, as in a table's row, and 0 for one alone.
	Line int32 `json:"-"`
}

// Identity is the text that must still be around the element for it to be the one that was listed.
func (e Element) Identity() string { return cmp.Or(e.Item, e.Context) }

// String names the element in a message: [4] button "Remove · Teapot".
func (e Element) String() string {
	const longestLabel = 80
	s := e.Role
	if label := e.Label(); label != "" {
		s += ` "` + Shorten(label, longestLabel) + `"`
	}
	if e.Index == Unlisted {
		return s
	}
	return "[" + strconv.Itoa(e.Index) + "] " + s
}

// Label is the name with what tells it from rows of the same name: Remove · Teapot.
func (e Element) Label() string {
	if e.Context == "" || e.Name == "" {
		return e.Name + e.Context
	}
	return e.Name + " · " + e.Context
}

// Group is a landmark, dialog, menu or frame that rows are listed under.
// Groups are compared by Ref: each snapshot has its own pointers.
type Group struct {
	Ref    Ref
	Role   string
	Name   string
	Parent *Group
}

// String is the group's heading: navigation Main.
func (g *Group) String() string {
	if g.Name == "" {
		return g.Role
	}
	return g.Role + " " + g.Name
}

// MarshalText writes the group as its heading.
func (g *Group) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// Popup reports whether the group, or one around it, is a dialog or a menu.
func (g *Group) Popup() bool {
	for ; g != nil; g = g.Parent {
		switch g.Role {
		case "dialog", "alertdialog", "menu", "listbox":
			return true
		}
	}
	return false
}

// States is a set of an element's states.
type States uint32

// The states. The in-page code takes these bits from inpage/generate/tables.go.
const (
	Checked States = 1 << iota
	Mixed
	Selected
	Pressed
	Expanded
	Collapsed
	Disabled
	ReadOnly
	Required
	Invalid
	Focused
	Secret
	Draggable
	HoverMenu
	Covered
	Offscreen
	Hidden // only on a selector's match: hidden elements are not listed
	// Guessed marks a name that was made up from an id, an icon or a place. It is no accessible name.
	Guessed
)

// Has reports whether any of the given states is set.
func (s States) Has(states States) bool { return s&states != 0 }

// Names spells the states out, in a fixed order.
func (s States) Names() []string {
	var names []string
	for bit, name := range [...]string{
		"checked", "mixed", "selected", "pressed", "expanded", "collapsed", "disabled", "read-only", "required",
		"invalid", "focused", "secret", "draggable", "hover menu", "covered", "off screen", "hidden", "guessed name",
	} {
		if s.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON writes the states as a list of names.
func (s States) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// Detail is what is worth a call to the page for one element.
type Detail struct {
	// Tag is a short CSS-like description: button#pay.primary.
	Tag string `json:"tag"`
	// Why says why the element is listed: "button tag", "click handler".
	Why string `json:"why"`
	// Box is the element's place in the tab's viewport.
	Box  Rect   `json:"box"`
	Href string `json:"href,omitempty"`
	// Text and Value are not shortened as a row's are. Value is exact, so that it can be
	// edited and put back: defuse it to show it. A Secret field's is empty.
	Text    string   `json:"text,omitempty"`
	Value   string   `json:"value,omitempty"`
	Options []string `json:"options,omitempty"`
	// Range describes a slider's limits: "0 to 100".
	Range string `json:"range,omitempty"`
	// Element is the row as it is now.
	Element Element `json:"-"`
}

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is an area in CSS pixels.
type Rect struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}
