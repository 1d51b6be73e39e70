package session

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/inpage"
	"dowser/session/page"
)

// world is dowser's isolated JavaScript world in one document. It owns its place among the frames.
type world struct {
	renderer *renderer
	frame    proto.PageFrameID
	context  proto.RuntimeExecutionContextID
	// unique names the context; its plain id is reused by the next renderer process.
	unique string
	// doc is the Ref.Doc of its nodes.
	doc int32

	// parent is the world of the document around this one, and owner the node
	// there that holds it. Both are set once, under the session's lock, before
	// the world is handed to anyone who follows them.
	parent *world
	owner  int32
	// children are the frames that this document's frame elements hold. The session's lock guards it.
	children map[int32]proto.PageFrameID
}

func (rd *renderer) onContextCreated(e *proto.RuntimeExecutionContextCreated) {
	s, frame := rd.tab.s, proto.PageFrameID(e.Context.AuxData["frameId"].Str())
	rd.console.expectRepeats()
	// The browser announces known contexts again when a console is unmuted.
	if known := s.renderers.worlds[frame]; e.Context.Name != worldName || (known != nil && known.unique == e.Context.UniqueID) {
		return
	}
	s.renderers.lastDoc++
	w := &world{
		renderer: rd,
		frame:    frame,
		context:  e.Context.ID,
		unique:   e.Context.UniqueID,
		doc:      s.renderers.lastDoc,
		children: map[int32]proto.PageFrameID{},
	}
	s.renderers.worlds[w.frame] = w
	rd.tab.Mouse.onNewDocument(w)
	s.changes.signal()
}

func (rd *renderer) onContextDestroyed(e *proto.RuntimeExecutionContextDestroyed) {
	rd.tab.s.renderers.dropWorlds(func(w *world) bool { return w.unique == e.ExecutionContextUniqueID })
}

func (rd *renderer) onContextsCleared(*struct{}) {
	rd.tab.s.renderers.dropWorlds(func(w *world) bool { return w.renderer == rd })
}

func (set *rendererSet) dropWorlds(gone func(*world) bool) {
	maps.DeleteFunc(set.worlds, func(_ proto.PageFrameID, w *world) bool { return gone(w) })
}

// invocation is a call of one of the in-page functions. Values cross as
// arguments, never as source text.
func (w *world) invocation[T any](call inpage.Call[T]) command {
	function, args := call.Invocation()
	return command{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": "args => dowser." + function + "(...args)",
		"arguments":           []map[string]any{{"value": args}},
		"uniqueContextId":     w.unique,
		"awaitPromise":        true,
		"returnByValue":       true,
	}}
}

type evaluation struct {
	Result struct {
		Value    any
		ObjectID proto.RuntimeRemoteObjectID
	}
	ExceptionDetails *proto.RuntimeExceptionDetails
}

// ask runs an in-page function, and returns its answer.
func (w *world) ask[T any](ctx context.Context, call inpage.Call[T]) (T, error) {
	return w.askWithin(ctx, w.renderer.tab.s.opts.answerTimeout(), call)
}

func (w *world) askWithin[T any](ctx context.Context, timeout time.Duration, call inpage.Call[T]) (T, error) {
	var value T
	var answer evaluation
	answer.Result.Value = &value
	err := w.evaluate(ctx, timeout, w.invocation(call), &answer)
	return value, err
}

// run is ask for a function that has no answer.
func (w *world) run(ctx context.Context, command inpage.Command) error {
	_, err := w.ask(ctx, command)
	return err
}

// send starts an in-page function, and does not wait for it.
func (w *world) send(command inpage.Command) { w.renderer.post(w.invocation(command)) }

func (w *world) evaluate(ctx context.Context, timeout time.Duration, request proto.Request, answer *evaluation) error {
	err := w.renderer.callWithin(ctx, timeout, request, answer)
	if chrome.IsRefusal(err) {
		return errGone // every way of saying so is a plain protocol error
	}
	if details := answer.ExceptionDetails; err == nil && details != nil {
		text := details.Text
		if details.Exception != nil {
			text = details.Exception.Description
		}
		return page.Errorf(page.BrowserError, "dowser's script failed in the page: %s", page.Clean(text))
	}
	return err
}

// withObject lends use the handle by which CDP knows a node.
func (w *world) withObject(ctx context.Context, node int32, use func(proto.RuntimeRemoteObjectID) error) error {
	request := w.invocation(inpage.Node(node))
	request.params["returnByValue"] = false
	var answer evaluation
	if err := w.evaluate(ctx, w.renderer.tab.s.opts.answerTimeout(), request, &answer); err != nil {
		return err
	}
	if answer.Result.ObjectID == "" {
		return errGone
	}
	defer w.renderer.post(proto.RuntimeReleaseObject{ObjectID: answer.Result.ObjectID})
	return use(answer.Result.ObjectID)
}

// command is a request that is newer than rod's protocol tables, or needs a field that they omit when zero.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }
