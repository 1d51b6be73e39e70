package session

import (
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
type storageTab struct {
	*renderer
	// module is inpage.Storage, as loaded in the present document.
	module proto.RuntimeRemoteObjectID
}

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
	if err := rd.askBrowser(ctx, proto.FetchEnable{}, nil); err != nil {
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
		tab := storageTab{renderer: rd}
		if err = tab.loadModule(ctx); err == nil {
			err = use(i, tab)
		}
		if err != nil {
			return fmt.Errorf("cannot use the storage of %s: %w", origin, err)
		}
	}
	return nil
}

func (t *storageTab) loadModule(ctx context.Context) error {
	const load = "source => import(URL.createObjectURL(new Blob([source], {type: 'text/javascript'})))"
	var global evaluation
	if err := t.askBrowser(ctx, proto.RuntimeEvaluate{Expression: "globalThis"}, &global); err != nil {
		return err
	}
	module, err := t.callOn(ctx, global.Result.ObjectID, load, inpage.Storage)
	t.module = module.Result.ObjectID
	return err
}

// run calls one of the module's functions. Values cross as JSON text: CDP limits their depth, and alters broken text.
func (t *storageTab) run(ctx context.Context, out any, function string, argument any) error {
	const call = "async function (name, json) { return JSON.stringify(await this[name](JSON.parse(json))) }"
	text, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	answer, err := t.callOn(ctx, t.module, call, function, string(text))
	if result, ok := answer.Result.Value.(string); ok && err == nil {
		return json.Unmarshal([]byte(result), out)
	}
	return err
}

func (t *storageTab) callOn(ctx context.Context, this proto.RuntimeRemoteObjectID, function string, args ...string) (answer evaluation, err error) {
	var arguments []map[string]any
	for _, arg := range args {
		arguments = append(arguments, map[string]any{"value": arg})
	}
	err = t.askBrowser(ctx, command{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": function, "objectId": this, "arguments": arguments, "awaitPromise": true,
	}}, &answer)
	if err == nil && answer.ExceptionDetails != nil {
		err = errors.New(page.Clean(describeValue(answer.ExceptionDetails.Exception)))
	}
	return answer, err
}

// write adds what a state has for the tab's origin to its storage.
func (t *storageTab) write(ctx context.Context, stored storedOrigin) error {
	if err := t.run(ctx, nil, "writeItems", stored.LocalStorage); err != nil {
		return err
	}
	for i, database := range stored.IndexedDB {
		if err := t.run(ctx, nil, "writeDatabase", database); err != nil {
			return fmt.Errorf("IndexedDB database %d: %w", i+1, err)
		}
	}
	return nil
}

// read puts the storage of the tab's origin in stored, and names what a state cannot hold.
func (t *storageTab) read(ctx context.Context, stored *storedOrigin) (omitted []string, err error) {
	var found struct {
		LocalStorage []storedItem
		Databases    []string
	}
	if err := t.run(ctx, &found, "readOrigin", nil); err != nil {
		return nil, err
	}
	stored.LocalStorage = found.LocalStorage
	for _, name := range found.Databases {
		var read struct {
			Database json.RawMessage
			Lost     []string
		}
		if err := t.run(ctx, &read, "readDatabase", name); err != nil {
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
