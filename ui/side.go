package ui

import (
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/picture"
)

// side is the panes beside the list: the page, and the selected element's details.
type side struct {
	// toggled turns the default round: a wide terminal shows the panes, a narrow one does not.
	toggled bool
	// full gives the picture the whole screen.
	full bool

	picture picture.Picture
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
	picture.Picture
	size
}

const (
	// burstDelay keeps reads for the panes out of the way of a number and its action key.
	burstDelay = 40 * time.Millisecond
	// moveDelay is enough when the cursor came by a key that no other is bound to follow.
	moveDelay = 5 * time.Millisecond
	// restlessPace is the least time between a pane's reads of a page that changes by itself.
	restlessPace = 500 * time.Millisecond
)

func newSide() side {
	return side{
		pictureFeed: feed{delay: burstDelay, pace: restlessPace},
		detailFeed:  feed{delay: burstDelay, pace: restlessPace},
		overlayFeed: feed{delay: burstDelay, pace: restlessPace},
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
	if a.browser == nil || a.page.Seq == 0 || a.page.Blocked != nil || a.job.wantsPage() {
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
		all, err := b.tab().Reader.Text(ctx)
		blank, blocks := "The page has no text.", make([]block, len(all))
		if err != nil {
			blank = page.AsError(err).Error()
		}
		for i, text := range b.Secrets().Lines(all) {
			blocks[i].paragraphs = []paragraph{say(plain, text)}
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
		view, err := b.tab().Reader.View(ctx)
		if err != nil {
			return func() {} // the last picture stays; the list says what is wrong with the page
		}
		view.Runs = b.ScrubRuns(view.Runs)
		return func() { s.picture.View = view }
	})
}

func (a *app) refreshOverlay() tea.Cmd {
	b, list := a.browser, a.list.snap
	if !b.Session().Options().Headed {
		return nil
	}
	e, _ := a.target()
	return a.side.overlayFeed.refresh(a.ctx, e.Ref, list.Seq, func(ctx context.Context) func() {
		_ = b.tab().Reader.Overlay(ctx, list, e.Ref) // an ornament: the next change draws it again
		return func() {}
	})
}

// drawPicture draws anew only if something in the picture has changed.
func (a *app) drawPicture(outer size) []string {
	s, in := &a.side, outer.inner()
	e, selected := a.target()
	if a.page.Blocked != nil && a.page.Dialog == nil {
		s.picture.View = nil // it may be of another page
	}
	s.picture.List, s.picture.Selected, s.picture.Profile = a.list.snap, e.Ref, a.theme.profile
	if a.job != nil {
		a.notePointer(a.job)
	}
	if key := (drawing{s.picture, in}); key != s.drawnFrom {
		s.drawnFrom, s.drawn = key, strings.Split(s.picture.Draw(in.w, in.h), "\n")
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
		a.side.picture.Pointer = progress.Pointer
	}
}
