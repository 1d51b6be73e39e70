package ui

// window is the part of a long run of lines that is on the screen.
type window struct {
	top, height int
}

func (w *window) clamp(total int) {
	w.top = max(0, min(w.top, total-w.height))
}

// bring scrolls as little as it takes to show the lines from first to last, or their start.
func (w *window) bring(first, last, total int) {
	w.top = min(max(w.top, last-w.height+1), first)
	w.clamp(total)
}

func (w *window) scroll(by, total int) {
	w.top += by
	w.clamp(total)
}

// end is the line after the last one in sight.
func (w *window) end(total int) int { return min(w.top+w.height, total) }

// resize changes the height, and keeps the line at cursor in sight if it was.
func (w *window) resize(height, cursor, total int) {
	inSight := w.top <= cursor && cursor < w.top+w.height
	w.height = height
	if w.clamp(total); inSight {
		w.bring(cursor, cursor, total)
	}
}
