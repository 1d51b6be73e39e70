package ui

import (
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// tone is the part that some text plays; the theme gives it a look. No meaning
// rests on colour alone: there is always a sign or a word beside it.
type tone uint8

const (
	plain tone = iota
	dim
	strong
	accent
	good
	warn
	bad
	linkTone
	buttonTone
	fieldTone
	edge
	brand
	toneCount
)

// terminal is what the terminal has told about itself.
type terminal struct {
	profile colorprofile.Profile
	// answered is set once the background's colour is known; some terminals never tell.
	answered, dark bool
	// widths is how the renderer counts the cells of emoji and other clusters.
	widths ansi.Method
}

// theme holds each tone's escape sequence, on the ground and on the selected row.
type theme struct {
	terminal
	normal, selected [toneCount]string
}

func newTheme(term terminal) *theme {
	t := &theme{terminal: term}
	styles, highlight := ownColours(), ansi.Style{}.Reverse(true)
	full := term.answered && term.profile >= colorprofile.ANSI256
	if full {
		styles, highlight = fullColours(lipgloss.LightDark(term.dark))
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
		dim: ansi.Style{}.Faint(), strong: ansi.Style{}.Bold(), accent: ink(ansi.Magenta).Bold(),
		good: ink(ansi.Green), warn: ink(ansi.Yellow), bad: ink(ansi.Red).Bold(),
		linkTone: ink(ansi.Cyan), buttonTone: ink(ansi.Magenta), fieldTone: ink(ansi.Green),
		edge: ansi.Style{}.Faint(), brand: ansi.Style{}.Bold().Reverse(true),
	}
}

func fullColours(pick lipgloss.LightDarkFunc) (styles [toneCount]ansi.Style, highlight ansi.Style) {
	shade := func(light, dark string) color.Color { return pick(lipgloss.Color(light), lipgloss.Color(dark)) }
	violet := shade("#6639ba", "#b99cff")
	return [toneCount]ansi.Style{
		dim: ink(shade("#646c77", "#8f97a8")), strong: ansi.Style{}.Bold(), accent: ink(violet).Bold(),
		good: ink(shade("#17753a", "#6fd58f")), warn: ink(shade("#8f5d00", "#f0c064")), bad: ink(shade("#c4222e", "#ff7b86")).Bold(),
		linkTone: ink(shade("#0b62c9", "#74b8ff")), buttonTone: ink(shade("#a3308a", "#f29bd6")), fieldTone: ink(shade("#08737a", "#5fd4cf")),
		edge:  ink(shade("#b4bac4", "#4b5266")),
		brand: ink(shade("#ffffff", "#1b1530")).BackgroundColor(violet).Bold(),
	}, ansi.Style{}.BackgroundColor(shade("#e6defa", "#38325a"))
}
