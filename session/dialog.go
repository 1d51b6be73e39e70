package session

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

const (
	authDialog = "auth"
	fileDialog = "file"
)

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

func (rd *renderer) onDialogOpened(e *proto.PageJavascriptDialogOpening) {
	message := page.Clean(e.Message)
	if e.Type == proto.PageDialogTypeBeforeunload {
		message = "Leave this page? Changes may not be saved."
	}
	rd.tab.addDialog(dialog{renderer: rd, Type: string(e.Type), Message: message, Default: page.Clean(e.DefaultPrompt)})
}

func (rd *renderer) onAuthRequired(e *proto.FetchAuthRequired) {
	message := e.AuthChallenge.Origin + " asks for a user name and password"
	if realm := e.AuthChallenge.Realm; realm != "" {
		message += ": " + realm
	}
	rd.tab.addDialog(dialog{renderer: rd, request: e.RequestID, Type: authDialog, Message: page.Clean(message)})
}

func (t *Tab) addDialog(d dialog) {
	t.dialogs = append(t.dialogs, d)
	t.s.record(t, page.Event{Kind: page.EventDialog, Level: d.Type, Text: d.Message})
}

func (rd *renderer) onDialogClosed(e *proto.PageJavascriptDialogClosed) {
	t := rd.tab
	at := slices.IndexFunc(t.dialogs, func(d dialog) bool { return d.Type != authDialog })
	if at < 0 {
		return
	}
	if act := t.s.action; t.dialogs[at].Type == string(proto.PageDialogTypeBeforeunload) {
		t.load.navigating = t.load.navigating && e.Result
		if act != nil && e.Result && !t.load.navigating {
			act.expect(&act.navigationDue)
		}
	}
	t.dialogs = slices.Delete(t.dialogs, at, at+1)
	if t.s.action == nil {
		t.endAction() // someone else has answered, and the page's guard must not swallow their clicks
	}
	t.s.signalChange()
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
	rd.tab.s.signalChange()
}

// shownDialog returns the question that the user is to answer next, if any. It needs the lock.
func (t *Tab) shownDialog() *page.Dialog {
	if len(t.dialogs) > 0 {
		shown := t.dialogs[0].Dialog
		return &shown
	}
	if t.chooser != nil {
		return &page.Dialog{Type: fileDialog, Message: "The page asks for a file."}
	}
	return nil
}

// dialogObstacle says which dialog blocks the tab, if one does. It needs the lock.
func (t *Tab) dialogObstacle() error {
	if len(t.dialogs) > 0 {
		d := t.dialogs[0]
		if d.Type == authDialog {
			return page.Errorf(page.DialogOpen, "%s", d.Message).Advise("answer with %s or %s", page.Step("auth USER PASSWORD"), page.Step("dialog dismiss"))
		}
		return page.Errorf(page.DialogOpen, "a dialog is open (%s %q)",
			d.Type, page.Shorten(d.Message, 120)).
			Advise("answer it with %s or %s", page.Step("dialog accept"), page.Step("dialog dismiss"))
	}
	for _, other := range t.s.tabs {
		related := (other.opener == t && other.sharesProcess) || (t.opener == other && t.sharesProcess)
		if related && len(other.dialogs) > 0 && other.dialogs[0].Type != authDialog {
			return page.Errorf(page.DialogOpen, "a dialog in %s blocks this one too; go there with `%[1]s` and answer it", other.name())
		}
	}
	return nil
}

// AnswerDialog accepts or dismisses the tab's dialog. The text is a prompt's answer, or the path for a file chooser.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	s := t.s
	var open []dialog
	var files *chooser
	s.update(func() { open, files = slices.Clone(t.dialogs), t.chooser })
	switch {
	case len(open) == 0 && files != nil && accept:
		return t.Keyboard.answerChooser(ctx, files, []string{text})
	case len(open) == 0 && files != nil:
		_, err := t.begin(ctx)
		return err
	case len(open) == 0:
		return page.Errorf(page.InvalidArgument, "no dialog is open in this tab")
	case open[0].Type == authDialog && accept:
		return page.Errorf(page.InvalidArgument, "this dialog needs `auth USER PASSWORD`, or `dialog dismiss`")
	case open[0].Type == authDialog:
		t.answerLogin(&proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth})
		return nil
	}
	if text == "" {
		text = open[0].Default
	}
	t.openAction()
	before := s.locked(func() uint64 { return s.log.total })
	if err := open[0].renderer.order(ctx, proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}, nil); err != nil {
		return err
	}
	// The answer can overtake the event that says that the dialog has closed.
	_, err := s.await(ctx, time.Now().Add(s.opts.answerTimeout()), func() bool { return len(t.dialogs) < len(open) || s.log.total > before })
	return err
}

// Auth answers a server that asks for a login.
func (t *Tab) Auth(_ context.Context, user, password string) error {
	if !t.s.locked(func() bool { return len(t.dialogs) > 0 && t.dialogs[0].Type == authDialog }) {
		return page.Errorf(page.InvalidArgument, "no server is asking for a login").
			Advise("visit the page first, then answer with %s", page.Step("auth"))
	}
	t.answerLogin(&proto.FetchAuthChallengeResponse{
		Response: proto.FetchAuthChallengeResponseResponseProvideCredentials,
		Username: user,
		Password: password,
	})
	return nil
}

// answerLogin answers the first login dialog, and the other requests that ask the same.
func (t *Tab) answerLogin(answer *proto.FetchAuthChallengeResponse) {
	t.openAction()
	t.s.update(func() {
		if len(t.dialogs) == 0 {
			return
		}
		asked := t.dialogs[0].Dialog
		t.dialogs = slices.DeleteFunc(t.dialogs, func(d dialog) bool {
			if d.Dialog == asked {
				d.renderer.post(proto.FetchContinueWithAuth{RequestID: d.request, AuthChallengeResponse: answer})
			}
			return d.Dialog == asked
		})
	})
}
