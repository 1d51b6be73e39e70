package session

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// handler applies an event to the session's state. It runs under the lock: it may post requests, but never waits for an answer.
type handler func(sender *renderer, params json.RawMessage)

// eventApplier returns what applies the browser's events, of which most are ignored.
func (s *Session) eventApplier() func(*cdp.Event) {
	load := func(t *Tab) *loader { return &t.load }
	dialog := func(t *Tab) *dialogs { return &t.dialogs }
	handlers := map[string]handler{
		"Target.attachedToTarget":            on(s.renderers.onAttached),
		"Target.detachedFromTarget":          on(s.renderers.onDetached),
		"Target.targetInfoChanged":           on(s.tabs.onInfoChanged),
		"Browser.downloadWillBegin":          on(s.downloads.onBegun),
		"Browser.downloadProgress":           on(s.downloads.onProgress),
		"Inspector.targetCrashed":            on((*renderer).onCrashed),
		"Inspector.targetReloadedAfterCrash": on((*renderer).onRestarted),
		"Runtime.executionContextCreated":    on((*renderer).onContextCreated),
		"Runtime.executionContextDestroyed":  on((*renderer).onContextDestroyed),
		"Runtime.executionContextsCleared":   on((*renderer).onContextsCleared),
		"Runtime.bindingCalled":              on((*renderer).onNotified),
		"Runtime.consoleAPICalled":           rateLimited(on(logConsoleLine)),
		"Runtime.exceptionThrown":            rateLimited(on(logException)),
		"Log.entryAdded":                     on(logBrowserError),
		"Page.frameRequestedNavigation":      inTab(load, (*loader).onRequested),
		"Page.frameStartedNavigating":        inTab(load, (*loader).onStarted),
		"Page.frameNavigated":                inTab(load, (*loader).onNavigated),
		"Page.navigatedWithinDocument":       inTab(load, (*loader).onNavigatedWithin),
		"Page.domContentEventFired":          inTab(load, (*loader).onParsed),
		"Page.frameStoppedLoading":           inTab(load, (*loader).onStopped),
		"Page.windowOpen":                    inTab(load, (*loader).onWindowOpen),
		"Page.frameDetached":                 on((*renderer).onFrameDetached),
		"Page.javascriptDialogOpening":       inTab(dialog, (*dialogs).onOpened),
		"Page.javascriptDialogClosed":        inTab(dialog, (*dialogs).onClosed),
		"Fetch.authRequired":                 inTab(dialog, (*dialogs).onAuthRequired),
		"Page.fileChooserOpened":             on((*renderer).onFileChooser),
		"Input.dragIntercepted":              on((*renderer).onDragIntercepted),
		"Fetch.requestPaused":                on((*renderer).onRequestPaused),
		"Network.requestWillBeSent":          on(s.network.onRequest),
		"Network.responseReceived":           on(s.network.onResponse),
		"Network.loadingFinished":            on(s.network.onEnded),
		"Network.loadingFailed":              on(s.network.onEnded),
	}
	return func(event *cdp.Event) {
		apply := handlers[event.Method]
		if apply == nil {
			return
		}
		s.update(func() {
			if rd := s.renderers.byID[proto.TargetSessionID(event.SessionID)]; rd != nil {
				rd.chooseTab()
				apply(rd, event.Params)
			} else if strings.HasPrefix(event.Method, "Target.") || strings.HasPrefix(event.Method, "Browser.") {
				apply(nil, event.Params) // the browser itself sends these
			}
		})
	}
}

// on makes a handler that decodes its event.
func on[E any](apply func(*renderer, *E)) handler {
	return func(sender *renderer, params json.RawMessage) {
		var e E
		// A field whose type has changed since rod's tables were made leaves the others good.
		if err := json.Unmarshal(params, &e); err == nil || errors.As(err, new(*json.UnmarshalTypeError)) {
			apply(sender, &e)
		}
	}
}

// inTab makes a handler of a method that a part of the sender's tab has.
func inTab[Part, E any](part func(*Tab) Part, apply func(Part, *renderer, *E)) handler {
	return on(func(sender *renderer, e *E) { apply(part(sender.tab), sender, e) })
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
		if rd.tab == s.tabs.current {
			s.changes.signal()
		}
	case word == "manual":
		if act == nil && (s.opts.Headed || s.attached()) {
			rd.tab.record(page.Event{Kind: page.EventManual, Text: rest})
		}
	case word == "declined":
		rd.tab.recordDeclined(rest)
	case word == "application":
		rd.tab.recordApplicationLink(rest)
	case act == nil:
	case word == "download":
		s.downloads.expect()
	case word == "worker":
		act.askedWorker = true
	default:
		rd.tab.Mouse.onGuardReport(word, rest)
	}
}
