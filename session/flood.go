package session

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// A page can write to the console faster than the browser can pass the lines on.
// They queue there without limit, and every answer waits behind them, so it does
// no good to drop them here. A target that floods is muted at the source instead,
// which the page cannot see, and listened to again after a pause that grows while
// the flood lasts. The browser then repeats the last thousand lines, so the end
// of a flood is never lost.
//
// The one switch, the Runtime domain, also silences the news of documents'
// contexts. A pause therefore ends as soon as a document comes or goes.

const (
	// floodLines is the most that a target may write in a second. Each floodBytes of a long line count as another.
	floodLines    = 2000
	floodBytes    = 4000
	shortestPause = 100 * time.Millisecond
	longestPause  = 3200 * time.Millisecond
)

// console is how fast a target writes. The session's lock guards it.
type console struct {
	// lines is the count of the second that is being counted, and began the time of its first line. Times
	// are the page's, in milliseconds: on a busy computer, lines arrive more slowly than they are written.
	lines         int
	began, newest float64
	muted  bool
	// mutes counts the pauses, and pause is how long the last one was to be.
	mutes int
	pause time.Duration
}

// admit reports whether an event is to be applied, which one that the browser repeats after a pause is not.
func (s *Session) admit(event *cdp.Event) bool {
	var look func(*target, *cdp.Event) bool
	switch event.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		look = (*target).countLine
	case "Runtime.executionContextCreated":
		look = (*target).isNewContext
	case "Page.frameAttached", "Page.frameNavigated", "Page.frameDetached":
		look = (*target).followDocument
	default:
		return true
	}
	return locked(s, func() bool {
		tg := s.senderOf(event)
		return tg != nil && look(tg, event)
	})
}

// countLine reports whether a line is new, and mutes the target if it is one too many.
func (tg *target) countLine(event *cdp.Event) bool {
	s := tg.tab.s
	c := s.consoles[tg]
	if c == nil {
		maps.DeleteFunc(s.consoles, func(other *target, _ *console) bool { return other.gone || other.conn != tg.conn })
		c = &console{}
		s.consoles[tg] = c
	}
	var e struct{ Timestamp float64 }
	if json.Unmarshal(event.Params, &e) != nil || (c.mutes > 0 && !c.muted && e.Timestamp <= c.newest) {
		return false
	}
	if c.newest = e.Timestamp; c.muted {
		return true // it was on its way already
	}
	if c.lines > 0 && e.Timestamp-c.began > 1000 {
		c.lines, c.pause = 0, 0
	}
	if c.lines == 0 {
		c.began = e.Timestamp
	}
	if c.lines += 1 + len(event.Params)/floodBytes; c.lines > floodLines {
		tg.mute(c)
	}
	return true
}

// mute begins a pause. It needs the lock.
func (tg *target) mute(c *console) {
	s := tg.tab.s
	c.muted, c.pause = true, min(max(2*c.pause, shortestPause), longestPause)
	c.mutes++
	tg.post(proto.RuntimeDisable{})
	tg.bind()
	mutes, pause := c.mutes, c.pause
	tg.conn.spawn(func() {
		ctx := context.Background()
		tg.answers(ctx, s.opts.LoadTimeout) // the answer comes behind the lines that have queued
		if pause > shortestPause {
			s.update(func() {
				s.record(tg.tab, page.Event{
					Kind: page.EventConsole, Level: "warning", Problem: pause == 2*shortestPause,
					Text: "dowser: the page floods the console; until it stops, lines and errors are only sampled",
				})
			})
		}
		_, _ = s.await(ctx, time.Now().Add(pause), func() bool { return !c.muted || tg.conn.isLost() })
		s.update(func() {
			if c.mutes == mutes {
				tg.unmute()
			}
		})
	})
}

// isMuted needs the lock.
func (tg *target) isMuted() bool {
	c := tg.tab.s.consoles[tg]
	return c != nil && c.muted
}

// unmute ends the target's pause, if it is in one. It needs the lock.
func (tg *target) unmute() {
	if tg.isMuted() {
		c := tg.tab.s.consoles[tg]
		c.muted, c.lines = false, 0
		tg.post(proto.RuntimeEnable{})
		tg.bind()
	}
}

// bind gives dowser's worlds their way to notify it again: turning the Runtime domain off takes it away.
func (tg *target) bind() {
	tg.post(proto.RuntimeRemoveBinding{Name: bindingName}) // or the browser takes it for a repeat, and passes over the newer worlds
	tg.post(proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName})
}

// isNewContext reports whether a context is not the one of a world that is known.
func (tg *target) isNewContext(event *cdp.Event) bool {
	var e struct {
		Context struct {
			UniqueID string
			AuxData  struct{ FrameID proto.PageFrameID }
		}
	}
	_ = json.Unmarshal(event.Params, &e) // what is missing matches no world
	known := tg.tab.s.frames[e.Context.AuxData.FrameID]
	return known == nil || known.unique != e.Context.UniqueID
}

// followDocument drops the world that a muted target's frame has left, and listens for the next.
func (tg *target) followDocument(event *cdp.Event) bool {
	s := tg.tab.s
	if !tg.isMuted() {
		return true
	}
	var e struct {
		FrameID proto.PageFrameID
		Frame   struct{ ID proto.PageFrameID }
	}
	_ = json.Unmarshal(event.Params, &e) // what is missing matches no world
	s.dropWorlds(func(w *world) bool {
		return w.target == tg && (w.frame == e.FrameID || w.frame == e.Frame.ID || tg.frame == e.Frame.ID)
	})
	tg.unmute()
	return true
}
