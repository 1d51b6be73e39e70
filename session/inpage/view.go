package inpage

import "dowser/session/page"

// Scene is what one document shows in its viewport. Within is the nearest of the Boxes around a run or a box.
type Scene struct {
	Width, Height float64
	Runs          []struct {
		Text         string
		Rect         page.Rect
		Ink          [3]uint8
		Bold, Secret bool
		Within       int32
	}
	Boxes []struct {
		Node, Within int32
		Rect         page.Rect
	}
	Frames []int32
}

// ViewSlice reads the viewport for a few milliseconds, and answers with nil until it has read all of it.
// With covered set, it reads what lies under other things too, and in one go.
func ViewSlice(restart, covered bool) Call[*Scene] {
	return call[*Scene]("viewSlice", restart, covered)
}

// PlaceInView maps areas out of a frame. One that cannot be seen from outside is nil, unless covered is set.
func PlaceInView(frame int32, areas []page.Rect, covered bool) Call[[]*page.Rect] {
	return call[[]*page.Rect]("placeInView", frame, areas, covered)
}

// Block is a piece of a document's text and the node that it is in. One without text stands for a frame.
type Block struct {
	Node int32
	Text string
}

// ReadBlocks reads a document's text in order.
func ReadBlocks() Call[[]Block] { return call[[]Block]("readBlocks") }

// NarrowTo finds the innermost node of a block that holds some words, or the control around that.
func NarrowTo(block int32, words string) Call[int32] { return call[int32]("narrowTo", block, words) }

// ScrollMain scrolls a document's main content, and answers with how far it went, or nil if nothing scrolls.
func ScrollMain(pixels float64) Call[*float64] { return call[*float64]("scrollMain", pixels) }

// WheelPoint is where the wheel is turned on a page that has nothing to scroll.
func WheelPoint() Call[page.Point] { return call[page.Point]("wheelPoint") }

// ShowOverlay draws numbers over their nodes, and marks the selected node, which may be 0.
func ShowOverlay(numbers [][2]int32, selected int32) Command {
	return command("showOverlay", append([][2]int32{}, numbers...), selected)
}

// ShowPointer draws the pointer on its way to an element, of which the page gets no events.
func ShowPointer(at page.Point) Command { return command("showPointer", at) }
