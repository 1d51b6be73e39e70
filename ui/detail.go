package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dowser/session/page"
	"dowser/session/selector"
	"dowser/ui/draw"
	"dowser/ui/list"
)

const (
	// The detail pane's height, where there is room for more or only for less.
	detailRows, leastDetailRows = 12, 6
	// moveDelay takes burstDelay's place when the cursor came by a key that no other is bound to follow.
	moveDelay = 5 * time.Millisecond
	// maxOptionsNamed is more options than fit on a line.
	maxOptionsNamed = 50
)

// detailPane is the side pane that owns and shows the selected element's facts and selectors.
type detailPane struct {
	app *app
	// The rest is what has been read so far about the element ref.
	ref page.Ref
	page.Detail
	selectors []selector.Ranked
	// These say why the details or the selectors are missing.
	unread, unranked error
}

func (*detailPane) rows(draw.Size) int { return detailRows }

func (p *detailPane) refresh() {
	a, b := p.app, p.app.browser
	e, selected := a.target()
	if !selected {
		return
	}
	rankingDelay := burstDelay
	if p.ref != e.Ref {
		if *p = (detailPane{app: a, ref: e.Ref}); !a.layers.has(numberLevel) {
			rankingDelay = moveDelay
		}
	}
	a.loads.start("facts", burstDelay, e.Ref, a.page.Seq, func(ctx context.Context) callback {
		detail, err := b.tab().Reader.Detail(ctx, e)
		return func() { p.Detail, p.unread = detail, err }
	})
	a.loads.start("selectors", rankingDelay, e.Ref, a.jobs.results, func(ctx context.Context) callback {
		ranked, err := b.tab().Finder.Selectors(ctx, e)
		return func() { p.selectors, p.unranked = ranked, err }
	})
}

func (p *detailPane) render(outer draw.Size) []string {
	a, t, in := p.app, p.app.theme, outer.Inner()
	e, selected := a.target()
	f := draw.Frame{Title: draw.Strong.Line("Element")}
	if !selected {
		return t.Box(f, outer, []draw.Line{draw.Dim.Line(" Type a number to select an element.")}, draw.NoSelection)
	}
	if e.Index != page.Unlisted {
		f.Title = append(f.Title, draw.Dim.Span(fmt.Sprint(" ", e.Index)))
	}
	if len(p.selectors) > 0 {
		f.Corner = draw.Line{draw.Accent.Span(a.keys.Key("copy")), draw.Dim.Span(" copies the first")}
	}
	return t.Box(f, outer, draw.Inset(p.lines(e, draw.Size{W: in.W - 2, H: in.H})), draw.NoSelection)
}

// lines gives the element's facts, and its selectors in the room that is left.
func (p *detailPane) lines(e page.Element, room draw.Size) []draw.Line {
	const nameLines, firstSelectorLines, linesForSelectors = 2, 3, 2
	t, safe := p.app.theme, p.app.browser.Scrub
	lines := draw.AtMost(t.Wrap(room.W, draw.Line{list.RoleTone(&e).Span(e.Role + " "), draw.Strong.Span(e.Label())}), nameLines)
	if p.unread != nil {
		return append(lines, t.Wrap(room.W, draw.Warn.Line(safe(p.app.keys.explain(p.unread))))...)
	}
	if e.Index == page.Unlisted {
		lines = append(lines, draw.Dim.Line("not in the list · "+p.Tag))
	} else if p.Why != "" {
		where := fmt.Sprintf(" · %.0f×%.0f at %.0f,%.0f · ", p.Box.W, p.Box.H, p.Box.X, p.Box.Y)
		lines = append(lines, draw.Line{draw.Dim.Span("listed: "), draw.Plain.Span(p.Why), draw.Dim.Span(where + p.Tag)})
	}
	var facts []draw.Line
	for _, fact := range [...][2]string{
		{"state", list.NoteLine(&e, "").String()}, {"link", p.Href}, {"value", p.Value}, {"range", p.Range},
		{"options", strings.Join(p.Options[:min(len(p.Options), maxOptionsNamed)], ", ")},
	} {
		if fact[1] != "" {
			facts = append(facts, draw.Line{draw.Dim.Span(fact[0] + ": "), draw.Plain.Span(page.Shorten(safe(fact[1]), 2*room.W))})
		}
	}
	lines = slices.Concat(lines, facts[:max(min(len(facts), room.H-len(lines)-linesForSelectors), 0)])
	if room.H-len(lines) > 2*linesForSelectors {
		lines = append(lines, nil)
	}
	if p.unranked != nil {
		return append(lines, t.Wrap(room.W, draw.Warn.Line("No selectors: "+safe(p.app.keys.explain(p.unranked))))...)
	}
	for i, ranked := range p.selectors {
		tone := draw.Plain
		if i == 0 {
			tone = draw.Link
		}
		switch text, basis := tone.Span(safe(ranked.Selector)), draw.Dim.Span(ranked.Basis); {
		case t.Width(draw.Line{text, basis})+2 <= room.W:
			lines = append(lines, t.Spread(draw.Line{text}, draw.Line{basis}, room.W))
		case i == 0:
			lines = append(lines, draw.AtMost(t.Wrap(room.W, draw.Line{text}), firstSelectorLines)...)
		default:
			lines = append(lines, draw.Line{text})
		}
	}
	return lines
}
