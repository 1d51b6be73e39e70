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
		return fromPage(s, event, (*target).onCrashed)
	case "Inspector.targetReloadedAfterCrash":
		return fromPage(s, event, (*target).onRestarted)
	case "Runtime.executionContextCreated":
		return fromPage(s, event, (*target).onContextCreated)
	case "Runtime.executionContextDestroyed":
		return fromPage(s, event, (*target).onContextDestroyed)
	case "Runtime.executionContextsCleared":
		return fromPage(s, event, (*target).onContextsCleared)
	case "Runtime.bindingCalled":
		return fromPage(s, event, (*target).onNotified)
	case "Runtime.consoleAPICalled":
		return fromPage(s, event, (*target).onConsole)
	case "Log.entryAdded":
		return fromPage(s, event, func(tg *target, e *proto.LogEntryAdded) {
			if e.Entry.Source != proto.LogLogEntrySourceWorker { // the worker has said so itself
				tg.onLogEntry(e)
			}
		})
	case "Runtime.exceptionThrown":
		return fromPage(s, event, (*target).onException)
	case "Page.frameRequestedNavigation":
		return fromPage(s, event, (*target).onNavigationRequested)
	case "Page.frameStartedNavigating":
		return fromPage(s, event, (*target).onNavigationStarted)
	case "Page.frameNavigated":
		return fromPage(s, event, (*target).onNavigated)
	case "Page.navigatedWithinDocument":
		return fromPage(s, event, (*target).onNavigatedWithin)
	case "Page.domContentEventFired":
		return fromPage(s, event, (*target).onParsed)
	case "Page.frameStoppedLoading":
		return fromPage(s, event, (*target).onStoppedLoading)
	case "Page.windowOpen":
		return fromPage(s, event, (*target).onWindowOpen)
	case "Page.javascriptDialogOpening":
		return fromPage(s, event, (*target).onDialogOpened)
	case "Page.javascriptDialogClosed":
		return fromPage(s, event, (*target).onDialogClosed)
	case "Page.fileChooserOpened":
		return fromPage(s, event, (*target).onFileChooser)
	case "Input.dragIntercepted":
		return fromPage(s, event, (*target).onDragIntercepted)
	case "Fetch.requestPaused":
		return fromPage(s, event, (*target).onRequestPaused)
	case "Fetch.authRequired":
		return fromPage(s, event, (*target).onAuthRequired)
	case "Network.requestWillBeSent":
		return fromPage(s, event, (*target).onRequest)
	case "Network.responseReceived":
		return fromPage(s, event, (*target).onResponse)
	case "Network.loadingFinished", "Network.loadingFailed":
		return fromPage(s, event, (*target).onRequestEnded)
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

func fromPage[E any](s *Session, event *cdp.Event, apply func(*target, *E)) func() {
	return decode(event, func(e *E) {
		if tg := s.senderOf(event); tg != nil {
			tg.chooseTab()
			apply(tg, e)
		}
	})
}

func (s *Session) senderOf(event *cdp.Event) *target {
	return s.targets[proto.TargetSessionID(event.SessionID)]
}

func (s *Session) onTargetInfo(e *proto.TargetTargetInfoChanged) {
	if t := s.tabOfTarget(e.TargetInfo.TargetID); t != nil {
		t.title = page.Clean(e.TargetInfo.Title)
		s.signalChange()
	}
}

func (tg *target) onCrashed(*struct{}) {
	tg.crashed, tg.stuck = true, false
	if t := tg.tab; tg == t.target {
		t.dialogs, t.load.parsing = nil, false
	}
	tg.onContextsCleared(nil)
	tg.tab.s.dropRequests(func(r *request) bool { return r.target == tg && tg.worker != nil })
	tg.tab.s.signalChange()
}

// onNotified takes a message from dowser's own script in the page.
func (tg *target) onNotified(e *proto.RuntimeBindingCalled) {
	if e.Name != bindingName {
		return
	}
	s, st := tg.tab.s, tg.tab.s.step
	word, rest, _ := strings.Cut(e.Payload, " ")
	switch {
	case word == "changed":
		if tg.tab == s.current {
			s.signalChange()
		}
	case word == "manual":
		if st == nil && (s.opts.Headed || s.attached()) {
			s.record(tg.tab, page.Event{Kind: page.EventManual, Text: rest})
		}
	case word == "declined":
		tg.tab.recordDeclined(rest)
	case word == "application":
		tg.tab.recordApplicationLink(rest)
	case st == nil:
	case word == "download":
		s.expectDownload()
	case word == "worker":
		st.askedWorker = true
	case word == "reached":
		st.guard.reached = true
	case word == "released":
		st.guard.released = true
	case word == "slipped":
		st.guard.slipped = true
	case word == "missed":
		st.guard.missed = page.Clean(rest)
	}
}
