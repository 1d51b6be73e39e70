package session

import (
	"context"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

const (
	worldName   = "dowser"
	bindingName = "dowserNotify"
	blankURL    = "about:blank"
)

// renderer is a tab's top frame, a frame that runs in a process of its own, or a worker.
type renderer struct {
	conn  *connection
	id    proto.TargetSessionID
	frame proto.PageFrameID
	tab   *Tab
	// parent is the target that a frame's was attached through.
	parent *renderer
	// worker is nil for a frame.
	worker *worker

	// The session's lock guards these.
	setUp, gone, crashed, stuck bool
}

// autoAttach holds each new target until it is set up, so that no dialog or early script is missed.
func autoAttach() proto.Request {
	return proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}
}

// attachChildren is autoAttach for the frames and workers inside a target. A service worker is the browser's child too.
func attachChildren() proto.Request {
	return proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: proto.TargetTargetFilter{{Type: serviceWorker, Exclude: true}, {}},
	}
}

func (s *Session) onAttached(parent *renderer, e *proto.TargetAttachedToTarget) {
	info := e.TargetInfo
	rd := &renderer{conn: s.conn, id: e.SessionID, frame: proto.PageFrameID(info.TargetID)}
	switch {
	case info.Type == "iframe" && parent != nil:
		rd.tab, rd.parent = parent.tab, parent
	case info.Type == "page" && info.URL == storagePageURL:
		rd.tab = newTab(s, 0, rd) // dowser's own, and never shown
		s.renderers[rd.id] = rd
		rd.post(proto.RuntimeRunIfWaitingForDebugger{})
		return
	case info.Type == "page" && info.Subtype == "" && !strings.HasPrefix(info.URL, "devtools:"):
		s.addTab(rd, info)
	case isPageWorker(info):
		s.addWorker(rd, parent, info)
		return
	default:
		rd.conn.spawn(func() { s.release(rd, parent) })
		return
	}
	s.renderers[rd.id] = rd
	for _, request := range s.setUpRequests(info.Type == "page") {
		rd.post(request)
	}
	rd.conn.spawn(func() {
		// Answered after all that was posted; a refusal means that the target has gone, which events report.
		_ = rd.order(context.Background(), proto.RuntimeRunIfWaitingForDebugger{}, nil)
		s.update(func() { rd.setUp = true })
	})
}

func (s *Session) setUpRequests(top bool) []proto.Request {
	requests := []proto.Request{
		proto.PageEnable{},
		proto.RuntimeEnable{},
		proto.LogEnable{},
		followRequests(),
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: s.isolatedScript, WorldName: worldName, RunImmediately: true},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: s.mainScript, IncludeCommandLineAPI: true, RunImmediately: true},
		attachChildren(),
	}
	if top {
		// A background tab gets no frames, and one pointer move there takes five seconds.
		requests = append(requests, proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	}
	if s.attached() {
		return requests // the viewport, file choosers, logins and prompts are its owner's
	}
	if top {
		requests = append(requests, s.viewportRequest())
	}
	return append(requests, proto.PageSetInterceptFileChooserDialog{Enabled: true}, interceptLogins(), declinePrompts())
}

// release lets a target run that is of no interest. Detaching before the answer would leave it held for good.
func (s *Session) release(rd, parent *renderer) {
	_ = s.callOn(context.Background(), rd.conn, rd.id, proto.RuntimeRunIfWaitingForDebugger{}, nil) // it may have gone
	var through proto.TargetSessionID
	if parent != nil {
		through = parent.id
	}
	rd.conn.post(through, proto.TargetDetachFromTarget{SessionID: rd.id})
}

func (s *Session) addTab(rd *renderer, info *proto.TargetTargetInfo) {
	t := s.current
	if t != nil && t.renderer.conn != rd.conn {
		// The browser was launched again: the current tab keeps its number.
		t.tabState = tabState{renderer: rd}
	} else {
		s.lastTab++
		t = newTab(s, s.lastTab, rd)
		s.tabs = append(s.tabs, t)
	}
	rd.tab = t
	t.url, t.title = info.URL, page.Clean(info.Title)
	if t.url == "" {
		t.url = blankURL
	}
	t.opener = s.tabOfRenderer(info.OpenerID)
	t.sharesProcess = info.CanAccessOpener
	if act := s.action; act != nil && (t.opener == act.tab || act.windowURL != "") && act.opened == nil {
		act.opened = t
	}
	if t.opener != nil {
		s.record(t.opener, page.Event{Kind: page.EventTab, Text: "opened " + t.name()})
	}
	s.signalChange()
}

// rendererOfFrame returns the target that a frame is the root of, if any. It needs the lock.
func (s *Session) rendererOfFrame(frame proto.PageFrameID) *renderer {
	for _, rd := range s.renderers {
		if rd.frame == frame && rd.worker == nil {
			return rd
		}
	}
	return nil
}

func (s *Session) tabOfRenderer(id proto.TargetTargetID) *Tab {
	for _, t := range s.tabs {
		if t.renderer.frame == proto.PageFrameID(id) {
			return t
		}
	}
	return nil
}

func (rd *renderer) isWithin(outer *renderer) bool {
	return rd == outer || (rd.parent != nil && rd.parent.isWithin(outer))
}

func (s *Session) onDetached(e *proto.TargetDetachedFromTarget) {
	rd := s.renderers[e.SessionID]
	if rd == nil {
		return
	}
	t := rd.tab
	for id, other := range s.renderers {
		if other.isWithin(rd) { // the targets inside it go without a word
			other.gone = true
			delete(s.renderers, id)
			s.dropWorlds(func(w *world) bool { return w.renderer == other })
			s.dropRequests(func(r *request) bool { return r.renderer == other })
		}
	}
	if rd == t.renderer && t.number > 0 {
		s.removeTab(t)
	}
	s.signalChange()
}

// removeTab hands the user on to the tab's opener, or to its neighbour, or to a new tab.
func (s *Session) removeTab(t *Tab) {
	t.closed = true
	at := slices.Index(s.tabs, t)
	s.tabs = slices.Delete(s.tabs, at, at+1)
	s.record(t, page.Event{Kind: page.EventTab, Text: "closed " + t.name()})
	switch {
	case s.current != t || s.closed:
	case t.opener != nil && !t.opener.closed:
		s.show(t.opener)
	case len(s.tabs) > 0:
		s.show(s.tabs[max(0, at-1)])
	case !s.attached():
		s.conn.spawn(func() { _, _ = s.NewTab(context.Background()) }) // if the browser has gone too, the next step says so
	}
}
