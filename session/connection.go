package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"dowser/session/page"
)

// connection is the line to one run of a browser.
type connection struct {
	client *cdp.Client
	line   *line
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

// connect launches the browser or dials it, and starts to apply its events.
func (s *Session) connect(ctx context.Context) error {
	c := &connection{barrier: make(chan struct{}), lost: make(chan struct{})}
	if s.attached() {
		ws, err := dial(ctx, s.opts.Attach)
		if err != nil {
			return err
		}
		c.line = &line{socket: ws}
	} else {
		p, err := launch(s.Options(), cmp.Or(s.opts.Profile, s.scratch.profile()), s.scratch.path)
		if err != nil {
			return err
		}
		c.line, c.process = &line{socket: p}, p
	}
	c.client = cdp.New().Logger(utils.LoggerQuiet).Start(c.line)
	var closed bool
	s.update(func() { s.conn, closed = c, s.closed })
	go s.applyEvents(c)
	if closed {
		return errors.Join(errors.New("the session is closed"), c.close(false))
	}
	return nil
}

func (s *Session) applyEvents(c *connection) {
	for {
		select {
		case <-c.barrier:
		case event, ok := <-c.client.Event():
			if !ok {
				s.update(func() { close(c.lost) })
				s.signalChange()
				return
			}
			c.contain(func() {
				if !s.admit(event) {
					return
				}
				if apply := s.handlerOf(event); apply != nil {
					s.update(apply)
				}
				if s.attached() && event.Method == "Target.attachedToTarget" {
					c.spawn(decode(event, s.learnFirstLoad))
				}
			})
		}
	}
}

// contain runs work that no caller waits on. A panic there would end the process
// with the terminal raw and the profile left, so it ends the connection instead.
func (c *connection) contain(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.bug.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			_ = c.line.Close() // the bug is the error
		}
	}()
	work()
}

func (c *connection) spawn(work func()) { go c.contain(work) }

// catchUp returns once every event that came before the last answer has been applied.
func (c *connection) catchUp() {
	select {
	case c.barrier <- struct{}{}:
	case <-c.lost:
	}
}

func (c *connection) isLost() bool {
	select {
	case <-c.lost:
		return true
	default:
		return false
	}
}

// call sends a request and decodes its answer into out, which may be nil.
func (c *connection) call(ctx context.Context, id proto.TargetSessionID, request proto.Request, out any) error {
	answer, err := c.send(ctx, id, request)
	var refusal *cdp.Error
	switch {
	case err != nil && ctx.Err() == nil && !errors.As(err, &refusal):
		select { // the line has broken: let the state say so before anyone looks
		case <-c.lost:
		case <-time.After(time.Second):
		}
		return c.lostError()
	case err != nil || out == nil:
		return err
	}
	return json.Unmarshal(answer, out)
}

// post sends a request and does not wait for its answer. Requests keep their order.
func (c *connection) post(id proto.TargetSessionID, request proto.Request) {
	// rod sends before it looks at the context, and then drops the answer.
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, _ = c.send(ctx, id, request) // a broken line shows in the next call
}

// send never lets an attached browser hold a new tab, frame or worker for dowser:
// while dowser is stopped, as by ctrl+z, that would freeze the browser's owner too.
func (c *connection) send(ctx context.Context, id proto.TargetSessionID, request proto.Request) ([]byte, error) {
	if attach, ok := request.(proto.TargetSetAutoAttach); ok && c.process == nil {
		attach.WaitForDebuggerOnStart = false
		request = attach
	}
	return c.client.Call(ctx, string(id), request.ProtoReq(), request)
}

// obstacle says why the browser cannot answer, if that is known.
func (c *connection) obstacle() error {
	switch {
	case c.isLost():
		return c.lostError()
	case c.silent.Load():
		return c.silentError()
	}
	return nil
}

func (c *connection) lostError() *page.Error {
	if bug := c.bug.Load(); bug != nil {
		return page.Errorf(page.Crashed, "a bug in dowser has cut the browser off; `reload` goes on at the same address\n%s", page.DefuseLines(*bug))
	}
	if c.process == nil {
		return page.Errorf(page.Crashed, "the attached browser has gone").Advise("%s connects to it again", page.Step("reload"))
	}
	return page.Errorf(page.Crashed, "the browser has ended").Advise("%s launches it again at the same address", page.Step("reload"))
}

// close ends the connection. A profile that will be used again needs a clean exit, to keep its cookies.
func (c *connection) close(cleanly bool) error {
	if cleanly && c.process != nil && !c.silent.Load() {
		c.post("", proto.BrowserClose{})
		c.process.await(5 * time.Second)
	}
	wasLost := c.isLost()
	err := c.line.Close()
	<-c.lost
	if wasLost {
		return nil
	}
	return err
}

// command is a request that is newer than rod's protocol tables, or needs a field that they omit when zero.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }
