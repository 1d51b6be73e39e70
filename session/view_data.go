package session

import (
	"image"
	"image/color"

	"dowser/session/page"
)

// View is what a tab's viewport shows at one moment. Positions are in its CSS
// pixels. It is never changed once made, so goroutines may share it.
type View struct {
	Width, Height float64
	// Backdrop is a small screenshot with the words painted out.
	Backdrop *image.RGBA
	// Runs are the words that a person can see. A secret field's are a mask.
	Runs []Run
	// Boxes are the nodes in sight that a list has held.
	Boxes map[page.Ref]Box
}

// Run is a stretch of text on one line and in one style.
type Run struct {
	Text string
	Rect page.Rect
	// Ink is the colour of the letters, and Paper the colour behind them.
	Ink, Paper color.RGBA
	Bold       bool
	// Secret marks the mask of a secret field.
	Secret bool
	// Within is the nearest of the view's Boxes that holds the text, if any.
	Within page.Ref
}

// Box is the part of a node that is in the viewport.
type Box struct {
	Rect page.Rect
	// Within is the nearest of the view's Boxes that holds this one, if any.
	Within page.Ref
}
