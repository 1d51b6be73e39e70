package session_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func (d *driver) answer(accept bool, text string) error {
	return d.step(d.tab().AnswerDialog(d.ctx, accept, text))
}

func (d *driver) showsDialog(kind, message string) {
	d.t.Helper()
	got := d.list.Dialog
	if got == nil || got.Type != kind || (message != "" && got.Message != message) || !page.IsKind(d.list.Blocked, page.DialogOpen) {
		d.t.Fatalf("the dialog is %+v, and blocked is %v", got, d.list.Blocked)
	}
}

func (d *driver) isBlocked(kind page.ErrorKind) {
	d.t.Helper()
	if d.list.Blocked == nil || d.list.Blocked.Kind != kind || len(d.list.Elements) > 0 {
		d.t.Fatalf("blocked is %#v, want %s; the list is %q", d.list.Blocked, kind, labels(d.list))
	}
}

func TestADialogIsShownAndAnswered(t *testing.T) {
	t.Parallel()
	d := drive(t, addButton+`<button onclick="const name = prompt('Who?', 'Ada'); fetch('/slow?ms=99').then(() => add('Hello ' + name))">Ask</button>`)
	ask := d.row("Ask")
	d.must(d.click("Ask"))
	d.showsDialog("prompt", "Who?")
	d.fails(d.step(clickErr(d, ask)), page.DialogOpen, "dialog accept")
	d.must(d.answer(true, "Grace"))
	d.must(d.click("Ask"))
	d.must(d.answer(false, ""))
	d.lists("button Ask", "button Hello Grace", "button Hello null")
	d.fails(d.answer(true, ""), page.InvalidArgument)
}

func TestADialogAtAnyMoment(t *testing.T) {
	t.Parallel()
	const alerting = `<script>alert('Now')</script><button>After</button>`
	t.Run("on load, twice", func(t *testing.T) {
		d := drive(t, `<script>alert('First')</script>`+alerting)
		d.showsDialog("alert", "First")
		d.must(d.answer(true, ""))
		d.showsDialog("alert", "Now")
		d.must(d.answer(true, ""))
		d.lists("button After")
	})
	t.Run("from a timer", func(t *testing.T) {
		d := drive(t, addButton+onPoke(`setTimeout(() => { alert('Now'); setTimeout(() => add('After'), 99) })`))
		d.poke()
		d.awaitList(func(list *page.Snapshot) bool { return list.Dialog != nil })
		d.must(d.answer(true, ""))
		d.lists("button After")
	})
	t.Run("on the press", func(t *testing.T) {
		d := drive(t, `<button onmousedown="alert('Now')">Go</button><button onclick="log('after')">After</button>`)
		d.must(d.click("Go"))
		d.must(d.answer(true, ""))
		d.must(d.click("After"))
		d.Expect(t, "after")
	})
	t.Run("in a cross-site frame", func(t *testing.T) {
		d := driveFrames(t, func(site *sessiontest.Site) string { return `<iframe src="` + site.CrossPage(alerting) + `"></iframe>` })
		d.showsDialog("alert", "Now")
		d.must(d.answer(true, ""))
		d.lists("button After")
	})
	for name, open := range map[string]string{"in a popup": `window.open('%s')`, "in a popup, from its opener": `/*%s*/ const w = window.open(); w.alert('Now'); w.document.body.innerHTML = '<button>After</button>'`} {
		t.Run(name, func(t *testing.T) {
			d := driveFrames(t, func(site *sessiontest.Site) string {
				return `<button onclick="` + fmt.Sprintf(open, site.Page(alerting)) + `">Open</button>`
			})
			d.must(d.click("Open"))
			d.showsDialog("alert", "Now")
			d.must(d.answer(true, ""))
			d.lists("button After")
		})
	}
}

func TestADialogThatComesBeforeThePressKeepsItOut(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onmouseover="onmouseover = null; alert('First')" onclick="log('click')">Go</button>`)
	d.fails(d.click("Go"), page.DialogOpen, "was not pressed")
	d.must(d.step(d.tab().AnswerDialog(d.ctx, true, "")))
	d.Expect(t)
	d.must(d.click("Go"))
	d.Expect(t, "click")
}

func TestASecondTryThatOpensADialogSucceeds(t *testing.T) {
	t.Parallel()
	d := drive(t, `<div onmouseover="style.paddingTop = '60px'"><button onclick="log(confirm('Sure?'))">Go</button></div>`)
	d.must(d.click("Go"))
	d.must(d.step(d.tab().AnswerDialog(d.ctx, true, "")))
	d.Expect(t, "true")
}

func TestBeforeUnloadAsksFirst(t *testing.T) {
	t.Parallel()
	for _, by := range []string{"visit", "link", "reload"} {
		t.Run(by, func(t *testing.T) {
			var next string
			d := driveFrames(t, func(site *sessiontest.Site) string {
				next = site.CrossPage(`<button>Left</button>`)
				return `<button onclick="onbeforeunload = e => e.preventDefault(); this.textContent = 'Edited'">Left</button><a href="` + next + `">Link</a>`
			})
			d.must(d.click("Left"))
			for _, leave := range []bool{false, true} {
				switch by {
				case "visit":
					d.must(d.visit(next))
				case "link":
					d.must(d.click("Link"))
				default:
					d.must(d.step(d.tab().Reload(d.ctx)))
				}
				d.showsDialog("beforeunload", "")
				d.must(d.answer(leave, ""))
				if has("Left")(d.list) != leave || has("Edited")(d.list) == leave {
					t.Fatalf("after answering %v the list is %q (blocked: %v)", leave, labels(d.list), d.list.Blocked)
				}
			}
		})
	}
}

func TestHTTPAuthenticationIsADialog(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, addButton+`<button onclick="fetch('/private/api').then(r => add('Got ' + r.status))">Fetch</button>`)
	site.Mux.HandleFunc("/private/", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<!doctype html><button>Inside</button>")
	})
	d := driveSite(t, sessiontest.Start(t), site)
	d.must(d.click("Fetch"))
	d.showsDialog("auth", "")
	d.must(d.answer(false, ""))
	d.lists("button Fetch", "button Got 401")

	d.must(d.visit(site.URL + "private/"))
	d.showsDialog("auth", "")
	d.must(d.step(d.tab().Auth(d.ctx, "ada", "wrong")))
	d.showsDialog("auth", "")
	d.must(d.step(d.tab().Auth(d.ctx, "ada", "right")))
	if d.lists("button Inside"); d.list.Status != 0 {
		t.Errorf("the status is %d", d.list.Status)
	}
}

func TestAnEndlessLoopCanBeStopped(t *testing.T) {
	s := sessiontest.Launch(t, session.Options{Timeout: time.Second})
	for name, code := range map[string]string{"in the handler": `for (;;);`, "that a timer restarts": `setInterval(() => { for (;;); }, 10)`} {
		t.Run(name, func(t *testing.T) {
			d := driveSite(t, s, sessiontest.Serve(t, `<button onclick="`+code+`">Loop</button><button onclick="log('alive')">After</button>`))
			d.fails(d.click("Loop"), page.Unresponsive, "`stop`")
			d.isBlocked(page.Unresponsive)
			d.must(d.step(d.tab().Stop(d.ctx)))
			d.must(d.click("After"))
			d.Expect(t, "alive")
		})
	}
	t.Run("in a cross-site frame, which alone is left out", func(t *testing.T) {
		site := sessiontest.Serve(t, "")
		d := driveSite(t, s, site)
		d.must(d.visit(site.Page(`<button onclick="log('alive')">Top</button><iframe src="` + site.CrossPage(`<script>for (;;);</script>`) + `"></iframe>`)))
		d.must(d.click("Top"))
		if d.Expect(t, "alive"); d.list.Limit == "" {
			t.Error("the list does not say that the frame is left out")
		}
	})
}

func TestEndlessDialogsCanBeStopped(t *testing.T) {
	for _, code := range []string{`for (;;) alert('Again')`, `setInterval(() => alert('Again'), 10)`} {
		d := drive(t, `<button onclick="`+code+`">Nag</button><button onclick="log('alive')">Other</button>`)
		other := d.row("Other")
		d.must(d.click("Nag"))
		d.must(d.step(d.tab().Stop(d.ctx)))
		d.must(d.step(clickErr(d, other)))
		d.Expect(t, "alive")
	}
}

func TestACrashedPageIsReloaded(t *testing.T) {
	t.Parallel()
	d := driveSite(t, sessiontest.Launch(t, session.Options{}), sessiontest.Serve(t, `<button onclick="log('alive')">Go</button>`))
	button := d.row("Go")
	d.tab().Crash()
	d.awaitList(func(list *page.Snapshot) bool { return list.Blocked != nil })
	d.isBlocked(page.Crashed)
	d.fails(d.step(clickErr(d, button)), page.Crashed, "`reload`")
	d.must(d.step(d.tab().Reload(d.ctx)))
	d.must(d.click("Go"))
	d.Expect(t, "alive")
}

func TestAKilledBrowserIsLaunchedAgainAtTheSameURL(t *testing.T) {
	t.Parallel()
	d := driveSite(t, sessiontest.Launch(t, session.Options{}), sessiontest.Serve(t, `<button onclick="log('alive')">Go</button>`))
	button := d.row("Go")
	d.s.KillBrowser()
	d.fails(d.step(clickErr(d, button)), page.Crashed, "`reload`")
	d.isBlocked(page.Crashed)
	d.must(d.step(d.tab().Reload(d.ctx)))
	d.must(d.click("Go"))
	if d.Expect(t, "alive"); d.list.Tab != 1 || d.list.URL != d.URL {
		t.Errorf("now at %s in tab %d", d.list.URL, d.list.Tab)
	}
}

func TestAPanicInTheSessionOnlyCutsTheBrowserOff(t *testing.T) {
	t.Parallel()
	d := driveSite(t, sessiontest.Launch(t, session.Options{}), sessiontest.Serve(t, `<button>Go</button>`))
	d.s.Panic()
	d.fails(d.click("Go"), page.Crashed, "a bug in dowser", "on purpose")
	d.must(d.step(d.tab().Reload(d.ctx)))
	d.lists("button Go")
}

func TestAFrameThatGoesAwayInMidAction(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<script>onmessage = () => f.remove()</script><iframe id="f" src="` +
			site.CrossPage(`<button onmousedown="top.postMessage(1, '*'); fetch('/hang')">Close</button>`) + `"></iframe><button>After</button>`
	})
	inner := d.row("Close")
	d.must(d.click("Close"))
	d.lists("button After")
	d.fails(d.step(clickErr(d, inner)), page.Stale)
}

func TestLoadFailuresCanBeRecoveredFrom(t *testing.T) {
	s := sessiontest.Launch(t, session.Options{LoadTimeout: 2 * time.Second})
	untrusted := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><button>Secure</button>") }))
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	site := sessiontest.Serve(t, `<a href="/hang">Hang</a><a href="`+closed.URL+`">Refused</a>`)
	site.Mux.HandleFunc("/teapot", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprint(w, "<!doctype html><button>Brew</button>")
	})
	site.Mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	d := driveSite(t, s, site)

	d.fails(d.click("Hang"), page.NavigationTimeout, "/hang")
	d.lists("link Hang", "link Refused")
	d.fails(d.click("Refused"), page.NavigationFailed, "CONNECTION_REFUSED")
	d.must(d.step(d.tab().Back(d.ctx)))
	d.lists("link Hang", "link Refused")
	d.fails(d.visit(untrusted.URL), page.NavigationFailed, "--insecure")
	d.must(d.visit(site.URL + "empty"))
	empty := d.list.Status
	d.must(d.visit(site.URL + "teapot"))
	if d.lists("button Brew"); d.list.Status != http.StatusTeapot || empty != http.StatusBadGateway {
		t.Errorf("the statuses are %d and %d", empty, d.list.Status)
	}

	d.s = sessiontest.Launch(t, session.Options{Insecure: true})
	d.must(d.visit(untrusted.URL))
	d.lists("button Secure")
}

func TestCancellingALoadKeepsThePage(t *testing.T) {
	t.Parallel()
	d := drive(t, `<a href="/hang">Hang</a>`)
	ctx, cancel := context.WithCancel(d.ctx)
	d.ctx = session.WithActionOptions(ctx, session.ActionOptions{Progress: func(p page.Progress) {
		if p.Phase == page.PhaseLoad {
			cancel()
		}
	}})
	d.fails(d.click("Hang"), page.Cancelled)
	d.lists("link Hang")
}

func TestAnImageThatNeverArrivesDoesNotFailTheLoad(t *testing.T) {
	t.Parallel()
	s := sessiontest.Launch(t, session.Options{SettleTimeout: 300 * time.Millisecond})
	d := driveSite(t, s, sessiontest.Serve(t, `<img src="/hang"><button>Go</button>`))
	if d.lists("button Go"); d.settling.Settled {
		t.Error("the page counts as settled")
	}
}
