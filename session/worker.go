package session

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const serviceWorker = "service_worker"

// workerDelay is how long a worker is given to go on, once it has started or has had a response.
const workerDelay = 50 * time.Millisecond

// worker is what a target has that runs scripts for pages, and shows nothing.
type worker struct {
	kind   string
	origin string
	// step is the one that started it, if any.
	step *step
}

func isPageWorker(info *proto.TargetTargetInfo) bool {
	return strings.HasSuffix(string(info.Type), "worker") && !strings.HasPrefix(info.URL, "chrome")
}

// addWorker follows a worker's requests and messages. A dedicated one has a parent, whose tab it belongs to.
func (s *Session) addWorker(tg, parent *target, info *proto.TargetTargetInfo) {
	tg.worker = &worker{kind: string(info.Type), origin: originOf(info.URL)}
	s.targets[tg.id] = tg
	if tg.parent = parent; parent != nil {
		tg.tab = parent.tab
		tg.post(attachChildren())
	} else {
		tg.tab = &Tab{s: s, tabState: tabState{target: tg}} // until there is a tab to serve
		if !s.attached() {
			tg.post(interceptLogins()) // a dedicated worker's requests go through its page's
		}
	}
	if st := s.step; st != nil && tg.worker.kind != serviceWorker && (parent == nil || parent.tab == st.tab) {
		tg.worker.step, st.workerDue = st, time.Now().Add(workerDelay)
	}
	tg.post(proto.RuntimeEnable{})
	tg.post(followRequests())
	tg.post(proto.RuntimeRunIfWaitingForDebugger{})
}

// onRestarted lets a shared or service worker run that had stopped: the browser holds it at each start.
func (tg *target) onRestarted(*struct{}) {
	if tg.worker != nil {
		tg.crashed = false
		tg.post(proto.RuntimeRunIfWaitingForDebugger{})
	}
}

// chooseTab gives a shared or service worker to the tab that it most likely serves just now. It needs the lock.
func (tg *target) chooseTab() {
	s := tg.tab.s
	if tg.worker == nil || tg.parent != nil || s.current == nil {
		return
	}
	serves := func(t *Tab) bool { return originOf(t.url) == tg.worker.origin }
	tg.tab = s.current
	if at := slices.IndexFunc(s.tabs, serves); at >= 0 && !serves(s.current) {
		tg.tab = s.tabs[at]
	}
}

// worksFor reports whether a worker's requests are a step's doing: the step started it, or sent a worker a message.
// What a service worker asks for on a page's behalf is waited for as the page's request.
func (w *worker) worksFor(st *step) bool {
	return w.step == st || (st.askedWorker && w.kind != serviceWorker)
}

// letWorkerGoOn has a step that waited for a worker's request wait for what the worker does next, and for its answer.
func (r *request) letWorkerGoOn() {
	s := r.target.tab.s
	if r.step == nil || r.step != s.step || r.target.worker == nil {
		return
	}
	r.step.workerDue = time.Now().Add(workerDelay)
	for _, w := range s.frames {
		if r.step.tab.involves(w) {
			w.post("expectWorkers")
		}
	}
}

// markRelayed pairs a new request with one for the same address, of which one is a service worker's. Either may be told first.
func (s *Session) markRelayed(r *request) {
	relays := func(r *request) bool { return r.target.worker != nil && r.target.worker.kind == serviceWorker }
	for _, other := range s.requests {
		if other.url == r.url && other.status == 0 && relays(other) != relays(r) {
			r.relayed, other.relayed = relays(r), relays(other)
		}
	}
}

// isAwaitedBy reports whether a step still waits for a request. A fetch whose body is not read never ends.
func (r *request) isAwaitedBy(st *step) bool {
	return r.step == st && (r.status == 0 || r.kind != proto.NetworkResourceTypeFetch)
}

func originOf(address string) string {
	parsed, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
