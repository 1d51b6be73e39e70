package session

import (
	"cmp"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// network owns the requests that have not ended. The session's lock guards it, and them.
type network struct {
	s        *Session
	requests map[proto.NetworkRequestID]*request
}

type request struct {
	renderer *renderer
	frame    proto.PageFrameID
	kind     proto.NetworkResourceType
	method   string
	url      string
	began    time.Time
	status   int
	// action is the one that waits for it, if any.
	action *action
	// relayed is set if a service worker only passes a page's request on, which is logged as the page's.
	relayed bool
}

// networkEvent is what dowser reads of the Network domain's events. Headers and bodies are never decoded.
type networkEvent struct {
	RequestID proto.NetworkRequestID
	FrameID   proto.PageFrameID
	// LoaderID is empty in a worker, and for a worker's script, whose end may never be told.
	LoaderID proto.NetworkLoaderID
	Type     proto.NetworkResourceType
	Request  struct{ URL, Method string }

	Response, RedirectResponse struct{ Status int }
	ErrorText, BlockedReason   string
	Canceled                   bool
}

func followRequests() proto.Request {
	return proto.NetworkEnable{MaxTotalBufferSize: new(0), MaxResourceBufferSize: new(0), MaxPostDataSize: new(0)}
}

// interceptLogins pauses every request for a moment. For one that was not paused, the browser would ask
// for a login in a prompt of its own, which takes all of the tab's input.
func interceptLogins() proto.Request { return proto.FetchEnable{HandleAuthRequests: true} }

func (n *network) onRequest(rd *renderer, e *networkEvent) {
	s := n.s
	if earlier := n.requests[e.RequestID]; earlier != nil && e.RedirectResponse.Status != 0 {
		earlier.status = e.RedirectResponse.Status
		earlier.record("")
	}
	if (e.LoaderID == "" && rd.worker == nil) || strings.HasPrefix(e.Request.URL, "data:") || strings.HasSuffix(e.Request.URL, "/favicon.ico") {
		return
	}
	r := &request{renderer: rd, frame: e.FrameID, kind: e.Type, method: e.Request.Method, url: e.Request.URL, began: time.Now()}
	n.markRelayed(r)
	n.requests[e.RequestID] = r
	switch {
	case r.isNavigation():
		rd.tab.load.start(r.url)
	case s.action == nil || s.action.tab != rd.tab:
	case rd.worker != nil:
		if rd.worker.worksFor(s.action) && e.Type != proto.NetworkResourceTypeEventSource {
			r.action = s.action
		}
	// The page's own script follows fetches to their cause. It cannot see these begin.
	case e.Type == proto.NetworkResourceTypeDocument, e.Type == proto.NetworkResourceTypeStylesheet, e.Type == proto.NetworkResourceTypeScript:
		r.action = s.action
		s.action.loads++
		delete(s.action.expected, navigationStart)
	}
}

func (r *request) isNavigation() bool {
	return r.kind == proto.NetworkResourceTypeDocument && r.frame == r.renderer.tab.renderer.frame
}

func (n *network) onResponse(rd *renderer, e *networkEvent) {
	r := n.requests[e.RequestID]
	if r == nil {
		return
	}
	r.status = e.Response.Status
	r.extendWaitForWorker()
	if r.isNavigation() {
		rd.tab.load.nextStatus = r.status
	}
	r.record("")
}

func (n *network) onEnded(rd *renderer, e *networkEvent) {
	r := n.requests[e.RequestID]
	if r == nil {
		return
	}
	delete(n.requests, e.RequestID)
	r.extendWaitForWorker()
	// An error status with no body fails like a broken connection, but the server did answer.
	if e.ErrorText == "" || e.Canceled || r.status >= http.StatusBadRequest {
		return
	}
	r.record(cmp.Or(e.BlockedReason, e.ErrorText))
	if r.isNavigation() && n.s.action != nil {
		rd.tab.load.failure = navigationFailure(r.url, e.ErrorText)
	}
}

func (r *request) record(failure string) {
	if r.relayed {
		return
	}
	r.renderer.tab.record(page.Event{
		Kind:    page.EventRequest,
		Method:  page.Clean(r.method),
		URL:     r.url,
		Status:  r.status,
		Text:    failure,
		MS:      int(time.Since(r.began).Milliseconds()),
		Problem: failure != "" || r.status >= http.StatusBadRequest,
	})
}

func (n *network) drop(gone func(*request) bool) {
	maps.DeleteFunc(n.requests, func(_ proto.NetworkRequestID, r *request) bool { return gone(r) })
}

// pausedRequest has a status once it has been answered.
type pausedRequest struct {
	RequestID          proto.FetchRequestID
	ResourceType       proto.NetworkResourceType
	ResponseStatusCode int
	ResponseHeaders    []proto.FetchHeaderEntry
}

func (rd *renderer) onRequestPaused(e *pausedRequest) {
	switch link := applicationRedirect(e.ResponseStatusCode, e.ResponseHeaders); {
	case rd.tab.number == 0 && rd.worker == nil:
		rd.post(emptyPage(e.RequestID))
	case link != "":
		rd.tab.recordApplicationLink(link)
		rd.post(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
	default:
		rd.post(proto.FetchContinueRequest{RequestID: e.RequestID, InterceptResponse: e.ResourceType == proto.NetworkResourceTypeDocument})
	}
}

func navigationFailure(url, code string) error {
	fails := func(why string) *page.Error {
		return page.Errorf(page.NavigationFailed, "cannot load %s (%s)%s", shortURL(url), page.Clean(code), why)
	}
	switch {
	case strings.Contains(code, "CERT_"):
		return fails(": its certificate is not trusted").Advise("for a test server, start dowser with --insecure")
	case strings.Contains(code, "CONNECTION_REFUSED"):
		return fails(": nothing listens there").Advise("start the server, then %s", page.Step("reload"))
	case strings.Contains(code, "NAME_NOT_RESOLVED"):
		return fails(": that host name is not known").Advise("check its spelling")
	case strings.Contains(code, "FILE_NOT_FOUND"):
		return fails(": there is no such file")
	}
	return fails("").Advise("check the address").Or("%s to try again", page.Step("reload"))
}

// shortURL is an address for a message, without the query, which may hold a token.
func shortURL(url string) string {
	const longest = 200
	if at := strings.IndexAny(url, "?#"); at >= 0 {
		url = url[:at]
	}
	return page.Shorten(page.Clean(url), longest)
}
