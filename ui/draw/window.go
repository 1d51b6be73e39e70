package draw

// Window is the part of a run of Total lines that is on the screen.
type Window struct {
	Top, Height, Total int
}

// Scroll moves down by some lines, or up, and no further than either end.
func (w *Window) Scroll(by int) { w.Top = max(0, min(w.Top+by, w.Total-w.Height)) }

// SetTotal says how many lines there now are.
func (w *Window) SetTotal(total int) {
	w.Total = total
	w.Scroll(0)
}

// Bring scrolls as little as it takes to show the lines from first to last, or their start.
func (w *Window) Bring(first, last int) {
	w.Scroll(min(max(w.Top, last-w.Height+1), first) - w.Top)
}

// End is the line after the last one in sight.
func (w *Window) End() int { return min(w.Top+w.Height, w.Total) }

// Resize changes the height, and keeps the line at cursor in sight if it was.
func (w *Window) Resize(height, cursor int) {
	inSight := w.Top <= cursor && cursor < w.Top+w.Height
	w.Height = height
	if w.Scroll(0); inSight {
		w.Bring(cursor, cursor)
	}
}
