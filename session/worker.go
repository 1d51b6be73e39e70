package session

import (
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
)

const serviceWorker = "service_worker"

// workerDelay is how long a worker is given to go on, once it has started or has had a response.
const workerDelay = 50 * time.Millisecond

// worker is what is known of a renderer that is a worker.
type worker struct {
	kind   string
	origin string
	// action is the one that started it, if any.
	action *action
}

func isPageWorker(info *proto.TargetTargetInfo) bool {
	return strings.HasSuffix(string(info.Type), "worker") && !strings.HasPrefix(info.URL, "chrome")
}

// addWorker follows a worker's requests and messages. A dedicated one has a parent, whose tab it belongs to.
func (set *rendererSet) addWorker(rd, parent *renderer, info *proto.TargetTargetInfo) {
	s := set.s
	rd.worker = &worker{kind: string(info.Type), origin: webOrigin(strings.TrimPrefix(info.URL, "blob:"))}
	set.byID[rd.id] = rd
	if rd.parent = parent; parent != nil {
		rd.tab = parent.tab
		rd.post(attachChildren())
	} else {
		rd.tab = newTab(s, 0, rd) // until there is a tab to serve
		if !s.attached() {
			rd.post(interceptLogins()) // a dedicated worker's requests go through its page's
		}
	}
	if act := s.action; act != nil && rd.worker.kind != serviceWorker && (parent == nil || parent.tab == act.tab) {
		rd.worker.action, act.expected[workerActivity] = act, time.Now().Add(workerDelay)
	}
	rd.post(proto.RuntimeEnable{})
	rd.post(followRequests())
	rd.post(proto.RuntimeRunIfWaitingForDebugger{})
}

// onRestarted lets a shared or service worker run that had stopped: the browser holds it at each start.
func (rd *renderer) onRestarted(*struct{}) {
	if rd.worker != nil {
		rd.crashed = false
		rd.post(proto.RuntimeRunIfWaitingForDebugger{})
	}
}

// chooseTab gives a shared or service worker to the tab that it most likely serves just now. It needs the lock.
func (rd *renderer) chooseTab() {
	s := rd.tab.s
	if rd.worker == nil || rd.parent != nil || s.tabs.current == nil {
		return
	}
	serves := func(t *Tab) bool { return webOrigin(t.url) == rd.worker.origin }
	rd.tab = s.tabs.current
	if at := slices.IndexFunc(s.tabs.open, serves); at >= 0 && !serves(s.tabs.current) {
		rd.tab = s.tabs.open[at]
	}
}

// worksFor reports whether a worker's requests are an action's doing: the action started it, or sent a worker a message.
// What a service worker asks for on a page's behalf is waited for as the page's request.
func (w *worker) worksFor(act *action) bool {
	return w.action == act || (act.askedWorker && w.kind != serviceWorker)
}

// extendWaitForWorker has an action that waited for a worker's request wait for what the worker does next, and for its answer.
func (r *request) extendWaitForWorker() {
	s := r.renderer.tab.s
	if r.action == nil || r.action != s.action || r.renderer.worker == nil {
		return
	}
	r.action.expected[workerActivity] = time.Now().Add(workerDelay)
	r.action.tab.broadcast(inpage.ExpectWorkers())
}

// markRelayed pairs a new request with one for the same address, of which one is a service worker's. Either may be told first.
func (n *network) markRelayed(r *request) {
	relays := func(r *request) bool { return r.renderer.worker != nil && r.renderer.worker.kind == serviceWorker }
	for _, other := range n.requests {
		if other.url == r.url && other.status == 0 && relays(other) != relays(r) {
			r.relayed, other.relayed = relays(r), relays(other)
		}
	}
}

// isAwaitedBy reports whether an action still waits for a request. A fetch whose body is not read never ends.
func (r *request) isAwaitedBy(act *action) bool {
	return r.action == act && (r.status == 0 || r.kind != proto.NetworkResourceTypeFetch)
}
