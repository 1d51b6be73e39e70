package session

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// handlerOf decodes an event, and returns the change that it makes to the
// session's state, or nil. A change runs under the lock: it may post requests,
// but never waits for an answer.
func (s *Session) handlerOf(event *cdp.Event) func() {
	switch event.Method {
	case "Target.attachedToTarget":
		return decode(event, func(e *proto.TargetAttachedToTarget) { s.onAttached(s.senderOf(event), e) })
	case "Target.detachedFromTarget":
		return decode(event, s.onDetached)
	case "Target.targetInfoChanged":
		return decode(event, s.onTargetInfo)
	case "Browser.downloadWillBegin":
		return decode(event, s.onDownloadBegun)
	case "Browser.downloadProgress":
		return decode(event, s.onDownloadProgress)
	case "Inspector.targetCrashed":
		return fromPage(s, event, (*renderer).onCrashed)
	case "Inspector.targetReloadedAfterCrash":
		return fromPage(s, event, (*renderer).onRestarted)
	case "Runtime.executionContextCreated":
		return fromPage(s, event, (*renderer).onContextCreated)
	case "Runtime.executionContextDestroyed":
		return fromPage(s, event, (*renderer).onContextDestroyed)
	case "Runtime.executionContextsCleared":
		return fromPage(s, event, (*renderer).onContextsCleared)
	case "Runtime.bindingCalled":
		return fromPage(s, event, (*renderer).onNotified)
	case "Runtime.consoleAPICalled":
		return fromPage(s, event, (*renderer).onConsole)
	case "Log.entryAdded":
		return fromPage(s, event, func(rd *renderer, e *proto.LogEntryAdded) {
			if e.Entry.Source != proto.LogLogEntrySourceWorker { // the worker has said so itself
				rd.onLogEntry(e)
			}
		})
	case "Runtime.exceptionThrown":
		return fromPage(s, event, (*renderer).onException)
	case "Page.frameRequestedNavigation":
		return fromPage(s, event, (*renderer).onNavigationRequested)
	case "Page.frameStartedNavigating":
		return fromPage(s, event, (*renderer).onNavigationStarted)
	case "Page.frameNavigated":
		return fromPage(s, event, (*renderer).onNavigated)
	case "Page.navigatedWithinDocument":
		return fromPage(s, event, (*renderer).onNavigatedWithin)
	case "Page.domContentEventFired":
		return fromPage(s, event, (*renderer).onParsed)
	case "Page.frameStoppedLoading":
		return fromPage(s, event, (*renderer).onStoppedLoading)
	case "Page.windowOpen":
		return fromPage(s, event, (*renderer).onWindowOpen)
	case "Page.javascriptDialogOpening":
		return fromPage(s, event, (*renderer).onDialogOpened)
	case "Page.javascriptDialogClosed":
		return fromPage(s, event, (*renderer).onDialogClosed)
	case "Page.fileChooserOpened":
		return fromPage(s, event, (*renderer).onFileChooser)
	case "Input.dragIntercepted":
		return fromPage(s, event, (*renderer).onDragIntercepted)
	case "Fetch.requestPaused":
		return fromPage(s, event, (*renderer).onRequestPaused)
	case "Fetch.authRequired":
		return fromPage(s, event, (*renderer).onAuthRequired)
	case "Network.requestWillBeSent":
		return fromPage(s, event, (*renderer).onRequest)
	case "Network.responseReceived":
		return fromPage(s, event, (*renderer).onResponse)
	case "Network.loadingFinished", "Network.loadingFailed":
		return fromPage(s, event, (*renderer).onRequestEnded)
	}
	return nil
}

func decode[E any](event *cdp.Event, apply func(*E)) func() {
	var e E
	// A field whose type has changed since rod's tables were made leaves the others good.
	var mismatch *json.UnmarshalTypeError
	if err := json.Unmarshal(event.Params, &e); err != nil && !errors.As(err, &mismatch) {
		return nil
	}
	return func() { apply(&e) }
}

func fromPage[E any](s *Session, event *cdp.Event, apply func(*renderer, *E)) func() {
	return decode(event, func(e *E) {
		if rd := s.senderOf(event); rd != nil {
			rd.chooseTab()
			apply(rd, e)
		}
	})
}

func (s *Session) senderOf(event *cdp.Event) *renderer {
	return s.renderers[proto.TargetSessionID(event.SessionID)]
}

func (s *Session) onTargetInfo(e *proto.TargetTargetInfoChanged) {
	if t := s.tabOfRenderer(e.TargetInfo.TargetID); t != nil {
		t.title = page.Clean(e.TargetInfo.Title)
		s.signalChange()
	}
}

func (rd *renderer) onCrashed(*struct{}) {
	rd.crashed, rd.stuck = true, false
	if t := rd.tab; rd == t.renderer {
		t.dialogs, t.load.parsing = nil, false
	}
	rd.onContextsCleared(nil)
	rd.tab.s.dropRequests(func(r *request) bool { return r.renderer == rd && rd.worker != nil })
	rd.tab.s.signalChange()
}

// onNotified takes a message from dowser's own script in the page.
func (rd *renderer) onNotified(e *proto.RuntimeBindingCalled) {
	if e.Name != bindingName {
		return
	}
	s, act := rd.tab.s, rd.tab.s.action
	word, rest, _ := strings.Cut(e.Payload, " ")
	switch {
	case word == "changed":
		if rd.tab == s.current {
			s.signalChange()
		}
	case word == "manual":
		if act == nil && (s.opts.Headed || s.attached()) {
			s.record(rd.tab, page.Event{Kind: page.EventManual, Text: rest})
		}
	case word == "declined":
		rd.tab.recordDeclined(rest)
	case word == "application":
		rd.tab.recordApplicationLink(rest)
	case act == nil:
	case word == "download":
		s.expectDownload()
	case word == "worker":
		act.askedWorker = true
	case word == "reached":
		act.guard.reached = true
	case word == "released":
		act.guard.released = true
	case word == "slipped":
		act.guard.slipped = true
	case word == "missed":
		act.guard.missed = page.Clean(rest)
	}
}
