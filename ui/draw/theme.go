package draw

import (
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Tone is the part that some text plays; the theme gives it a look. No meaning
// rests on colour alone: there is always a sign or a word beside it.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Dim
	Strong
	Accent
	Good
	Warn
	Bad
	Link
	Button
	Field
	Edge
	Brand
	toneCount
)

// Terminal is what the terminal has told about itself.
type Terminal struct {
	Profile colorprofile.Profile
	// Answered is set once the background's colour is known; some terminals never tell.
	Answered, Dark bool
	// Widths is how the renderer counts the cells of emoji and other clusters.
	Widths ansi.Method
}

// Theme holds each tone's escape sequence, on an ordinary row and on the selected one.
type Theme struct {
	Terminal
	normal, selected [toneCount]string
}

// NewTheme picks the colours that suit a terminal.
func NewTheme(term Terminal) *Theme {
	t := &Theme{Terminal: term}
	styles, highlight := ownColours(), ansi.Style{}.Reverse(true)
	full := term.Answered && term.Profile >= colorprofile.ANSI256
	if full {
		styles, highlight = fullColours(lipgloss.LightDark(term.Dark))
	}
	for i, style := range styles {
		t.normal[i], t.selected[i] = style.String(), highlight.String()
		if full {
			t.selected[i] = slices.Concat(highlight, style).String()
		}
	}
	return t
}

func ink(c color.Color) ansi.Style { return ansi.Style{}.ForegroundColor(c) }

// ownColours are the terminal's own, which suit its background whatever that is.
func ownColours() [toneCount]ansi.Style {
	return [toneCount]ansi.Style{
		Dim: ansi.Style{}.Faint(), Strong: ansi.Style{}.Bold(), Accent: ink(ansi.Magenta).Bold(),
		Good: ink(ansi.Green), Warn: ink(ansi.Yellow), Bad: ink(ansi.Red).Bold(),
		Link: ink(ansi.Cyan), Button: ink(ansi.Magenta), Field: ink(ansi.Green),
		Edge: ansi.Style{}.Faint(), Brand: ansi.Style{}.Bold().Reverse(true),
	}
}

func fullColours(pick lipgloss.LightDarkFunc) (styles [toneCount]ansi.Style, highlight ansi.Style) {
	shade := func(light, dark string) color.Color { return pick(lipgloss.Color(light), lipgloss.Color(dark)) }
	violet := shade("#6639ba", "#b99cff")
	return [toneCount]ansi.Style{
		Dim: ink(shade("#646c77", "#8f97a8")), Strong: ansi.Style{}.Bold(), Accent: ink(violet).Bold(),
		Good: ink(shade("#17753a", "#6fd58f")), Warn: ink(shade("#8f5d00", "#f0c064")), Bad: ink(shade("#c4222e", "#ff7b86")).Bold(),
		Link: ink(shade("#0b62c9", "#74b8ff")), Button: ink(shade("#a3308a", "#f29bd6")), Field: ink(shade("#08737a", "#5fd4cf")),
		Edge:  ink(shade("#b4bac4", "#4b5266")),
		Brand: ink(shade("#ffffff", "#1b1530")).BackgroundColor(violet).Bold(),
	}, ansi.Style{}.BackgroundColor(shade("#e6defa", "#38325a"))
}
