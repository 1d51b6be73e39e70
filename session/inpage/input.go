package inpage

import "dowser/session/page"

// A stub that takes a node answers with nil, or a zero value, once that has left the page.

// Purpose is the input that an element is aimed at for, which the page checks when it comes: see input/guard.js.
type Purpose string

// The purposes. A grip is a drag's press, whose release may be anywhere.
const (
	ToPress Purpose = "press"
	ToGrip  Purpose = "grip"
	ToMove  Purpose = "move"
)

// Problem is why there is no point to go to.
type Problem string

// The problems. Only a drop's destination can be Gone or Stuck.
const (
	Hidden          Problem = "hidden"
	Moving          Problem = "moving"
	NoSize          Problem = "no size"
	Covered         Problem = "covered"
	Clipped         Problem = "clipped"
	Inert           Problem = "inert"
	OutOfView       Problem = "out of view"
	NoPointerEvents Problem = "no pointer events"
	Gone            Problem = "gone"
	Stuck           Problem = "stuck"
)

// Aiming says how an element is aimed at.
type Aiming struct {
	Purpose Purpose `json:"purpose"`
	// ThroughControls accepts a point on a control inside the element, if there is no other.
	ThroughControls bool `json:"throughControls"`
	// Force takes the element's centre, whatever is over it.
	Force bool `json:"force"`
}

// Culprit is an element that is in the way: its short CSS, and its encoded row.
type Culprit struct{ Tag, Row string }

// Opening is where an element can be reached, or why it cannot.
type Opening struct {
	Points  []page.Point
	Problem Problem
	Culprit *Culprit
	// Pseudo names the culprit's pseudo-element, if that is the cover.
	Pseudo string
	// ByPointer is set for a cover that may only be there because of where the pointer is.
	ByPointer bool
}

// Aimed is an Opening, with the element's row as it is now.
type Aimed struct {
	Opening
	Row string
	// Contexts are the texts around it, or nil if its row has no context.
	Contexts []string
}

// Aim makes one attempt to find count points of an element.
func Aim(e page.Element, how Aiming, count int) Call[*Aimed] {
	return call[*Aimed]("aim", e.Ref.Node, how, count, e.Kind, e.Reach, e.Identity() != "")
}

// AimThroughFrame maps points out of a frame, and keeps those at which a press would enter it.
func AimThroughFrame(frame int32, points []page.Point) Call[*Opening] {
	return call[*Opening]("aimThroughFrame", frame, points)
}

// Reveal scrolls until a node can be reached; if minimal, as little as will do.
func Reveal(node int32, minimal bool) Command { return command("reveal", node, minimal) }

// Align scrolls a node to the n-th alignment, the middle being the first, and says whether it moved.
func Align(node int32, n int) Call[bool] { return call[bool]("align", node, n) }

// RestingPoint is where the pointer hovers no control.
func RestingPoint() Call[page.Point] { return call[page.Point]("restingPoint") }

// RefusePresses has a document swallow any press until the action ends.
func RefusePresses() Command { return command("refusePresses") }

// SwallowClick has a document swallow the click that follows the next release.
func SwallowClick() Command { return command("swallowClick") }
