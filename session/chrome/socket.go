package chrome

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
)

// socket is a launched browser's pipe, or an attached one's WebSocket.
type socket interface {
	cdp.WebSocketable
	io.Closer
}

// queuedSocket is a socket on which sending never waits: a browser that has
// stopped reading would hold the sender, who may hold the session's lock.
type queuedSocket struct {
	socket
	trace *Trace
	// received is set by each message that arrives.
	received atomic.Bool

	mu      sync.Mutex // guards the rest
	queue   [][]byte
	writing bool
	broken  error
}

// Read returns the next message.
func (q *queuedSocket) Read() ([]byte, error) {
	message, err := q.socket.Read()
	if err != nil {
		q.fail(err)
	}
	q.received.Store(true)
	q.trace.message(message, false)
	return message, err
}

// Send queues a message. Messages keep their order.
func (q *queuedSocket) Send(message []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.broken != nil {
		return q.broken
	}
	q.trace.message(message, true)
	if q.queue = append(q.queue, message); !q.writing {
		q.writing = true
		go q.write()
	}
	return nil
}

func (q *queuedSocket) write() {
	for {
		q.mu.Lock()
		messages := q.queue
		q.queue, q.writing = nil, len(messages) > 0
		q.mu.Unlock()
		if len(messages) == 0 {
			return
		}
		for _, message := range messages {
			if err := q.socket.Send(message); err != nil {
				q.fail(err) // reading fails too, which ends the calls that wait
			}
		}
	}
}

func (q *queuedSocket) fail(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.broken = err
}
