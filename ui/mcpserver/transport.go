package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// batchesRemoved is the version of MCP that took JSON-RPC's batches out. Versions are dates, and so sort as text.
const batchesRemoved = "2025-06-18"

// transport carries MCP as lines of JSON. The SDK's own ends the connection at
// the first line that it cannot use; JSON-RPC wants an error in answer, and no more.
type transport struct {
	in       io.ReadCloser
	out      io.WriteCloser
	incoming chan jsonrpc.Message
	// ended's cause says why nothing more comes in.
	ended context.Context
	end   context.CancelCauseFunc

	mu sync.Mutex // guards out, and what follows
	// unanswered has the reply that each running request's answer goes in.
	unanswered map[jsonrpc.ID]*reply
	initialize jsonrpc.ID
	version    string
}

// reply is the answer to one line.
type reply struct {
	batch   bool
	answers [][]byte
	missing int
}

func newTransport(in io.ReadCloser, out io.WriteCloser) *transport {
	t := &transport{in: in, out: out, incoming: make(chan jsonrpc.Message), unanswered: map[jsonrpc.ID]*reply{}}
	t.ended, t.end = context.WithCancelCause(context.Background())
	return t
}

// Connect starts to read.
func (t *transport) Connect(context.Context) (mcp.Connection, error) {
	go func() { t.end(t.readLines()) }()
	return t, nil
}

// Read returns the next well-formed message.
func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.incoming:
		return message, nil
	case <-t.ended.Done():
		return nil, context.Cause(t.ended)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write sends a message. The answers to a batch go together.
func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || t.unanswered[response.ID] == nil {
		return t.send(&reply{answers: [][]byte{data}})
	}
	var agreed struct{ ProtocolVersion string }
	if response.ID == t.initialize && t.version == "" && json.Unmarshal(response.Result, &agreed) == nil {
		t.version = agreed.ProtocolVersion
	}
	r := t.unanswered[response.ID]
	delete(t.unanswered, response.ID)
	r.answers, r.missing = append(r.answers, data), r.missing-1
	return t.send(r)
}

// Close closes both streams.
func (t *transport) Close() error {
	t.end(io.EOF)
	return errors.Join(t.in.Close(), t.out.Close())
}

// SessionID is empty: only HTTP has sessions.
func (*transport) SessionID() string { return "" }

// send writes a reply once it is whole. It needs the lock.
func (t *transport) send(r *reply) error {
	if r.missing > 0 || len(r.answers) == 0 {
		return nil
	}
	line := bytes.Join(r.answers, []byte(","))
	if r.batch {
		line = append(append([]byte("["), line...), ']')
	}
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *transport) readLines() error {
	in := bufio.NewReader(t.in)
	for {
		line, readErr := readLine(in, mcp.DefaultMaxLineLength)
		messages, err := t.accept(line)
		if err != nil {
			return err
		}
		for _, message := range messages {
			select {
			case t.incoming <- message:
			case <-t.ended.Done():
				return nil
			}
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine reads a whole line, but keeps little more than limit of it.
func readLine(in *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// accept returns a line's well-formed messages, and answers the others.
func (t *transport) accept(line []byte) ([]jsonrpc.Message, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &reply{}
	var items []json.RawMessage
	switch text := bytes.TrimSpace(line); {
	case len(line) > mcp.DefaultMaxLineLength:
		r.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is over the limit of 16 MB")
	case len(text) == 0:
	case !json.Valid(text):
		r.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send one whole message on each line")
	case text[0] != '[':
		items = append(items, text)
	case t.version >= batchesRemoved:
		r.refuse(nil, jsonrpc.CodeInvalidRequest, "MCP "+t.version+" has no batches; send one message on each line")
	default:
		if r.batch = json.Unmarshal(text, &items) == nil && len(items) > 0; !r.batch {
			r.refuse(nil, jsonrpc.CodeInvalidRequest, "the batch is empty")
		}
	}
	var messages []jsonrpc.Message
	for _, item := range items {
		if message := t.decode(item, r); message != nil {
			messages = append(messages, message)
		}
	}
	return messages, t.send(r)
}

// validID matches a string or an integer. MCP allows no null, and the SDK would round a longer number.
var validID = regexp.MustCompile(`^(".*"|-?\d{1,15}(\.0+)?)$`)

// decode books a message's answer in r. It refuses a malformed one there, and returns nil. It needs the lock.
func (t *transport) decode(item []byte, r *reply) jsonrpc.Message {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(item, &fields) // what is no object has no fields
	id := fields["id"]
	message, err := jsonrpc.DecodeMessage(item)
	if fields["method"] == nil && (fields["result"] != nil || fields["error"] != nil) {
		return message // even a malformed response gets no answer, or two peers could trade errors for ever
	}
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case id != nil && !validID.Match(id):
		r.refuse(nil, jsonrpc.CodeInvalidRequest, "the id must be a string, or an integer of at most 15 digits")
	case err != nil || !isRequest:
		r.refuse(id, jsonrpc.CodeInvalidRequest, `a request is an object with "jsonrpc": "2.0" and the name of a "method"`)
	case t.unanswered[request.ID] != nil:
		r.refuse(nil, jsonrpc.CodeInvalidRequest, "the id is that of a request which is still running")
	default:
		if request.IsCall() {
			t.unanswered[request.ID] = r
			r.missing++
		}
		if request.Method == "initialize" {
			t.initialize = request.ID
		}
		return request
	}
	return nil
}

// refuse adds an error. Without an id it has null, which the SDK's encoder would leave out.
func (r *reply) refuse(id json.RawMessage, code int64, message string) {
	answer, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}}) // id is valid JSON
	r.answers = append(r.answers, answer)
}
