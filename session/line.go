package session

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// socket is a launched browser's pipe, or an attached one's WebSocket.
type socket interface {
	cdp.WebSocketable
	io.Closer
}

// line carries messages to and from a browser. Sending never waits: a browser
// that has stopped reading would hold the sender, who may hold the session's lock.
type line struct {
	socket
	// heard is set by each message that arrives.
	heard atomic.Bool

	mu      sync.Mutex
	queue   [][]byte
	writing bool
	broken  error
}

// Read returns the next message.
func (l *line) Read() ([]byte, error) {
	message, err := l.socket.Read()
	if err != nil {
		l.fail(err)
	}
	l.heard.Store(true)
	return message, err
}

// Send queues a message. Messages keep their order.
func (l *line) Send(message []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broken != nil {
		return l.broken
	}
	if l.queue = append(l.queue, message); !l.writing {
		l.writing = true
		go l.write()
	}
	return nil
}

func (l *line) write() {
	for {
		l.mu.Lock()
		messages := l.queue
		l.queue, l.writing = nil, len(messages) > 0
		l.mu.Unlock()
		if len(messages) == 0 {
			return
		}
		for _, message := range messages {
			if err := l.socket.Send(message); err != nil {
				l.fail(err) // reading fails too, which ends the calls that wait
			}
		}
	}
}

func (l *line) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.broken = err
}

// watchSilence asks a quiet browser for a sign of life, until the connection is
// lost. One that gives none within the session's patience counts as silent,
// which ends every call and wait, until it speaks again. The time is counted in
// ticks, so that none of it passes while dowser itself is stopped.
func (s *Session) watchSilence(c *connection) {
	const tick = 500 * time.Millisecond
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	var quiet time.Duration
	for {
		select {
		case <-c.lost:
			return
		case <-ticks.C:
		}
		if quiet += tick; c.line.heard.Swap(false) {
			quiet = 0
		} else if quiet == tick {
			c.post("", proto.BrowserGetVersion{})
		}
		if silent := quiet >= s.opts.answerTimeout(); silent != c.silent.Load() {
			s.update(func() { c.silent.Store(silent) })
			s.signalChange()
		}
	}
}

func (c *connection) silentError() *page.Error {
	const symptom = "the browser does not answer: its process may be stopped, or short of memory"
	if c.process == nil {
		return page.Errorf(page.Unresponsive, "%s, or the way to it may be down", symptom).
			Advise("steps work again once it answers")
	}
	return page.Errorf(page.Unresponsive, "%s; `kill -CONT -%d` resumes it, or after `kill -KILL -%[2]d`, `reload` launches it again", symptom, c.process.cmd.Process.Pid)
}
