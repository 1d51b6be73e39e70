// Package chrome finds, launches or attaches to a Chromium, and carries and traces
// the protocol's messages. It knows nothing of tabs or pages.
package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"dowser/session/page"
)

// cleanExitTimeout is how long a browser may take to write its profile and exit.
const cleanExitTimeout = 5 * time.Second

// Options say which browser to connect to.
type Options struct {
	// Browser is the program to launch. It may be a wrapper script.
	Browser string
	// Attach is the http or ws address of a running browser, which is then not launched.
	Attach string
	// Profile is a profile folder to use and keep, in place of a temporary one.
	Profile string
	Headed  bool
	// Width and Height are the viewport's.
	Width, Height int
	// Trace gets the protocol's messages and the waits, unless it is nil.
	Trace *Trace
}

// Conn is the connection to one run of a browser. It needs no lock: what changes is a channel or an atomic.
type Conn struct {
	client *cdp.Client
	queue  *queuedSocket
	// process is nil for an attached browser.
	process *process
	barrier chan struct{}
	// lost is closed when the browser has gone, and its last event has been applied.
	lost chan struct{}
	// silent is set while the browser gives no sign of life.
	silent atomic.Bool
	// bug is the panic that ended the connection, if one did.
	bug atomic.Pointer[string]
}

// Connect launches a browser or attaches to one. [Conn.Listen] must run next.
func Connect(ctx context.Context, o Options, scratch *Scratch) (c *Conn, err error) {
	c = &Conn{queue: &queuedSocket{trace: o.Trace}, barrier: make(chan struct{}), lost: make(chan struct{})}
	if o.Attach != "" {
		c.queue.socket, err = dial(ctx, o.Attach)
	} else {
		c.process, err = launch(o, scratch)
		c.queue.socket = c.process
	}
	if err != nil {
		return nil, err
	}
	c.client = cdp.New().Logger(utils.LoggerQuiet).Start(c.queue)
	return c, nil
}

// Listen applies the browser's events, one at a time, and returns when the connection is lost.
func (c *Conn) Listen(apply func(*cdp.Event)) {
	defer close(c.lost)
	for {
		select {
		case <-c.barrier:
		case event, ok := <-c.client.Event():
			if !ok {
				return
			}
			c.Contain(func() { apply(event) })
		}
	}
}

// WatchSilence asks a quiet browser for a sign of life, until the connection is lost. One that gives
// none within the timeout counts as silent until it sends something; changed runs at both moments.
// The time is counted in ticks, so that none of it passes while dowser itself is stopped.
func (c *Conn) WatchSilence(timeout time.Duration, changed func()) {
	const tick = 500 * time.Millisecond
	ticks := time.Tick(tick)
	var quiet time.Duration
	for {
		select {
		case <-c.lost:
			return
		case <-ticks:
		}
		if quiet += tick; c.queue.received.Swap(false) {
			quiet = 0
		} else if quiet == tick {
			c.Post("", proto.BrowserGetVersion{})
		}
		if silent := quiet >= timeout; silent != c.silent.Swap(silent) {
			changed()
		}
	}
}

// Contain runs work that no caller waits on. A panic there would end the process
// with the terminal raw and the profile left, so it ends the connection instead.
func (c *Conn) Contain(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.bug.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			_ = c.queue.socket.Close() // the bug is the error
		}
	}()
	work()
}

// Go is [Conn.Contain] on a goroutine of its own.
func (c *Conn) Go(work func()) { go c.Contain(work) }

// CatchUp returns once every event that came before the last answer has been applied.
func (c *Conn) CatchUp() {
	select {
	case c.barrier <- struct{}{}:
	case <-c.lost:
	}
}

// Lost is closed when the browser has gone.
func (c *Conn) Lost() <-chan struct{} { return c.lost }

// IsLost reports whether the browser has gone.
func (c *Conn) IsLost() bool {
	select {
	case <-c.lost:
		return true
	default:
		return false
	}
}

// PID is the id of a launched browser's process, and of its process group.
func (c *Conn) PID() int { return c.process.cmd.Process.Pid }

// Call sends a request and decodes its answer into out, which may be nil.
func (c *Conn) Call(ctx context.Context, id proto.TargetSessionID, request proto.Request, out any) error {
	answer, err := c.send(ctx, id, request)
	switch {
	case err != nil && ctx.Err() == nil && !IsRefusal(err):
		select { // the socket has broken: let IsLost say so before anyone asks
		case <-c.lost:
		case <-time.After(time.Second):
		}
		return c.lostError()
	case err != nil || out == nil:
		return err
	}
	return json.Unmarshal(answer, out)
}

// IsRefusal reports whether the browser answered a request with an error.
func IsRefusal(err error) bool { return errors.As(err, new(*cdp.Error)) }

// Post sends a request and does not wait for its answer. Requests keep their order.
func (c *Conn) Post(id proto.TargetSessionID, request proto.Request) {
	// rod sends before it looks at the context, and then drops the answer.
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, _ = c.send(ctx, id, request) // a broken socket shows in the next call
}

// send never lets an attached browser hold a new tab, frame or worker for dowser:
// while dowser is stopped, as by ctrl+z, that would freeze the browser's owner too.
func (c *Conn) send(ctx context.Context, id proto.TargetSessionID, request proto.Request) ([]byte, error) {
	if attach, ok := request.(proto.TargetSetAutoAttach); ok && c.process == nil {
		attach.WaitForDebuggerOnStart = false
		request = attach
	}
	return c.client.Call(ctx, string(id), request.ProtoReq(), request)
}

// Obstacle says why the browser cannot answer, if that is known.
func (c *Conn) Obstacle() error {
	if c.IsLost() {
		return c.lostError()
	}
	return c.Silence()
}

// Silence returns an error while the browser gives no sign of life.
func (c *Conn) Silence() error {
	const symptom = "the browser does not answer: its process may be stopped, or short of memory"
	switch {
	case !c.silent.Load():
		return nil
	case c.process == nil:
		return page.Errorf(page.Unresponsive, "%s, or the way to it may be down", symptom).Advise("steps work again once it answers")
	}
	return page.Errorf(page.Unresponsive, symptom).Advise("`kill -CONT -%d` resumes it", c.PID()).
		Or("after `kill -KILL -%d`, %s launches it again", c.PID(), page.Step("reload"))
}

func (c *Conn) lostError() error {
	reload := page.Step("reload")
	if bug := c.bug.Load(); bug != nil {
		return page.Errorf(page.Crashed, "a bug in dowser has cut the browser off:\n%s", page.DefuseLines(*bug)).Advise("%s goes on at the same address", reload)
	}
	if c.process == nil {
		return page.Errorf(page.Crashed, "the attached browser has gone").Advise("%s connects to it again", reload)
	}
	return page.Errorf(page.Crashed, "the browser has ended").Advise("%s launches it again at the same address", reload)
}

// StartFailure explains a launched browser that has ended before it answered. It returns nil for any other.
func (c *Conn) StartFailure() error {
	if c.process == nil || !c.IsLost() {
		return nil
	}
	return c.process.failure()
}

// Close ends the connection, and a launched browser. A profile that will be used again needs a clean exit, to keep its cookies.
func (c *Conn) Close(cleanly bool) error {
	if cleanly && c.process != nil && !c.silent.Load() {
		c.Post("", proto.BrowserClose{})
		c.process.await(cleanExitTimeout)
	}
	wasLost := c.IsLost()
	err := c.queue.socket.Close()
	<-c.lost
	if wasLost {
		return nil
	}
	return err
}

// queuedSocket is a pipe or a WebSocket on which sending never waits: a browser that
// has stopped reading would hold the sender, who may hold the session's lock.
type queuedSocket struct {
	socket interface {
		cdp.WebSocketable
		io.Closer
	}
	trace *Trace
	// received is set by each message that arrives, and broken once none can.
	received, broken atomic.Bool
	// lastWrite is done when the latest message has been written.
	lastWrite atomic.Pointer[sync.WaitGroup]
}

// Read returns the next message.
func (q *queuedSocket) Read() ([]byte, error) {
	message, err := q.socket.Read()
	q.broken.Store(err != nil)
	q.received.Store(true)
	q.trace.message(message, false)
	return message, err
}

// Send writes a message once the one before it has been written.
func (q *queuedSocket) Send(message []byte) error {
	if q.broken.Load() {
		return io.ErrClosedPipe
	}
	q.trace.message(message, true)
	write := &sync.WaitGroup{}
	write.Add(1)
	previous := q.lastWrite.Swap(write)
	go func() {
		defer write.Done()
		if previous != nil {
			previous.Wait()
		}
		_ = q.socket.Send(message) // if this fails, so does reading, which ends the calls that wait
	}()
	return nil
}
