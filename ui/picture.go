package ui

import (
	"image"
	"math"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"dowser/session"
	"dowser/session/page"
)

// picture draws a viewport in terminal cells: colour from a screenshot, two
// pixels a cell, with words and element numbers on top as real characters.
type picture struct {
	view     *session.View
	list     *page.Snapshot
	selected page.Ref
	pointer  *page.Point
	profile  colorprofile.Profile
}

// pictureCellAspect is a terminal cell's height over its width.
const pictureCellAspect = 2

// pictureGrid maps a viewport's pixels to the cells that it fills.
type pictureGrid struct {
	cols, rows   int
	cellW, cellH float64
	// margin centres the cells in the pane.
	margin image.Point
}

func (g pictureGrid) col(x float64) int { return min(max(int(math.Round(x/g.cellW)), 0), g.cols-1) }
func (g pictureGrid) row(y float64) int { return min(max(int(y/g.cellH), 0), g.rows-1) }

// cells returns the cells whose centres are in r, and at least one.
func (g pictureGrid) cells(r page.Rect) image.Rectangle {
	left, right := g.col(r.X), g.col(r.X+r.W-g.cellW)
	top, bottom := g.row(r.Y+g.cellH/2), g.row(r.Y+r.H-g.cellH/2)
	if bottom < top {
		top = g.row(r.Y + r.H/2)
	}
	return image.Rect(left, top, max(left, right)+1, max(top, bottom)+1)
}

// fit returns the largest grid within w×h that keeps the viewport's shape.
func (p picture) fit(w, h int) (pictureGrid, bool) {
	if p.view == nil || p.view.Width <= 0 || p.view.Height <= 0 || w <= 0 || h <= 0 {
		return pictureGrid{}, false
	}
	cols, rows := w, p.rowsFor(w)
	if rows > h {
		cols, rows = max(1, int(math.Round(float64(h*pictureCellAspect)*p.view.Width/p.view.Height))), h
	}
	cols = min(cols, w)
	return pictureGrid{
		cols: cols, rows: rows, cellW: p.view.Width / float64(cols), cellH: p.view.Height / float64(rows),
		margin: image.Pt((w-cols)/2, (h-rows)/2),
	}, true
}

// rowsFor returns the height at which the picture fills a pane w cells wide.
func (p picture) rowsFor(w int) int {
	shape := 9.0 / 16
	if p.view != nil && p.view.Width > 0 {
		shape = p.view.Height / p.view.Width
	}
	return max(1, int(math.Round(float64(w)*shape/pictureCellAspect)))
}

// draw returns exactly h lines of w cells.
func (p picture) draw(w, h int) string {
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

// elementAt returns the element whose number or words are drawn at a cell of
// the pane, or else the smallest one that lies there.
func (p picture) elementAt(w, h, x, y int) (page.Element, bool) {
	grid, ok := p.fit(w, h)
	if !ok {
		return page.Element{}, false
	}
	at, numbers := image.Pt(x, y).Sub(grid.margin), p.numbers()
	for _, piece := range p.layOut(grid, numbers) {
		if piece.owner != (page.Ref{}) && at.In(piece.cells) {
			return p.list.Find(piece.owner)
		}
	}
	best := page.Unlisted
	var least float64
	for ref, number := range numbers {
		r := p.view.Boxes[ref].Rect
		smaller := best == page.Unlisted || r.W*r.H < least || r.W*r.H == least && number < best
		if smaller && at.In(grid.cells(r)) {
			best, least = number, r.W*r.H
		}
	}
	if best == page.Unlisted {
		return page.Element{}, false
	}
	return p.list.Elements[best], true
}

// numbers returns the number of each listed element that is in sight.
func (p picture) numbers() map[page.Ref]int {
	numbers := map[page.Ref]int{}
	if p.list == nil {
		return numbers
	}
	for i := range p.list.Elements {
		if _, seen := p.view.Boxes[p.list.Elements[i].Ref]; seen {
			numbers[p.list.Elements[i].Ref] = i
		}
	}
	return numbers
}

// pictureCanvas is a picture while it is being painted.
type pictureCanvas struct {
	*uv.Buffer
	palette picturePalette
	// written holds the cells that have a character, which decoration leaves alone.
	written map[image.Point]bool
}

func (p picture) paint(grid pictureGrid) *uv.Buffer {
	canvas := pictureCanvas{uv.NewBuffer(grid.cols, grid.rows), picturePalette{p.profile}, map[image.Point]bool{}}
	canvas.palette.backdrop(canvas.Buffer, p.view.Backdrop)

	box, outlined := p.view.Boxes[p.selected]
	outline := grid.cells(box.Rect)
	var words image.Rectangle
	for _, piece := range p.layOut(grid, p.numbers()) {
		selected := outlined && piece.owner == p.selected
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
		canvas.outline(outline.Union(words).Inset(-1))
	}
	if p.pointer != nil && *p.pointer != (page.Point{}) { // the corner is where it rests until it is first moved
		canvas.point(image.Pt(grid.col(p.pointer.X-grid.cellW/2), grid.row(p.pointer.Y)))
	}
	return canvas.Buffer
}

// write draws text from a cell on, and returns the cell after it.
func (c pictureCanvas) write(at image.Point, text string, style uv.Style) image.Point {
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

// outline draws a frame on the outermost cells of r.
func (c pictureCanvas) outline(r image.Rectangle) {
	set := func(x, y int, glyph string) {
		if under := c.CellAt(x, y); under != nil && !c.written[image.Pt(x, y)] {
			c.SetCell(x, y, &uv.Cell{Content: glyph, Width: 1, Style: c.palette.outline(under.Style)})
		}
	}
	left, top, right, bottom := r.Min.X, r.Min.Y, r.Max.X-1, r.Max.Y-1
	for x := left + 1; x < right; x++ {
		set(x, top, "━")
		set(x, bottom, "━")
	}
	for y := top + 1; y < bottom; y++ {
		set(left, y, "┃")
		set(right, y, "┃")
	}
	set(left, top, "┏")
	set(right, top, "┓")
	set(left, bottom, "┗")
	set(right, bottom, "┛")
}

// point marks the pointer's cell. A character there stays readable.
func (c pictureCanvas) point(at image.Point) {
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
