package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/session/page"
	"dowser/session/selector"
)

// side is the panes beside the list: the page, and the selected element's details.
type side struct {
	// toggled turns the default round: a wide terminal shows the panes, a narrow one does not.
	toggled bool
	// full gives the picture the whole screen.
	full bool

	picture picture
	pointer page.Point
	// drawn is the last drawing of the picture, and of what.
	drawn     []string
	drawnFrom drawing

	detail elementDetail
	// steps counts the results so far. Selectors are ranked anew after each, and
	// not for each change that a page makes by itself.
	steps uint64

	pictureFeed, detailFeed, selectorFeed, overlayFeed feed
}

type drawing struct {
	picture
	pointer page.Point
	size
}

// elementDetail is what has been read so far about one element.
type elementDetail struct {
	ref page.Ref
	page.Detail
	selectors []selector.Ranked
	fault     string
}

const (
	// burstDelay keeps reads for the panes out of the way of a number and its action key.
	burstDelay = 40 * time.Millisecond
	// restlessPace is the least time between a pane's reads of a page that changes by itself.
	restlessPace = 500 * time.Millisecond
)

func newSide() side {
	return side{
		pictureFeed:  feed{delay: burstDelay, pace: restlessPace},
		detailFeed:   feed{delay: burstDelay, pace: restlessPace},
		selectorFeed: feed{delay: burstDelay},
		overlayFeed:  feed{delay: burstDelay, pace: restlessPace},
	}
}

// giveWay drops the panes' reads, since a job wants the page.
func (s *side) giveWay() {
	for _, f := range []*feed{&s.pictureFeed, &s.detailFeed, &s.selectorFeed, &s.overlayFeed} {
		f.stop()
	}
}

// refreshPanes starts the reads that the panes on the screen need.
func (a *app) refreshPanes() tea.Cmd {
	if a.browser == nil || a.page.Seq == 0 || a.page.Blocked != nil || (a.job != nil && !a.job.shown) {
		return nil
	}
	return tea.Batch(a.refreshMain(), a.refreshPicture(), a.refreshDetail(), a.refreshOverlay())
}

func (a *app) refreshMain() tea.Cmd {
	b, r := a.browser, a.reader
	if r == nil && a.lab != nil {
		return a.refreshLab()
	}
	if r == nil || r.kind != keymap.Text {
		return nil
	}
	return a.mainFeed.refresh(a.ctx, r, a.page.Seq, func(ctx context.Context) func() {
		all, err := b.tab().Text(ctx)
		blank, blocks := "The page has no text.", make([]block, len(all))
		if err != nil {
			blank = page.AsError(err).Message
		}
		for i, text := range all {
			blocks[i].paragraphs = []paragraph{say(plain, b.Scrub(text))}
		}
		return func() { r.blank = blank; r.fill(blocks) }
	})
}

func (a *app) refreshPicture() tea.Cmd {
	s, b := &a.side, a.browser
	if !a.layout.picture.shown() {
		return nil
	}
	// A step's phases scroll the page without changing its list.
	subject := [2]any{a.page.Tab, s.steps}
	if a.job != nil {
		progress, _ := a.job.state()
		subject[1] = progress.Phase
	}
	return s.pictureFeed.refresh(a.ctx, subject, a.page.Seq, func(ctx context.Context) func() {
		view, err := b.tab().View(ctx)
		if err != nil {
			return func() {} // the last picture stays; the list says what is wrong with the page
		}
		for i := range view.Runs {
			view.Runs[i].Text = b.Scrub(view.Runs[i].Text)
		}
		return func() { s.picture.view = view }
	})
}

func (a *app) refreshDetail() tea.Cmd {
	s, b := &a.side, a.browser
	e, selected := a.target()
	if !selected || !a.layout.detail.shown() {
		return nil
	}
	if s.detail.ref != e.Ref {
		s.detail = elementDetail{ref: e.Ref}
	}
	details := s.detailFeed.refresh(a.ctx, e.Ref, a.page.Seq, func(ctx context.Context) func() {
		detail, err := b.tab().Detail(ctx, e)
		return func() {
			if s.detail.Detail, s.detail.fault = detail, ""; err != nil {
				s.detail.fault = page.AsError(err).Message
			}
		}
	})
	selectors := s.selectorFeed.refresh(a.ctx, e.Ref, s.steps, func(ctx context.Context) func() {
		ranked, _ := b.tab().Selectors(ctx, e) // it fails for the same reasons as Detail, which says them
		return func() { s.detail.selectors = ranked }
	})
	return tea.Batch(details, selectors)
}

func (a *app) refreshOverlay() tea.Cmd {
	b, list := a.browser, a.list.snap
	if !b.Session().Options().Headed {
		return nil
	}
	e, _ := a.target()
	return a.side.overlayFeed.refresh(a.ctx, e.Ref, list.Seq, func(ctx context.Context) func() {
		_ = b.tab().Overlay(ctx, list, e.Ref) // an ornament: the next change draws it again
		return func() {}
	})
}

// drawPicture draws anew only if something in the picture has changed.
func (a *app) drawPicture(outer size) []string {
	s, in := &a.side, outer.inner()
	e, selected := a.target()
	if a.page.Blocked != nil && a.page.Dialog == nil {
		s.picture.view = nil // it may be of another page
	}
	s.picture.list, s.picture.selected, s.picture.profile, s.picture.pointer = a.list.snap, e.Ref, a.theme.profile, nil
	if a.job != nil {
		a.notePointer(a.job)
	}
	if key := (drawing{s.picture, s.pointer, in}); key != s.drawnFrom {
		if s.pointer != (page.Point{}) {
			s.picture.pointer = &key.pointer
		}
		s.drawnFrom, s.drawn = key, strings.Split(s.picture.draw(in.w, in.h), "\n")
	}
	f := frame{title: line{{strong, "Page"}}}
	if s.full && selected {
		f.corner = append(elementLine(&e, 0), span{plain, " "})
	}
	return a.theme.box(f, outer, s.drawn)
}

// notePointer keeps the place where a job has put the pointer.
func (a *app) notePointer(j *job) {
	if progress, _ := j.state(); progress.Pointer != (page.Point{}) {
		a.side.pointer = progress.Pointer
	}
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
	if d.fault != "" {
		return append(lines, t.wrap(room.w, say(warn, safe(d.fault)))...)
	}
	if d.Why != "" {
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
