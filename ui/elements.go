package ui

import (
	"time"

	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// elements is the bottom layer: the page's list.
type elements struct {
	baseLayer
	*list.List
}

func (*elements) scope() keymap.Scope { return inList }
func (*elements) refresh()            {} // app.watch does, whichever pane is shown

func (l *elements) arrange(inner draw.Size) { l.SetHeight(inner.H) }
func (l *elements) click(line int)          { l.SelectLine(line) }

func (l *elements) move(by int) {
	l.app.player.releaseCursor()
	l.Move(by)
}

func (l *elements) take(k keystroke) bool {
	if k.isDigit() {
		enterNumber(l.app, k.key, k.seen)
	}
	return k.isDigit()
}

func (l *elements) cancel() bool {
	if l.Filtered() {
		l.SetFilter("")
	} else {
		l.app.side.full = false
	}
	return true
}

func (l *elements) askFilter() {
	l.KeepFilter, l.ForDrop = true, l.app.drag.active()
	l.app.askFilter(l.SetFilter, func() { l.KeepFilter = false })
}

func (l *elements) nextChange() {
	l.app.player.releaseCursor()
	if l.app.layers.close(labLevel); !l.NextChange() {
		l.app.status.set(draw.Dim, "No row is new or changed")
	}
}

func (l *elements) toggleAll() { l.listAll(!l.app.browser.all.Load()) }

// listAll adds text and containers to the list, or takes them out.
func (l *elements) listAll(all bool) {
	if l.app.browser.all.Swap(all) != all {
		l.app.jobs.relist(func() {})
	}
}

func (l *elements) footer(keymap.Footer) keymap.Footer {
	a := l.app
	var f keymap.Footer
	switch {
	case a.side.full:
		f = f.AndAs("picture", "list")
	case l.Filtered():
		f = f.AndAs("cancel", "unfilter")
	case a.player.script != nil:
		f = f.And("picture")
	}
	switch e, selected := l.Current(); {
	case !selected:
		f = f.And("down", "up")
	case e.Takes != page.TakesNothing:
		f = f.And("type", "press", "click", "hover", "drag")
	case e.States.Has(page.Covered):
		f = f.And("click", "force-click", "hover", "hover-click", "drag")
	default:
		f = f.And("click", "hover", "hover-click", "drag")
	}
	return f.And(a.keys.alwaysInFooter()...)
}

func (l *elements) render(outer draw.Size) []string {
	a, t, in := l.app, l.app.theme, outer.Inner()
	f := draw.Frame{Title: l.Title(), Corner: l.corner(), Tone: a.layout.listTone}
	if instead := l.insteadOfRows(); instead != nil {
		if a.page.Blocked != nil || a.page.Seq == 0 {
			f.Title = draw.Strong.Line("Elements")
		}
		return t.Box(f, outer, draw.Inset(draw.Inset(t.Wrap(in.W-4, instead...))), draw.NoSelection)
	}
	f.View = l.Window
	lines, selected := l.Lines(t, in.W, a.layout.tags, a.page.Blocked != nil)
	return t.Box(f, outer, lines, selected)
}

// corner is the note on the list's frame.
func (l *elements) corner() draw.Line {
	switch a, unseen := l.app, l.MarksOutOfSight(); {
	case l.Total == 0 || a.page.Blocked != nil:
		return nil
	case unseen > 0:
		return draw.Line{draw.Dim.Span(page.Count(unseen, "change") + " out of sight · "), draw.Accent.Span(a.keys.Key("next-change")), draw.Dim.Span(" next")}
	case a.browser.all.Load():
		return draw.Dim.Line("with text")
	case a.jobs.results <= 1 && !l.Filtered():
		return draw.Dim.Line("type a number, then a key")
	default:
		return nil
	}
}

// insteadOfRows says why the list has nothing to show, and how to go on.
func (l *elements) insteadOfRows() []draw.Line {
	a, gap := l.app, draw.Line{}
	way := func(name keymap.Command, does string) draw.Line {
		return draw.Line{draw.Accent.Span(a.keys.Key(name) + "  "), draw.Plain.Span(does)}
	}
	switch blocked := a.page.Blocked; {
	case blocked != nil && a.page.Dialog == nil:
		return []draw.Line{
			gap, draw.Bad.Line("The page cannot be read: " + string(blocked.Kind)), draw.Plain.Line(a.keys.explain(blocked)), gap,
			way("stop", "stop the load or the script"),
			way("reload", "reload the page, and relaunch the browser if it is gone"),
			way("open", "open another URL"),
		}
	case l.Total > 0:
		return nil
	case a.page.Seq == 0 || blocked != nil:
		return []draw.Line{gap, draw.Dim.Line("Waiting for the page…")}
	case l.Filtered() && len(l.Snapshot().Elements) > 0:
		return []draw.Line{gap, draw.Dim.Line("No row matches the filter.")}
	case a.player.script == nil && len(a.options.Scripts) > 0:
		return []draw.Line{gap, draw.Plain.Line("A lesson drives the practice site a step at a time, and says what happens.")}
	case a.player.script != nil && a.player.next == 0:
		return []draw.Line{gap, way("play-step", "run the first step"), way("play-auto", "play it all at a set pace")}
	default:
		return []draw.Line{
			gap, draw.Dim.Line("There is nothing to act on here."), gap,
			way("text", "read the page's text"), way("open", "open a URL"), way("back", "go back"),
		}
	}
}

// numberPause ends a number: a digit after it starts a new one.
const numberPause = 2500 * time.Millisecond

// number is the layer of an element's number as it is being typed. Each digit makes a new one.
type number struct {
	baseLayer
	digits string
	// seen is that of the first digit: it fixes what the number means.
	seen list.Seen
	// objection says why an action key must not act on the number, if it must not.
	objection string
}

func enterNumber(a *app, digits string, seen list.Seen) {
	a.layers.close(labLevel)
	if a.player.releaseCursor(); digits == "" {
		return
	}
	n := &number{app: a, digits: digits, seen: seen, objection: a.elements.ChooseNumber(digits, seen)}
	a.layers.open(numberLevel, n)
	a.after(numberPause, func() {
		if a.layers.find[*number]() == n && len(a.input.queue) == 0 {
			a.layers.close(numberLevel)
		}
	})
}

func (n *number) take(k keystroke) bool {
	switch n.app.layers.close(numberLevel); {
	case k.isDigit():
		enterNumber(n.app, n.digits+k.key, n.seen)
	case k.key == "backspace":
		enterNumber(n.app, n.digits[:len(n.digits)-1], n.seen)
	case n.objection != "" && k.command.act != nil:
		n.app.input.refuseCommand(k.command, n.objection)
	default:
		return k.is("cancel")
	}
	return true
}

func (n *number) view(s *scene) {
	s.status = []draw.Line{{draw.Accent.Span(" Number " + n.digits), draw.Dim.Span("  another digit, or a key to act")}}
	if _, selected := n.app.elements.Current(); n.objection != "" && !selected {
		s.status = notice{tone: draw.Warn, text: n.objection}.lines(s.theme, s.W)
	}
}
