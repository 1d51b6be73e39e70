package session

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

const (
	authDialog = "auth"
	fileDialog = "file"
)

// dialogs owns a tab's open dialogs, oldest first. The session's lock guards it.
type dialogs struct {
	tab  *Tab
	open []dialog
}

// dialog is a question that blocks a tab.
type dialog struct {
	page.Dialog
	renderer *renderer
	// request is the one that waits for a login.
	request proto.FetchRequestID
}

// chooser is a file chooser that the page opened. It blocks nothing, and the next action dismisses it.
type chooser struct {
	renderer *renderer
	input    proto.DOMBackendNodeID
	multiple bool
}

func (ds *dialogs) onOpened(rd *renderer, e *proto.PageJavascriptDialogOpening) {
	message := page.Clean(e.Message)
	if e.Type == proto.PageDialogTypeBeforeunload {
		message = "Leave this page? Changes may not be saved."
	}
	ds.add(dialog{renderer: rd, Type: string(e.Type), Message: message, Default: page.Clean(e.DefaultPrompt)})
}

func (ds *dialogs) onAuthRequired(rd *renderer, e *proto.FetchAuthRequired) {
	message := e.AuthChallenge.Origin + " asks for a user name and password"
	if realm := e.AuthChallenge.Realm; realm != "" {
		message += ": " + realm
	}
	ds.add(dialog{renderer: rd, request: e.RequestID, Type: authDialog, Message: page.Clean(message)})
}

func (ds *dialogs) add(d dialog) {
	ds.open = append(ds.open, d)
	ds.tab.record(page.Event{Kind: page.EventDialog, Level: d.Type, Text: d.Message})
}

func (ds *dialogs) onClosed(_ *renderer, e *proto.PageJavascriptDialogClosed) {
	t := ds.tab
	at := slices.IndexFunc(ds.open, func(d dialog) bool { return d.Type != authDialog })
	if at < 0 {
		return
	}
	if act := t.s.action; ds.open[at].Type == string(proto.PageDialogTypeBeforeunload) {
		t.load.navigating = t.load.navigating && e.Result
		if act != nil && e.Result && !t.load.navigating {
			act.expect(navigationStart)
		}
	}
	ds.open = slices.Delete(ds.open, at, at+1)
	if t.s.action == nil {
		t.broadcast(inpage.EndAction()) // someone else has answered, and the page's guard must not swallow their clicks
	}
	t.s.changes.signal()
}

func (rd *renderer) onFileChooser(e *proto.PageFileChooserOpened) {
	if e.BackendNodeID == 0 { // the browser has told the page that it was cancelled
		rd.tab.recordDeclined("for a file or folder by the File System Access API")
		if act := rd.tab.s.action; act != nil {
			act.declinedPicker = true
		}
		return
	}
	rd.tab.chooser = &chooser{renderer: rd, input: e.BackendNodeID, multiple: e.Mode == proto.PageFileChooserOpenedModeSelectMultiple}
	rd.tab.s.changes.signal()
}

// shown returns the question that the user is to answer next, if any. It needs the lock.
func (ds *dialogs) shown() *page.Dialog {
	if len(ds.open) > 0 {
		shown := ds.open[0].Dialog
		return &shown
	}
	if ds.tab.chooser != nil {
		return &page.Dialog{Type: fileDialog, Message: "The page asks for a file."}
	}
	return nil
}

// obstacle says which dialog blocks the tab, if one does. It needs the lock.
func (ds *dialogs) obstacle() error {
	const longestMessage = 120
	t := ds.tab
	if len(ds.open) > 0 {
		d := ds.open[0]
		if d.Type == authDialog {
			return page.Errorf(page.DialogOpen, "%s", d.Message).
				Advise("answer with %s or %s", page.Step("auth USER PASSWORD"), page.Step("dialog dismiss"))
		}
		return page.Errorf(page.DialogOpen, "a dialog is open (%s %q)", d.Type, page.Shorten(d.Message, longestMessage)).
			Advise("answer it with %s or %s", page.Step("dialog accept"), page.Step("dialog dismiss"))
	}
	for _, other := range t.s.tabs.open {
		related := (other.opener == t && other.sharesProcess) || (t.opener == other && t.sharesProcess)
		if related && other.dialogs.blockScript() {
			return page.Errorf(page.DialogOpen, "a dialog in %s blocks this one too", other.name()).
				Advise("go there with %s and answer it", page.Step(other.name()))
		}
	}
	return nil
}

// blockScript reports whether a script waits for the first dialog's answer. It needs the lock.
func (ds *dialogs) blockScript() bool { return len(ds.open) > 0 && ds.open[0].Type != authDialog }

// AnswerDialog accepts or dismisses the tab's dialog. The text is a prompt's answer, or the path for a file chooser.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	s := t.s
	var open []dialog
	var files *chooser
	s.update(func() { open, files = slices.Clone(t.dialogs.open), t.chooser })
	switch {
	case len(open) == 0 && files != nil && accept:
		return t.Keyboard.answerChooser(ctx, files, []string{text})
	case len(open) == 0 && files != nil:
		_, err := t.begin(ctx)
		return err
	case len(open) == 0:
		return page.Errorf(page.InvalidArgument, "no dialog is open in this tab")
	case open[0].Type == authDialog && accept:
		return page.Errorf(page.InvalidArgument, "this dialog needs a login").
			Advise("answer with %s", page.Step("auth USER PASSWORD")).Or("%s", page.Step("dialog dismiss"))
	case open[0].Type == authDialog:
		t.dialogs.answerLogin(&proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth})
		return nil
	}
	if text == "" {
		text = open[0].Default
	}
	t.openAction()
	before := s.locked(func() uint64 { return s.log.total })
	if err := open[0].renderer.askBrowser(ctx, proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}, nil); err != nil {
		return err
	}
	// The answer can overtake the event that says that the dialog has closed.
	_, err := s.waitFor(ctx, "the dialog to close", s.opts.answerTimeout(), func() bool { return len(t.dialogs.open) < len(open) || s.log.total > before })
	return err
}

// Auth answers a server that asks for a login.
func (t *Tab) Auth(_ context.Context, user, password string) error {
	if !t.s.locked(func() bool { return len(t.dialogs.open) > 0 && t.dialogs.open[0].Type == authDialog }) {
		return page.Errorf(page.InvalidArgument, "no server is asking for a login").
			Advise("visit the page first, then answer with %s", page.Step("auth"))
	}
	t.dialogs.answerLogin(&proto.FetchAuthChallengeResponse{
		Response: proto.FetchAuthChallengeResponseResponseProvideCredentials,
		Username: user,
		Password: password,
	})
	return nil
}

// answerLogin answers the first login dialog, and the other requests that ask the same.
func (ds *dialogs) answerLogin(answer *proto.FetchAuthChallengeResponse) {
	ds.tab.openAction()
	ds.tab.s.update(func() {
		if len(ds.open) == 0 {
			return
		}
		asked := ds.open[0].Dialog
		ds.open = slices.DeleteFunc(ds.open, func(d dialog) bool {
			if d.Dialog == asked {
				d.renderer.post(proto.FetchContinueWithAuth{RequestID: d.request, AuthChallengeResponse: answer})
			}
			return d.Dialog == asked
		})
	})
}
