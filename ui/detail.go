package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/session/page"
	"dowser/session/selector"
)

// elementDetail is what has been read so far about one element.
type elementDetail struct {
	ref page.Ref
	page.Detail
	selectors []selector.Ranked
	// These say why the details or the selectors are missing.
	unread, unranked *page.Error
}

func (a *app) refreshDetail() tea.Cmd {
	s, b := &a.side, a.browser
	e, selected := a.target()
	if !selected || !a.layout.detail.shown() {
		return nil
	}
	moved := s.detail.ref != e.Ref
	if moved {
		s.detail = elementDetail{ref: e.Ref}
	}
	details := s.detailFeed.refresh(a.ctx, e.Ref, a.page.Seq, func(ctx context.Context) func() {
		detail, err := b.tab().Reader.Detail(ctx, e)
		return func() { s.detail.Detail, s.detail.unread = detail, page.AsError(err) }
	})
	if s.selectorFeed.delay = burstDelay; moved && a.input.number == nil {
		s.selectorFeed.delay = moveDelay
	}
	selectors := s.selectorFeed.refresh(a.ctx, e.Ref, s.steps, func(ctx context.Context) func() {
		ranked, err := b.tab().Finder.Selectors(ctx, e)
		return func() { s.detail.selectors, s.detail.unranked = ranked, page.AsError(err) }
	})
	return tea.Batch(details, selectors)
}

func (a *app) drawDetail(outer size) []string {
	t, in := a.theme, outer.inner()
	e, selected := a.target()
	f := frame{title: line{{strong, "Element"}}}
	if !selected {
		return t.box(f, outer, t.drawAll([]line{{{dim, " Type a number to select an element."}}}, in.w, -1))
	}
	if e.Index != page.Unlisted {
		f.title = append(f.title, span{dim, fmt.Sprint(" ", e.Index)})
	}
	d := a.side.detail
	if len(d.selectors) > 0 {
		f.corner = line{{accent, a.keys.Key(keymap.Copy)}, {dim, " copies the first"}}
	}
	return t.box(f, outer, t.drawAll(inset(d.lines(t, e, size{in.w - 2, in.h}, a.browser.Scrub)), in.w, -1))
}

// lines gives the element's facts, and its selectors in the room that is left.
func (d elementDetail) lines(t *theme, e page.Element, room size, safe func(string) string) []line {
	lines := atMost(t.wrap(room.w, paragraph{line{{roleTone(&e), e.Role + " "}}, span{strong, e.Label()}}), 2)
	if d.unread != nil {
		return append(lines, t.wrap(room.w, say(warn, safe(d.unread.Error())))...)
	}
	if e.Index == page.Unlisted {
		lines = append(lines, line{{dim, "not in the list · " + d.Tag}})
	} else if d.Why != "" {
		where := fmt.Sprintf(" · %.0f×%.0f at %.0f,%.0f · ", d.Box.W, d.Box.H, d.Box.X, d.Box.Y)
		lines = append(lines, line{{dim, "listed: "}, {plain, d.Why}, {dim, where + d.Tag}})
	}
	var facts []line
	for _, fact := range [...][2]string{
		{"state", noteLine(&e, "").String()}, {"link", d.Href}, {"value", d.Value}, {"range", d.Range},
		{"options", strings.Join(d.Options[:min(len(d.Options), 50)], ", ")},
	} {
		if fact[1] != "" {
			facts = append(facts, line{{dim, fact[0] + ": "}, {plain, page.Shorten(safe(fact[1]), 2*room.w)}})
		}
	}
	lines = slices.Concat(lines, facts[:max(min(len(facts), room.h-len(lines)-2), 0)])
	if room.h-len(lines) > 4 {
		lines = append(lines, nil)
	}
	if d.unranked != nil {
		return append(lines, t.wrap(room.w, say(warn, "No selectors: "+safe(d.unranked.Error())))...)
	}
	for i, ranked := range d.selectors {
		look := plain
		if i == 0 {
			look = linkTone
		}
		switch text, basis := (span{look, safe(ranked.Selector)}), (span{dim, ranked.Basis}); {
		case t.width(line{text, basis})+2 <= room.w:
			lines = append(lines, t.spread(line{text}, line{basis}, room.w))
		case i == 0:
			lines = append(lines, atMost(t.wrap(room.w, paragraph{span: text}), 3)...)
		default:
			lines = append(lines, line{text})
		}
	}
	return lines
}
