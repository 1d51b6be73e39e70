package session_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"dowser/session/page"
	"dowser/session/sessiontest"
)

const nextButton = `<button onclick="log('next')">Next</button>`

func TestTheBrowsersOwnPromptsAreDeclinedAndLogged(t *testing.T) {
	t.Parallel()
	const frame = `document.body.appendChild(document.createElement('iframe'))`
	for name, c := range map[string]struct{ code, outcome, logged string }{
		"a link":                {`Object.assign(document.createElement('a'), {href: 'tel:555'}).click()`, "undefined", "open tel:555"},
		"a script's navigation": {`void (location = 'editor://file?token=1')`, "undefined", "open editor://file in"},
		"a redirect":            {`void (location = '/launch')`, "undefined", "open editor://file in"},
		"a frame's redirect":    {`void (` + frame + `.src = '/launch')`, "undefined", "open editor://file in"},
		"a new frame":           {`void document.body.append(Object.assign(document.createElement('iframe'), {src: 'editor://file'}))`, "undefined", "open editor://file in"},
		"a new window":          {`void open('editor://file')`, "undefined", "open editor://file in"},
		"a passkey":             {`navigator.credentials.get({publicKey: {challenge: new Uint8Array(9)}})`, "NotAllowedError", "a passkey"},
		"printing":              {`new Promise(r => { onafterprint = () => r('printed'); print() })`, "printed", "to print"},
		"printing a frame":      {frame + `.contentWindow.print()`, "undefined", "to print"},
		"the location":          {`new Promise(r => navigator.geolocation.getCurrentPosition(r, e => r(e.code)))`, "1", "geolocation"},
		"notifications":         {`Notification.requestPermission()`, "denied", "notifications"},
		"the clipboard":         {`navigator.clipboard.readText()`, "NotAllowedError", "clipboard-read"},
		"the screen":            {`navigator.mediaDevices.getDisplayMedia()`, "NotAllowedError", "capture the screen"},
		"a device":              {`navigator.usb.requestDevice({filters: []})`, "NotFoundError", "a USB device"},
		"a file handle":         {`showOpenFilePicker()`, "AbortError", "a file or folder"},
	} {
		t.Run(name, func(t *testing.T) {
			site := sessiontest.Serve(t, "")
			site.Mux.Handle("/launch", http.RedirectHandler("editor://file", http.StatusFound))
			d := driveSite(t, sessiontest.Start(t), site)
			d.must(d.visit(site.CrossPage(nextButton + `<button id="ask">Ask</button>
				<script>ask.onclick = async () => { try { log(await (` + c.code + `)) } catch (error) { log(error.name) } }</script>`)))
			_, cursor := d.s.Events(0)
			d.must(d.click("Ask"))
			d.Expect(t, c.outcome)
			d.awaitList(func(*page.Snapshot) bool {
				events, _ := d.s.Events(cursor)
				return slices.ContainsFunc(events, func(e page.Event) bool { return e.Kind == page.EventDeclined && strings.Contains(e.Text, c.logged) })
			})
			if d.list.Dialog != nil {
				t.Errorf("a dialog is shown: %+v", d.list.Dialog)
			}
			d.must(d.click("Next"))
			d.Expect(t, "next")
		})
	}
}

func TestAnyResourceThatAsksForALoginIsADialog(t *testing.T) {
	t.Parallel()
	for _, markup := range []string{
		`<img src="/private">`, `<script src="/private"></script>`, `<link rel="stylesheet" href="/private">`,
		`<video src="/private"></video>`, `<script>new EventSource('/private')</script>`,
	} {
		site := sessiontest.Serve(t, markup+nextButton)
		site.Mux.HandleFunc("/private", askForLogin)
		d := driveSite(t, sessiontest.Start(t), site)
		d.awaitList(func(list *page.Snapshot) bool { return list.Dialog != nil })
		d.showsDialog("auth", "")
		d.must(d.step(d.tab().Auth(d.ctx, "ada", "right")))
		d.must(d.click("Next"))
		d.Expect(t, "next")
	}
}

func TestUploadSaysThatAFileHandleCannotBeGiven(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onclick="showOpenFilePicker().catch(() => {})">Open</button>`)
	d.fails(d.step(d.tab().Keyboard.Upload(d.ctx, d.row("Open"), "prompt_test.go")), page.NotEditable, "File System Access")
}
