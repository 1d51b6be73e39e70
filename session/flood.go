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
// which the page cannot see. Whenever it is listened to again the browser repeats
// its last thousand lines, so a moment's listening takes a sample of bounded size.
// Samples get rarer while the flood lasts, and the first thin one ends the muting.
//
// The one switch, the Runtime domain, also silences the news of documents'
// contexts. The browser repeats those too, so each new document gets a sample.

const (
	// floodLines is the most that a target may write in a second. Each floodBytes of a long line count as another.
	floodLines = 2000
	floodBytes = 4000
	// fullSample is nearly all the lines that the browser keeps.
	fullSample    = 900
	shortestPause = 100 * time.Millisecond
	longestPause  = 3200 * time.Millisecond
)

// console is how fast a target writes. The session's lock guards it.
type console struct {
	// lines counts those of the present second, or sample.
	lines int
	// began is the time of the second's first line and newest that of the latest; lines up to repeated have been seen.
	// They are the page's times, in milliseconds: on a busy computer, lines arrive more slowly than they are written.
	began, newest, repeated float64
	muted                   bool
	// mutes counts the mutings, and pause is the wait for the next sample.
	mutes int
	pause time.Duration
}

// admit reports whether an event is to be applied, which one that the browser repeats is not.
func (s *Session) admit(event *cdp.Event) bool {
	var look func(*renderer, *cdp.Event) bool
	switch event.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		look = (*renderer).countLine
	case "Runtime.executionContextCreated":
		look = (*renderer).isNewContext
	case "Page.frameNavigated", "Page.frameDetached":
		look = (*renderer).followDocument
	default:
		return true
	}
	return s.locked(func() bool {
		rd := s.senderOf(event)
		return rd != nil && look(rd, event)
	})
}

// countLine reports whether a line is new, and mutes the target if it is one too many.
func (rd *renderer) countLine(event *cdp.Event) bool {
	s := rd.tab.s
	c := s.consoles[rd]
	if c == nil {
		maps.DeleteFunc(s.consoles, func(other *renderer, _ *console) bool { return other.gone || other.conn != rd.conn })
		c = &console{}
		s.consoles[rd] = c
	}
	var e struct{ Timestamp float64 }
	if json.Unmarshal(event.Params, &e) != nil || e.Timestamp <= c.repeated {
		return false
	}
	if c.lines > 0 && !c.muted && e.Timestamp-c.began > 1000 {
		c.lines, c.pause = 0, 0
	}
	if c.newest = e.Timestamp; c.lines == 0 {
		c.began = e.Timestamp
	}
	if c.lines += 1 + len(event.Params)/floodBytes; c.lines > floodLines && !c.muted {
		c.muted = true
		c.mutes++
		rd.listen(proto.RuntimeDisable{})
		muting := c.mutes
		rd.conn.spawn(func() { s.sampleFlood(rd, c, muting) })
	}
	return true
}

// sampleFlood takes samples until one is thin, or the muting has ended in another way.
func (s *Session) sampleFlood(rd *renderer, c *console, muting int) {
	ctx := context.Background()
	over := func() bool { return !c.muted || c.mutes != muting || rd.gone || rd.conn.isLost() }
	for {
		// The answer comes behind the lines that have queued.
		for !rd.answers(ctx, s.opts.answerTimeout()) && !s.locked(over) {
			_ = pause(ctx, shortestPause) // the context never ends
		}
		rd.conn.catchUp()
		var due time.Time
		s.update(func() {
			if !over() && c.lines < fullSample {
				rd.unmute()
			}
			if over() {
				return
			}
			c.pause = min(max(2*c.pause, shortestPause), longestPause)
			if due = time.Now().Add(c.pause); c.pause > 2*shortestPause {
				s.record(rd.tab, page.Event{
					Kind: page.EventConsole, Level: "warning", Problem: c.pause == 4*shortestPause,
					Text: "dowser: the page floods the console; until it stops, lines and errors are only sampled",
				})
			}
		})
		if ended, _ := s.await(ctx, due, over); ended {
			return
		}
		s.update(func() {
			if !over() {
				c.lines = 0
				rd.sample()
			}
		})
	}
}

func (rd *renderer) sample() {
	rd.listen(proto.RuntimeEnable{})
	rd.listen(proto.RuntimeDisable{})
}

// isMuted needs the lock.
func (rd *renderer) isMuted() bool {
	c := rd.tab.s.consoles[rd]
	return c != nil && c.muted
}

// unmute listens to the target again, if it is muted. It needs the lock.
func (rd *renderer) unmute() {
	if rd.isMuted() {
		c := rd.tab.s.consoles[rd]
		c.muted, c.lines = false, 0
		rd.listen(proto.RuntimeEnable{})
	}
}

// listen turns the Runtime domain on or off, and gives dowser's worlds back their way to notify it, which that takes away.
func (rd *renderer) listen(request proto.Request) {
	rd.post(request)
	rd.post(proto.RuntimeRemoveBinding{Name: bindingName}) // or the browser takes the next for a repeat, and passes over newer worlds
	rd.post(proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName})
}

// isNewContext reports whether a context is not the one of a world that is known.
func (rd *renderer) isNewContext(event *cdp.Event) bool {
	if c := rd.tab.s.consoles[rd]; c != nil && c.mutes > 0 {
		c.repeated = c.newest // the browser repeats the contexts just before the lines
	}
	var e struct {
		Context struct {
			UniqueID string
			AuxData  struct{ FrameID proto.PageFrameID }
		}
	}
	_ = json.Unmarshal(event.Params, &e) // what is missing matches no world
	known := rd.tab.s.frames[e.Context.AuxData.FrameID]
	return known == nil || known.unique != e.Context.UniqueID
}

// followDocument drops the world that a muted target's frame has left, and listens for the next.
func (rd *renderer) followDocument(event *cdp.Event) bool {
	s := rd.tab.s
	if !rd.isMuted() {
		return true
	}
	var e struct {
		FrameID proto.PageFrameID
		Frame   struct{ ID proto.PageFrameID }
	}
	_ = json.Unmarshal(event.Params, &e) // what is missing matches no world
	s.dropWorlds(func(w *world) bool {
		return w.renderer == rd && (w.frame == e.FrameID || w.frame == e.Frame.ID || rd.frame == e.Frame.ID)
	})
	if rd.frame == e.Frame.ID {
		rd.unmute() // the flood has most likely gone with its page
	} else if e.Frame.ID != "" {
		rd.sample()
	}
	return true
}
