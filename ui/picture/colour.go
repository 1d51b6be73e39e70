package picture

import (
	"image"
	"image/color"
	"math"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"dowser/session"
)

// palette chooses a picture's colours from those that the terminal has.
// Without colour, reverse video and underlining do the marking.
type palette struct{ profile colorprofile.Profile }

// leastContrast is WCAG's ratio for large text. Words with less are drawn in black or white.
const leastContrast = 3

func (p palette) plain() bool {
	return p.profile == colorprofile.ASCII || p.profile == colorprofile.NoTTY
}

// nearest returns the terminal's colour for c.
func (p palette) nearest(c color.RGBA) color.Color {
	switch p.profile {
	case colorprofile.ANSI256:
		// The palette has fine greys but coarse hues: a slate would become navy.
		const nearlyGrey = 28
		if high, low := max(c.R, c.G, c.B), min(c.R, c.G, c.B); high-low < nearlyGrey {
			c = grey(low + (high-low)/2)
		}
		return ansi.Convert256(c)
	case colorprofile.ANSI:
		return basicColour(c)
	default:
		return c
	}
}

// basicColour picks one of the 16 colours. The library's choice turns
// a page's pale tints into loud ones, so here only a strong colour keeps its hue.
func basicColour(c color.RGBA) ansi.BasicColor {
	const strong, light = 72, 200
	high, low := int(max(c.R, c.G, c.B)), int(min(c.R, c.G, c.B))
	if high-low < strong {
		greys := [...]ansi.BasicColor{ansi.Black, ansi.Black, ansi.BrightBlack, ansi.BrightBlack, ansi.White, ansi.White, ansi.BrightWhite}
		return greys[(high+low)/2*len(greys)/256]
	}
	var basic ansi.BasicColor
	for bit, channel := range [...]uint8{c.R, c.G, c.B} {
		if 2*int(channel) > high+low {
			basic |= 1 << bit
		}
	}
	if high > light {
		basic += ansi.BrightBlack
	}
	return basic
}

// backdrop fills the canvas with an image, two pixels to a cell.
func (p palette) backdrop(canvas *uv.Buffer, img *image.RGBA) {
	if p.plain() || img == nil {
		return
	}
	small := session.Shrink(img, canvas.Width(), 2*canvas.Height())
	known := map[color.RGBA]color.Color{}
	at := func(x, y int) color.Color {
		c := small.RGBAAt(x, y)
		if known[c] == nil {
			known[c] = p.nearest(c)
		}
		return known[c]
	}
	for y := range canvas.Height() {
		for x := range canvas.Width() {
			cell := uv.Cell{Content: " ", Width: 1, Style: uv.Style{Bg: at(x, 2*y)}}
			if lower := at(x, 2*y+1); lower != cell.Style.Bg {
				cell.Content, cell.Style.Fg = "▄", lower
			}
			canvas.Lines[y][x] = cell
		}
	}
}

// mark returns a style that looks the same on any page, or plain where there is no colour.
func (p palette) mark(ink, paper color.RGBA, plain uv.Style) uv.Style {
	if p.plain() {
		return plain
	}
	return uv.Style{Fg: p.nearest(ink), Bg: p.nearest(paper)}
}

func grey(level uint8) color.RGBA { return color.RGBA{level, level, level, 0xff} }
func selectionColour() color.RGBA { return color.RGBA{0xc0, 0x1c, 0x8c, 0xff} }

func (p palette) number(selected bool) uv.Style {
	if selected {
		return p.mark(grey(0xff), color.RGBA{0x50, 0x08, 0x3c, 0xff}, uv.Style{Attrs: uv.AttrReverse | uv.AttrBold})
	}
	return p.mark(grey(0), color.RGBA{0xff, 0xd7, 0x4a, 0xff}, uv.Style{Attrs: uv.AttrReverse})
}

func (p palette) pointer() uv.Style {
	cyan := color.RGBA{0x22, 0xe0, 0xf0, 0xff}
	return p.mark(grey(0), cyan, uv.Style{Attrs: uv.AttrReverse, Underline: uv.UnderlineSingle})
}

func (p palette) words(run session.Run, selected bool) uv.Style {
	if selected {
		return p.mark(grey(0xff), selectionColour(), uv.Style{Attrs: uv.AttrBold, Underline: uv.UnderlineSingle})
	}
	style := p.mark(run.Ink, run.Paper, uv.Style{})
	if !p.plain() && contrast(style.Fg, style.Bg) < leastContrast {
		style.Fg = p.nearest(grey(0))
		if white := p.nearest(grey(0xff)); contrast(white, style.Bg) > contrast(style.Fg, style.Bg) {
			style.Fg = white
		}
	}
	// With 16 colours many terminals draw bold as another colour.
	if run.Bold && p.profile != colorprofile.ANSI {
		style.Attrs |= uv.AttrBold
	}
	return style
}

// contrast is WCAG's contrast ratio, from 1 to 21.
func contrast(a, b color.Color) float64 {
	brightness := func(c color.Color) float64 {
		linear := func(v uint32) float64 { return math.Pow(float64(v)/0xffff, 2.2) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	x, y := brightness(a), brightness(b)
	return max(x, y) / min(x, y)
}
