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

// target is a tab's top frame, a frame that runs in a process of its own, or a worker.
type target struct {
	conn  *connection
	id    proto.TargetSessionID
	frame proto.PageFrameID
	tab   *Tab
	// parent is the target that a frame's was attached through.
	parent *target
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

func (s *Session) onAttached(parent *target, e *proto.TargetAttachedToTarget) {
	info := e.TargetInfo
	tg := &target{conn: s.conn, id: e.SessionID, frame: proto.PageFrameID(info.TargetID)}
	switch {
	case info.Type == "iframe" && parent != nil:
		tg.tab, tg.parent = parent.tab, parent
	case info.Type == "page" && info.URL == storagePageURL:
		tg.tab = &Tab{s: s, tabState: tabState{target: tg}} // dowser's own, and never shown
		s.targets[tg.id] = tg
		tg.post(proto.RuntimeRunIfWaitingForDebugger{})
		return
	case info.Type == "page" && info.Subtype == "" && !strings.HasPrefix(info.URL, "devtools:"):
		s.addTab(tg, info)
	case isPageWorker(info):
		s.addWorker(tg, parent, info)
		return
	default:
		tg.conn.spawn(func() { s.release(tg, parent) })
		return
	}
	s.targets[tg.id] = tg
	for _, request := range s.setUpRequests(info.Type == "page") {
		tg.post(request)
	}
	tg.conn.spawn(func() {
		// Answered after all that was posted; a refusal means that the target has gone, which events report.
		_ = tg.order(context.Background(), proto.RuntimeRunIfWaitingForDebugger{}, nil)
		s.update(func() { tg.setUp = true })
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
func (s *Session) release(tg, parent *target) {
	_ = s.callOn(context.Background(), tg.conn, tg.id, proto.RuntimeRunIfWaitingForDebugger{}, nil) // it may have gone
	var through proto.TargetSessionID
	if parent != nil {
		through = parent.id
	}
	tg.conn.post(through, proto.TargetDetachFromTarget{SessionID: tg.id})
}

func (s *Session) addTab(tg *target, info *proto.TargetTargetInfo) {
	t := s.current
	if t != nil && t.target.conn != tg.conn {
		// The browser was launched again: the current tab keeps its number.
		t.tabState = tabState{target: tg}
	} else {
		s.lastTab++
		t = &Tab{s: s, number: s.lastTab, tabState: tabState{target: tg}}
		s.tabs = append(s.tabs, t)
	}
	tg.tab = t
	t.url, t.title = info.URL, page.Clean(info.Title)
	if t.url == "" {
		t.url = blankURL
	}
	t.opener = s.tabOfTarget(info.OpenerID)
	t.sharesProcess = info.CanAccessOpener
	if st := s.step; st != nil && (t.opener == st.tab || st.windowURL != "") && st.opened == nil {
		st.opened = t
	}
	if t.opener != nil {
		s.record(t.opener, page.Event{Kind: page.EventTab, Text: "opened " + t.name()})
	}
	s.signalChange()
}

// targetOfFrame returns the target that a frame is the root of, if any. It needs the lock.
func (s *Session) targetOfFrame(frame proto.PageFrameID) *target {
	for _, tg := range s.targets {
		if tg.frame == frame && tg.worker == nil {
			return tg
		}
	}
	return nil
}

func (s *Session) tabOfTarget(id proto.TargetTargetID) *Tab {
	for _, t := range s.tabs {
		if t.target.frame == proto.PageFrameID(id) {
			return t
		}
	}
	return nil
}

func (tg *target) isWithin(outer *target) bool {
	return tg == outer || (tg.parent != nil && tg.parent.isWithin(outer))
}

func (s *Session) onDetached(e *proto.TargetDetachedFromTarget) {
	tg := s.targets[e.SessionID]
	if tg == nil {
		return
	}
	t := tg.tab
	for id, other := range s.targets {
		if other.isWithin(tg) { // the targets inside it go without a word
			other.gone = true
			delete(s.targets, id)
			s.dropWorlds(func(w *world) bool { return w.target == other })
			s.dropRequests(func(r *request) bool { return r.target == other })
		}
	}
	if tg == t.target && t.number > 0 {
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
