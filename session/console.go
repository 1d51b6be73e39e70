package session

import (
	"context"
	"encoding/json"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// A page can write to the console faster than the browser can pass the lines on.
// They queue there without limit, and every answer waits behind them, so it does
// no good to drop them here. A renderer that writes too fast is muted instead,
// by turning its Runtime domain off, which the page cannot see. When that is turned on
// again the browser repeats the last thousand lines, so on and off at once takes a sample.
// Samples get rarer while the page keeps it up, and the first short one ends the muting.
//
// With the Runtime domain off, new documents' contexts are not announced either.
// The browser repeats those too, so a sample is taken for each new document.

const (
	// linesPerSecond is the most that a renderer may write. Each bytesPerLine of a long line count as another.
	linesPerSecond = 2000
	bytesPerLine   = 4000
	// fullSample is nearly all the lines that the browser keeps.
	fullSample    = 900
	shortestPause = 100 * time.Millisecond
	longestPause  = 3200 * time.Millisecond
)

// console is how fast a renderer writes, and whether it is muted. The session's lock guards it.
type console struct {
	renderer *renderer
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

// rateLimited counts the lines that a handler gets, and spares it those that the browser repeats.
func rateLimited(apply handler) handler {
	return func(sender *renderer, params json.RawMessage) {
		var e struct{ Timestamp float64 }
		if json.Unmarshal(params, &e) == nil && e.Timestamp > sender.console.repeated {
			sender.console.count(e.Timestamp, len(params))
			apply(sender, params)
		}
	}
}

// count mutes the renderer if a line is one too many.
func (c *console) count(timestamp float64, size int) {
	const second = 1000
	if c.lines > 0 && !c.muted && timestamp-c.began > second {
		c.lines, c.pause = 0, 0
	}
	if c.newest = timestamp; c.lines == 0 {
		c.began = timestamp
	}
	if c.lines += 1 + size/bytesPerLine; c.lines > linesPerSecond && !c.muted {
		c.muted = true
		c.mutes++
		c.setRuntime(proto.RuntimeDisable{})
		s, muting := c.renderer.tab.s, c.mutes
		c.renderer.conn.Go(func() { c.sampleWhileMuted(s, muting) })
	}
}

// sampleWhileMuted takes samples until one is short, or the muting has ended in another way.
func (c *console) sampleWhileMuted(s *Session, muting int) {
	ctx, rd := context.Background(), c.renderer
	over := func() bool { return !c.muted || c.mutes != muting || rd.gone || rd.conn.IsLost() }
	for {
		// The answer comes behind the lines that have queued.
		for !rd.answers(ctx, s.opts.answerTimeout()) && !s.locked(over) {
			_ = pause(ctx, shortestPause) // the context never ends
		}
		rd.conn.CatchUp()
		var due time.Time
		s.update(func() {
			if !over() && c.lines < fullSample {
				c.unmute()
			}
			if over() {
				return
			}
			c.pause = min(max(2*c.pause, shortestPause), longestPause)
			if due = time.Now().Add(c.pause); c.pause > 2*shortestPause {
				rd.tab.record(page.Event{
					Kind: page.EventConsole, Level: "warning", Problem: c.pause == 4*shortestPause,
					Text: "dowser: the page floods the console; until it stops, lines and errors are only sampled",
				})
			}
		})
		if ended, _ := s.waitFor(ctx, "", time.Until(due), over); ended {
			return
		}
		s.update(func() {
			if !over() {
				c.lines = 0
				c.sample()
			}
		})
	}
}

func (c *console) sample() {
	c.setRuntime(proto.RuntimeEnable{})
	c.setRuntime(proto.RuntimeDisable{})
}

// unmute turns the Runtime domain on again, if it is off.
func (c *console) unmute() {
	if c.muted {
		c.muted, c.lines = false, 0
		c.setRuntime(proto.RuntimeEnable{})
	}
}

// setRuntime turns the Runtime domain on or off, and adds the binding again, which that takes away.
func (c *console) setRuntime(request proto.Request) {
	rd := c.renderer
	rd.post(request)
	rd.post(proto.RuntimeRemoveBinding{Name: bindingName}) // or the browser takes the next for a repeat, and passes over newer worlds
	rd.post(proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName})
}

// expectRepeats runs as a context is announced: the browser repeats the contexts just before the lines.
func (c *console) expectRepeats() {
	if c.mutes > 0 {
		c.repeated = c.newest
	}
}

// onNavigated does for a muted renderer what context events would: it drops the world that a frame has left, and finds the next.
func (c *console) onNavigated(frame proto.PageFrameID) {
	if !c.muted {
		return
	}
	rd := c.renderer
	rd.tab.s.renderers.dropWorlds(func(w *world) bool { return w.renderer == rd && (w.frame == frame || rd.frame == frame) })
	if rd.frame == frame {
		c.unmute() // the writer has most likely gone with its page
	} else {
		c.sample()
	}
}

func (rd *renderer) onFrameDetached(e *proto.PageFrameDetached) {
	rd.tab.s.renderers.dropWorlds(func(w *world) bool { return rd.console.muted && w.renderer == rd && w.frame == e.FrameID })
}
