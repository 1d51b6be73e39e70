package session_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// workers are scripts that give a page ask(url), which has a worker fetch it, and adds a button for the status.
func workers() map[string]string {
	script := func(source string) string { return "'/script?source=" + url.QueryEscape(source) + "'" }
	const relay = `e => fetch(e.data).then(r => e.target.postMessage(r.status))`
	const ask = `line.onmessage = e => add('Got ' + e.data); const ask = url => line.postMessage(url); log('ready')`
	return map[string]string{
		"dedicated": `const line = new Worker(` + script(`onmessage = `+relay) + `);` + ask,
		"shared":    `const line = new SharedWorker(` + script(`onconnect = e => e.ports[0].onmessage = `+relay) + `).port;` + ask,
		"service": `navigator.serviceWorker.oncontrollerchange = () => log('ready');
			navigator.serviceWorker.register(` + script(`onactivate = () => clients.claim(); onfetch = e => e.respondWith(fetch(e.request))`) + `);
			const ask = url => fetch(url).then(r => add('Got ' + r.status))`,
	}
}

func driveWorker(t *testing.T, s *session.Session, script, address string) *driver {
	t.Helper()
	site := sessiontest.Serve(t, addButton+`<button onclick="ask('`+address+`')">Ask</button><script>`+script+`</script>`)
	site.Mux.HandleFunc("/script", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, r.FormValue("source"))
	})
	site.Mux.HandleFunc("/private", askForLogin)
	d := driveSite(t, s, site)
	d.Expect(t, "ready")
	return d
}

func askForLogin(w http.ResponseWriter, r *http.Request) {
	if user, password, _ := r.BasicAuth(); user != "ada" || password != "right" {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func TestARequestThroughAWorkerIsWaitedForAndLoggedOnce(t *testing.T) {
	t.Parallel()
	for kind, script := range workers() {
		t.Run(kind, func(t *testing.T) {
			d := driveWorker(t, sessiontest.Start(t), script, "/slow?ms=1100") // longer than a worker's answer is waited for
			_, cursor := d.s.Events(0)
			d.must(d.click("Ask"))
			d.lists("button Ask", "button Got 200")
			events, _ := d.s.Events(cursor)
			events = slices.DeleteFunc(events, func(e page.Event) bool { return !strings.Contains(e.URL, "/slow") })
			if len(events) != 1 || events[0].Status != http.StatusOK || events[0].Tab != d.list.Tab || !d.settling.Settled {
				t.Errorf("the events are %+v, and settling is %+v", events, d.settling)
			}
		})
	}
}

func TestARequestThroughAWorkerAsksForALogin(t *testing.T) {
	t.Parallel()
	for kind, script := range workers() {
		t.Run(kind, func(t *testing.T) {
			d := driveWorker(t, sessiontest.Start(t), script, "/private")
			d.must(d.click("Ask"))
			d.showsDialog("auth", "")
			d.must(d.step(d.tab().Auth(d.ctx, "ada", "right")))
			d.lists("button Ask", "button Got 200")
		})
	}
}

func TestAStepWaitsForAServiceWorkerToStartAndAnswer(t *testing.T) {
	t.Parallel()
	d := driveWorker(t, sessiontest.Start(t), `log('ready');
		navigator.serviceWorker.onmessage = e => add(e.data);
		async function ask() {
			await navigator.serviceWorker.register('/script?source=`+url.QueryEscape(`onmessage = e => e.source.postMessage("Answered")`)+`');
			(await navigator.serviceWorker.ready).active.postMessage(1)
		}`, "")
	d.must(d.click("Ask"))
	if !has("Answered")(d.list) && d.settling.Settled {
		t.Errorf("the step has settled with %q", labels(d.list))
	}
}

func TestAServiceWorkerThatHasStoppedStartsAgain(t *testing.T) {
	t.Parallel()
	d := driveWorker(t, sessiontest.Start(t), workers()["service"], "/slow")
	d.must(d.tab().StopServiceWorkers(d.ctx))
	d.must(d.click("Ask"))
	d.lists("button Ask", "button Got 200")
}

func TestAWorkersErrorsAreLoggedOnce(t *testing.T) {
	t.Parallel()
	for kind, start := range map[string]string{"dedicated": "new Worker", "shared": "new SharedWorker", "service": "navigator.serviceWorker.register"} {
		t.Run(kind, func(t *testing.T) {
			d := driveWorker(t, sessiontest.Start(t), `log('ready'); const ask = () => `+start+`('/script?source=`+url.QueryEscape(
				`console.error("said"); setTimeout(() => { throw new Error("thrown") }); setTimeout(() => fetch("/log", {method: "POST", body: "over"}), 99)`)+`')`, "")
			_, cursor := d.s.Events(0)
			d.must(d.click("Ask"))
			d.Expect(t, "over")
			d.must(d.step(nil))
			events, _ := d.s.Events(cursor)
			var got []string
			for _, e := range events {
				if e.Problem {
					got = append(got, e.Text)
				}
			}
			if want := []string{"said", "Error: thrown"}; !slices.Equal(got, want) {
				t.Errorf("the problems are %q, want %q", got, want)
			}
		})
	}
}
