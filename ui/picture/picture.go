// Package picture draws a viewport in terminal cells: colour from a screenshot,
// two pixels a cell, with words and element numbers on top as real characters.
package picture

import (
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"dowser/session"
	"dowser/session/page"
)

// Picture is a viewport with what is marked on it. Equal pictures are drawn alike.
type Picture struct {
	View *session.View
	// List gives the numbers, and Selected the element to outline.
	List     *page.Snapshot
	Selected page.Ref
	// Pointer is not drawn in the corner, where it rests until it is first moved.
	Pointer page.Point
	Profile colorprofile.Profile
}

// cellAspect is a terminal cell's height over its width.
const cellAspect = 2

// cellGrid maps a viewport's pixels to the cells that it fills.
type cellGrid struct {
	cols, rows   int
	cellW, cellH float64
	// margin centres the cells in the pane.
	margin image.Point
}

func (g cellGrid) col(x float64) int { return min(max(int(math.Round(x/g.cellW)), 0), g.cols-1) }
func (g cellGrid) row(y float64) int { return min(max(int(y/g.cellH), 0), g.rows-1) }

// cells returns the cells whose centres are in r, and at least one.
func (g cellGrid) cells(r page.Rect) image.Rectangle {
	left, right := g.col(r.X), g.col(r.X+r.W-g.cellW)
	top, bottom := g.row(r.Y+g.cellH/2), g.row(r.Y+r.H-g.cellH/2)
	if bottom < top {
		top = g.row(r.Y + r.H/2)
	}
	return image.Rect(left, top, max(left, right)+1, max(top, bottom)+1)
}

// fit returns the largest grid within w×h that keeps the viewport's shape.
func (p Picture) fit(w, h int) (cellGrid, bool) {
	if p.View == nil || p.View.Width <= 0 || p.View.Height <= 0 || w <= 0 || h <= 0 {
		return cellGrid{}, false
	}
	cols, rows := w, p.RowsFor(w)
	if rows > h {
		cols, rows = max(1, int(math.Round(float64(h*cellAspect)*p.View.Width/p.View.Height))), h
	}
	cols = min(cols, w)
	return cellGrid{
		cols: cols, rows: rows, cellW: p.View.Width / float64(cols), cellH: p.View.Height / float64(rows),
		margin: image.Pt((w-cols)/2, (h-rows)/2),
	}, true
}

// RowsFor returns the height at which the picture fills a pane w cells wide.
func (p Picture) RowsFor(w int) int {
	shape := 9.0 / 16 // that of a usual window, until there is a view
	if p.View != nil && p.View.Width > 0 {
		shape = p.View.Height / p.View.Width
	}
	return max(1, int(math.Round(float64(w)*shape/cellAspect)))
}

// Draw returns exactly h lines of w cells.
func (p Picture) Draw(w, h int) string {
	lines := make([]string, max(h, 0))
	if grid, ok := p.fit(w, h); ok {
		indent := strings.Repeat(" ", grid.margin.X)
		for y, line := range p.paint(grid).Lines {
			lines[grid.margin.Y+y] = indent + line.Render()
		}
	}
	for y, line := range lines {
		lines[y] = line + strings.Repeat(" ", max(0, w-ansi.StringWidth(line)))
	}
	return strings.Join(lines, "\n")
}

// ElementAt returns the element whose number or words are drawn at a cell of
// the pane, or else the smallest one that lies there.
func (p Picture) ElementAt(w, h, x, y int) (page.Element, bool) {
	grid, ok := p.fit(w, h)
	if !ok {
		return page.Element{}, false
	}
	at, numbers := image.Pt(x, y).Sub(grid.margin), p.numbers()
	for _, piece := range p.layOut(grid, numbers) {
		if piece.owner != (page.Ref{}) && at.In(piece.cells) {
			return p.List.Find(piece.owner)
		}
	}
	best := page.Unlisted
	var least float64
	for ref, number := range numbers {
		r := p.View.Boxes[ref].Rect
		smaller := best == page.Unlisted || r.W*r.H < least || r.W*r.H == least && number < best
		if smaller && at.In(grid.cells(r)) {
			best, least = number, r.W*r.H
		}
	}
	if best == page.Unlisted {
		return page.Element{}, false
	}
	return p.List.Elements[best], true
}

// numbers returns the number of each listed element that is in sight.
func (p Picture) numbers() map[page.Ref]int {
	numbers := map[page.Ref]int{}
	if p.List == nil {
		return numbers
	}
	for i := range p.List.Elements {
		if _, seen := p.View.Boxes[p.List.Elements[i].Ref]; seen {
			numbers[p.List.Elements[i].Ref] = i
		}
	}
	return numbers
}

// painting is a picture while it is being painted.
type painting struct {
	*uv.Buffer
	palette palette
	// written holds the cells that have a character, which decoration leaves alone.
	written map[image.Point]bool
}

func (p Picture) paint(grid cellGrid) *uv.Buffer {
	canvas := painting{uv.NewBuffer(grid.cols, grid.rows), palette{p.Profile}, map[image.Point]bool{}}
	canvas.palette.backdrop(canvas.Buffer, p.View.Backdrop)

	box, outlined := p.View.Boxes[p.Selected]
	outline := grid.cells(box.Rect)
	var words image.Rectangle
	for _, piece := range p.layOut(grid, p.numbers()) {
		selected := outlined && piece.owner == p.Selected
		if selected {
			words = words.Union(piece.cells)
		}
		at := canvas.write(piece.cells.Min, piece.number, canvas.palette.number(selected))
		canvas.write(at, piece.text, canvas.palette.words(piece.run, selected))
		if piece.spaced {
			canvas.write(piece.cells.Min.Sub(image.Pt(1, 0)), " ", canvas.palette.words(piece.run, false))
		}
	}
	if outlined {
		// Words seldom land exactly on their box, and the eye follows the words.
		if words.Dy() == 1 && outline.Dy() == 1 {
			outline.Min.Y, outline.Max.Y = words.Min.Y, words.Max.Y
		}
		if !words.Empty() && !words.Overlaps(outline) {
			outline = words
		}
		border := uv.ThickBorder().Style(canvas.palette.mark(selectionColour(), color.RGBA{}, uv.Style{}))
		border.Draw(underWords{canvas}, outline.Union(words).Inset(-1))
	}
	if p.Pointer != (page.Point{}) {
		canvas.point(image.Pt(grid.col(p.Pointer.X-grid.cellW/2), grid.row(p.Pointer.Y)))
	}
	return canvas.Buffer
}

// write draws text from a cell on, and returns the cell after it.
func (c painting) write(at image.Point, text string, style uv.Style) image.Point {
	for text != "" {
		glyph, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(glyph):]
		if width == 0 {
			continue
		}
		c.SetCell(at.X, at.Y, &uv.Cell{Content: glyph, Width: width, Style: style})
		for range width {
			c.written[at] = true
			at.X++
		}
	}
	return at
}

// underWords is a painting as the screen for a border, which leaves words and the backdrop as they are.
type underWords struct{ painting }

func (underWords) WidthMethod() uv.WidthMethod { return ansi.GraphemeWidth }

func (c underWords) SetCell(x, y int, cell *uv.Cell) {
	if under := c.CellAt(x, y); under != nil && !c.written[image.Pt(x, y)] {
		cell.Style.Bg = under.Style.Bg
		c.Buffer.SetCell(x, y, cell)
	}
}

// point marks the pointer's cell. A character there stays readable.
func (c painting) point(at image.Point) {
	cell := uv.Cell{Content: "↖", Width: 1}
	if c.written[at] {
		for at.X > 0 && c.CellAt(at.X, at.Y).Width == 0 {
			at.X-- // the second half of a wide character
		}
		cell = *c.CellAt(at.X, at.Y)
	}
	cell.Style = c.palette.pointer()
	c.SetCell(at.X, at.Y, &cell)
}
