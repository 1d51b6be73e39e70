package session

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// An attached browser may have several browser contexts, each with cookies
// and storage of its own: Playwright makes one for every test. dowser works in the current tab's.

// callInContext sends the browser a request that takes a browser context, with the current tab's.
func (s *Session) callInContext(ctx context.Context, request command, out any) error {
	id, err := s.currentContext(ctx)
	if err != nil {
		return err
	}
	if id != "" {
		request.params["browserContextId"] = id
	}
	err = s.callBrowser(ctx, request, out)
	if chrome.IsRefusal(err) && strings.Contains(err.Error(), string(id)) && id != "" {
		return page.Errorf(page.BrowserError, "the browser keeps dowser from this tab's cookies and storage, as it does in a private window").
			Advise("%s switches to another", page.Step("tab N"))
	}
	return err
}

// currentContext returns the browser context of the current tab, or "" for the default one.
func (s *Session) currentContext(ctx context.Context) (proto.BrowserBrowserContextID, error) {
	if !s.attached() || s.locked(func() bool {
		return s.tabs.current == nil || s.tabs.current.closed || s.tabs.current.renderer.conn != s.conn
	}) {
		return "", nil
	}
	var tab proto.TargetGetTargetInfoResult
	if err := s.Current().top().askBrowser(ctx, proto.TargetGetTargetInfo{}, &tab); err != nil {
		return "", err
	}
	var contexts struct {
		BrowserContextIDs       []proto.BrowserBrowserContextID
		DefaultBrowserContextID proto.BrowserBrowserContextID
	}
	if err := s.callBrowser(ctx, proto.TargetGetBrowserContexts{}, &contexts); err != nil {
		return "", err
	}
	// An older browser does not name its default context, and refuses the name.
	id := tab.TargetInfo.BrowserContextID
	if id == contexts.DefaultBrowserContextID || (contexts.DefaultBrowserContextID == "" && !slices.Contains(contexts.BrowserContextIDs, id)) {
		return "", nil
	}
	return id, nil
}

// detectMissedLoad finds out where a new tab has got to. Nothing held it, so it may have loaded before dowser listened.
func (rd *renderer) detectMissedLoad() {
	s := rd.tab.s
	unseen := func() bool { return rd.tab.url == blankURL && rd.tab.load.count == 0 }
	if !s.locked(unseen) {
		return
	}
	const parsed = `document.readyState === 'loading' && new Promise(done => addEventListener('DOMContentLoaded', () => done()))`
	ctx := context.Background()
	var frames proto.PageGetFrameTreeResult
	_ = rd.askBrowser(ctx, proto.RuntimeEvaluate{Expression: parsed, AwaitPromise: true}, nil) // a later load is told of by events
	if rd.askBrowser(ctx, proto.PageGetFrameTree{}, &frames) != nil {
		return
	}
	rd.conn.CatchUp()
	s.update(func() {
		t, frame := rd.tab, frames.FrameTree.Frame
		if address := cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment); unseen() && strings.IndexByte(address, ':') > 0 && address != blankURL {
			t.url, t.load.navigating, t.load.ended = address, false, true
			s.changes.signal()
		}
	})
}

// earlierAddresses returns what the open tabs and their frames show, and where the tabs have been, also before dowser came.
func (st *storage) earlierAddresses(ctx context.Context) ([]string, error) {
	renderers := st.s.locked(func() []*renderer {
		return slices.DeleteFunc(slices.Collect(maps.Values(st.s.renderers.byID)), func(rd *renderer) bool { return rd.worker != nil })
	})
	found := make([][]string, len(renderers))
	parallel.Each(renderers, func(i int, rd *renderer) {
		// A frame has no history, and a blocked page tells of no frames: each gives what it can.
		var history proto.PageGetNavigationHistoryResult
		_ = rd.askBrowser(ctx, proto.PageGetNavigationHistory{}, &history)
		for _, entry := range history.Entries {
			found[i] = append(found[i], entry.URL)
		}
		var frames proto.PageGetFrameTreeResult
		if rd.call(ctx, proto.PageGetFrameTree{}, &frames) == nil {
			found[i] = append(found[i], frameOrigins(frames.FrameTree)...)
		}
	})
	if ctx.Err() != nil {
		return nil, cancelled(ctx)
	}
	return slices.Concat(found...), nil
}

func frameOrigins(tree *proto.PageFrameTree) []string {
	origins := []string{tree.Frame.SecurityOrigin}
	for _, child := range tree.ChildFrames {
		origins = append(origins, frameOrigins(child)...)
	}
	return origins
}
