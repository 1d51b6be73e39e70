package session

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/inpage"
)

const (
	worldName   = "dowser"
	bindingName = "dowserNotify"
	blankURL    = "about:blank"
)

// renderer is what CDP calls a target: a tab's top frame, a frame that runs in a process of its own, or a worker.
type renderer struct {
	conn  *chrome.Conn
	id    proto.TargetSessionID
	frame proto.PageFrameID
	tab   *Tab
	// parent is the renderer that this one was attached through.
	parent *renderer
	// worker is nil for a frame.
	worker *worker

	// The session's lock guards these.
	setUp, gone, crashed, stuck bool
	console                     console
}

// rendererSet owns the attached renderers and their documents' worlds. The session's lock guards it.
type rendererSet struct {
	s                          *Session
	isolatedScript, mainScript string

	byID    map[proto.TargetSessionID]*renderer
	worlds  map[proto.PageFrameID]*world
	lastDoc int32
}

func newRendererSet(s *Session) rendererSet {
	channel := rand.Text()
	return rendererSet{
		s: s, isolatedScript: inpage.Isolated(channel), mainScript: inpage.Main(channel),
		byID: map[proto.TargetSessionID]*renderer{}, worlds: map[proto.PageFrameID]*world{},
	}
}

// autoAttach holds each new renderer until it is set up, so that no dialog or early script is missed.
func autoAttach() proto.Request {
	return proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}
}

// attachChildren is autoAttach for the frames and workers inside a renderer. A service worker is the browser's child too.
func attachChildren() proto.Request {
	return proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: proto.TargetTargetFilter{{Type: serviceWorker, Exclude: true}, {}},
	}
}

func (set *rendererSet) onAttached(parent *renderer, e *proto.TargetAttachedToTarget) {
	s, info := set.s, e.TargetInfo
	rd := &renderer{conn: s.conn, id: e.SessionID, frame: proto.PageFrameID(info.TargetID)}
	rd.console.renderer = rd
	switch {
	case info.Type == "iframe" && parent != nil:
		rd.tab, rd.parent = parent.tab, parent
	case info.Type == "page" && info.URL == storagePageURL:
		rd.tab = newTab(s, 0, rd) // dowser's own, and never shown
		set.byID[rd.id] = rd
		rd.conn.Go(rd.resume)
		return
	case info.Type == "page" && info.Subtype == "" && !strings.HasPrefix(info.URL, "devtools:"):
		s.tabs.add(rd, info)
	case isPageWorker(info):
		set.addWorker(rd, parent, info)
		return
	default:
		rd.conn.Go(func() { set.resumeAndDetach(rd, parent) })
		return
	}
	set.byID[rd.id] = rd
	for _, request := range set.setUpRequests(info.Type == "page") {
		rd.post(request)
	}
	rd.conn.Go(rd.resume)
	if s.attached() && info.Type == "page" {
		rd.conn.Go(rd.detectMissedLoad)
	}
}

// resume lets a new renderer run. The answer comes after those to all that was posted.
func (rd *renderer) resume() {
	_ = rd.askBrowser(context.Background(), proto.RuntimeRunIfWaitingForDebugger{}, nil) // if it has gone, events say so
	rd.tab.s.update(func() { rd.setUp = true })
}

func (set *rendererSet) setUpRequests(top bool) []proto.Request {
	requests := []proto.Request{
		proto.PageEnable{},
		proto.RuntimeEnable{},
		proto.LogEnable{},
		followRequests(),
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: set.isolatedScript, WorldName: worldName, RunImmediately: true},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: set.mainScript, IncludeCommandLineAPI: true, RunImmediately: true},
		attachChildren(),
	}
	if top {
		// A background tab gets no frames, and one pointer move there takes five seconds.
		requests = append(requests, proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	}
	if set.s.attached() {
		return requests // the viewport, file choosers, logins and prompts are its owner's
	}
	if top {
		requests = append(requests, set.s.viewport.request())
	}
	return append(requests, proto.PageSetInterceptFileChooserDialog{Enabled: true}, interceptLogins(),
		proto.PageAddScriptToEvaluateOnNewDocument{Source: inpage.DeclinePrompts(ownSchemes()), WorldName: worldName, RunImmediately: true})
}

// resumeAndDetach lets a renderer run that is of no interest. Detaching before the answer would leave it held for good.
func (set *rendererSet) resumeAndDetach(rd, parent *renderer) {
	_ = set.s.callOn(context.Background(), rd.conn, rd.id, proto.RuntimeRunIfWaitingForDebugger{}, nil) // it may have gone
	var through proto.TargetSessionID
	if parent != nil {
		through = parent.id
	}
	rd.conn.Post(through, proto.TargetDetachFromTarget{SessionID: rd.id})
}

// ofFrame returns the renderer that a frame is the root of, if any. It needs the lock.
func (set *rendererSet) ofFrame(frame proto.PageFrameID) *renderer {
	for _, rd := range set.byID {
		if rd.frame == frame && rd.worker == nil {
			return rd
		}
	}
	return nil
}

func (rd *renderer) isWithin(outer *renderer) bool {
	return rd == outer || (rd.parent != nil && rd.parent.isWithin(outer))
}

func (set *rendererSet) onDetached(_ *renderer, e *proto.TargetDetachedFromTarget) {
	s, rd := set.s, set.byID[e.SessionID]
	if rd == nil {
		return
	}
	t := rd.tab
	for id, other := range set.byID {
		if other.isWithin(rd) { // no event reports those inside it
			other.gone = true
			delete(set.byID, id)
			set.dropWorlds(func(w *world) bool { return w.renderer == other })
			s.network.drop(func(r *request) bool { return r.renderer == other })
		}
	}
	if rd == t.renderer && t.number > 0 {
		s.tabs.remove(t)
	}
	s.changes.signal()
}

func (rd *renderer) onCrashed(*struct{}) {
	rd.crashed, rd.stuck = true, false
	if t := rd.tab; rd == t.renderer {
		t.dialogs.open, t.load.parsing = nil, false
	}
	rd.onContextsCleared(nil)
	rd.tab.s.network.drop(func(r *request) bool { return r.renderer == rd && rd.worker != nil })
	rd.tab.s.changes.signal()
}
