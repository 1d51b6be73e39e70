package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// storagePageURL marks the tab in which dowser reads and writes storage.
const storagePageURL = "about:blank#dowser-storage"

// storageTab is a tab of dowser's own. Storage can only be reached from a page of its origin, so
// the tab goes there, and its requests are answered with an empty page: nothing reaches the network.
type storageTab struct{ *renderer }

// inOrigins calls use in each origin in turn, but for those that the browser will not go to at all.
func (st *storage) inOrigins(ctx context.Context, origins []string, use func(i int, tab storageTab) error) error {
	if len(origins) == 0 {
		return nil
	}
	s := st.s
	rd, err := s.openTab(ctx, map[string]any{"url": storagePageURL, "background": true})
	if err != nil {
		return err
	}
	defer rd.conn.Post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(rd.frame)})
	rd.post(proto.NetworkSetBypassServiceWorker{Bypass: true})
	rd.post(proto.PageEnable{})
	// A tab that is navigated while another tool still holds it at its start can crash.
	if err := cmp.Or(rd.tab.awaitSetUp(ctx), rd.askBrowser(ctx, proto.FetchEnable{}, nil)); err != nil {
		return err
	}
	for i, origin := range origins {
		var result proto.PageNavigateResult
		if err := rd.askBrowser(ctx, proto.PageNavigate{URL: origin + "/"}, &result); err != nil {
			return err
		}
		if result.ErrorText != "" {
			continue
		}
		if _, err := s.waitFor(ctx, "an origin's empty page", s.opts.LoadTimeout, func() bool { return !rd.tab.load.navigating || rd.obstacle() != nil }); err != nil {
			return err
		}
		if err := use(i, storageTab{rd}); err != nil {
			return fmt.Errorf("cannot use the storage of %s: %w", origin, err)
		}
	}
	return nil
}

// ask calls a function of inpage.Storage. Values cross as JSON text: CDP limits their depth, and alters broken text.
func (t storageTab) ask[T any](ctx context.Context, call inpage.Call[T]) (value T, err error) {
	const run = `async (source, name, args) => {
  const module = await import(URL.createObjectURL(new Blob([source], {type: 'text/javascript'})));
  return JSON.stringify(await module[name](...JSON.parse(args))) }`
	function, args := call.Invocation()
	text, err := json.Marshal(args)
	var global, answer evaluation
	timeout := t.tab.s.opts.browserTimeout()
	if err = cmp.Or(err, t.callWithin(ctx, timeout, proto.RuntimeEvaluate{Expression: "globalThis"}, &global)); err != nil {
		return value, err
	}
	err = t.callWithin(ctx, timeout, command{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": run, "objectId": global.Result.ObjectID, "awaitPromise": true,
		"arguments": []map[string]string{{"value": inpage.Storage}, {"value": function}, {"value": string(text)}},
	}}, &answer)
	if result, ok := answer.Result.Value.(string); ok {
		err = json.Unmarshal([]byte(result), &value)
	} else if answer.ExceptionDetails != nil {
		err = errors.New(page.Clean(describeValue(answer.ExceptionDetails.Exception)))
	}
	return value, err
}

// write adds what a state has for the tab's origin to its storage.
func (t storageTab) write(ctx context.Context, stored storedOrigin) error {
	if _, err := t.ask(ctx, inpage.WriteItems(stored.LocalStorage)); err != nil {
		return err
	}
	for i, database := range stored.IndexedDB {
		if _, err := t.ask(ctx, inpage.WriteDatabase(database)); err != nil {
			return fmt.Errorf("IndexedDB database %d: %w", i+1, err)
		}
	}
	return nil
}

// read puts the storage of the tab's origin in stored, and names what a state cannot hold.
func (t storageTab) read(ctx context.Context, stored *storedOrigin) (omitted []string, err error) {
	found, err := t.ask(ctx, inpage.ReadOrigin())
	if err != nil {
		return nil, err
	}
	stored.LocalStorage = found.LocalStorage
	for _, name := range found.Databases {
		read, err := t.ask(ctx, inpage.ReadDatabase(name))
		if err != nil {
			return nil, err
		}
		place := fmt.Sprintf("the IndexedDB database %q of %s", page.Clean(name), stored.Origin)
		for _, kind := range read.Lost {
			omitted = append(omitted, "each "+page.Clean(kind)+" in "+place)
		}
		if read.Database == nil {
			omitted = append(omitted, place+", which is over 48 MB")
		} else {
			stored.IndexedDB = append(stored.IndexedDB, read.Database)
		}
	}
	return omitted, nil
}

func emptyPage(request proto.FetchRequestID) proto.Request {
	return proto.FetchFulfillRequest{RequestID: request, ResponseCode: http.StatusOK, Body: []byte("<!doctype html>")}
}
