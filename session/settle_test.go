package session_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/sessiontest"
)

const settleHelpers = addButton + `<script>const done = () => add('Done'), get = (ms = 60) => fetch('/slow?ms=' + ms).then(r => r.json()),
	sleep = ms => new Promise(r => setTimeout(r, ms))</script><div id="box" style="height:9px"></div>`

func TestAStepWaitsForTheWorkThatItCaused(t *testing.T) {
	for name, code := range map[string]string{
		"a chain of requests and timers":        `await get(); await sleep(150); await get(); await sleep(150); done()`,
		"a loop of requests":                    `for (let i = 0; i < 12; i++) await get(5); done()`,
		"a loop of frames":                      `for (let i = 0; i < 8; i++) await new Promise(requestAnimationFrame); done()`,
		"a loop of sleeps":                      `for (let i = 0; i < 6; i++) await sleep(30); done()`,
		"a loop that draws between requests":    `for (let i = 0; i < 6; i++) { await get(5); await new Promise(requestAnimationFrame) } done()`,
		"an XMLHttpRequest and its timer":       `const x = new XMLHttpRequest(); x.onload = () => setTimeout(done, 99); x.open('GET', '/slow?ms=99'); x.send()`,
		"a request that may outlive the page":   `await fetch('/slow?ms=99', {keepalive: true}); await sleep(50); done()`,
		"a failed request":                      `fetch('http://127.0.0.1:1/').catch(() => setTimeout(done, 99))`,
		"frame callbacks":                       `requestAnimationFrame(() => requestAnimationFrame(done))`,
		"a scripted animation":                  `const t0 = Date.now(); (function f() { box.style.width = Date.now() - t0 + 'px'; Date.now() - t0 < 500 ? requestAnimationFrame(f) : done() })()`,
		"an interval's animation":               `const t0 = Date.now(), i = setInterval(() => { box.style.width = Date.now() - t0 + 'px'; if (Date.now() - t0 > 400) { clearInterval(i); done() } }, 13)`,
		"an interval that stops itself":         `let n = 0; const i = setInterval(() => { if (++n == 10) { clearInterval(i); done() } }, 100)`,
		"a transition, then a request":          `box.ontransitionend = () => get().then(done); box.style.transition = 'height .3s'; box.offsetTop; box.style.height = '99px'`,
		"a web animation":                       `await box.animate({opacity: 0}, 300).finished; done()`,
		"a message channel":                     `const c = new MessageChannel(); let n = 0; c.port1.onmessage = () => n++ < 30 ? c.port2.postMessage(0) : get().then(done); c.port2.postMessage(0)`,
		"a module, then its request":            `(await import('/module.js')).default.then(done)`,
		"a script element":                      `document.head.append(Object.assign(document.createElement('script'), {src: '/slow?ms=200', onload: () => get().then(done)}))`,
		"an observer":                           `new IntersectionObserver(() => get().then(done)).observe(box); box.className = 'x'`,
		"a database":                            `indexedDB.open('x' + Math.random()).onsuccess = () => setTimeout(done, 50)`,
		"a worker's answer":                     `const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 150, 1)']))); w.onmessage = done; w.postMessage(1)`,
		"an image that the page waits for":      `Object.assign(new Image(), {src: '/slow?ms=200', onload: done, onerror: done})`,
		"a scroll that leads to another":        `box.style.height = '9999px'; onscroll = () => scrollY < 400 ? document.documentElement.scrollTop += 50 : done(); scrollTo(0, 50)`,
		"a move through history":                `history.pushState(1, ''); onpopstate = () => get().then(done); history.back()`,
		"a key that is derived":                 `const key = await crypto.subtle.importKey('raw', new Uint8Array(9), 'PBKDF2', false, ['deriveBits']); await crypto.subtle.deriveBits({name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(9), iterations: 5e5}, key, 256); done()`,
		"a progress display":                    `let n = 0; const next = () => n++ < 8 ? get(5).then(draw) : done(), draw = () => { box.append('.'); requestAnimationFrame(next) }; next()`,
		"a list drawn in slices":                `for (let i = 0; i < 40; i++) await sleep(0); done()`,
		"a view transition":                     `await document.startViewTransition(() => box.append('x')).finished; done()`,
		"a hash change":                         `onhashchange = () => get().then(done); location.hash = 'x'`,
		"a frame that loads and reports":        `onmessage = () => setTimeout(done, 99); document.body.append(Object.assign(document.createElement('iframe'), {src: 'http://localhost:' + location.port + '/reporter'}))`,
		"a redirect and the new page's request": `setTimeout(() => location = '/redirect', 99)`,
		"a form":                                `document.body.appendChild(Object.assign(document.createElement('form'), {action: '/redirect'})).submit()`,
	} {
		t.Run(name, func(t *testing.T) {
			site := sessiontest.Serve(t, settleHelpers+`<button id="go">Go</button><script>go.onclick = async () => {`+code+`}</script>`)
			site.Mux.Handle("/redirect", http.RedirectHandler(site.CrossPage(settleHelpers+`<script>onload = () => get().then(done)</script>`), http.StatusFound))
			site.Mux.Handle("/reporter", http.RedirectHandler(site.CrossPage(settleHelpers+`<script>get(150).then(() => top.postMessage(1, '*'))</script>`), http.StatusFound))
			site.Mux.HandleFunc("/module.js", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, `export default get(99)`)
			})
			d := driveSite(t, sessiontest.Start(t), site)
			d.must(d.click("Go"))
			if !has("Done")(d.list) || !d.settling.Settled {
				t.Errorf("the list is %q, and settling is %+v", labels(d.list), d.settling)
			}
		})
	}
}

// None of this work ends in time, so a step that waited for it would run into the test's deadline.
func TestAStepWaitsForNoBackgroundWork(t *testing.T) {
	s := sessiontest.Launch(t, session.Options{SettleTimeout: time.Hour})
	// What a click begins is named if the page could still be on its way to an outcome.
	named := map[string]string{
		"a clock":                             "a loop that repeats a timer of 50 ms",
		"a clock of timeouts":                 "a loop that repeats a timer of 1000 ms",
		"polling":                             "a loop that repeats a timer of 30 ms",
		"a page drawn anew under the pointer": "a loop that repeats a frame callback",
		"a timer of seconds":                  "a timer of 4900 ms",
		"a frame loop":                        "a loop that repeats a frame callback",
		"a long animation":                    "an animation of button#go",
		"a countdown":                         "a timer of 1000 ms",
		"a request that may be a beacon":      "a request for /hang",
	}
	for name, code := range map[string]string{
		"a timer of seconds":                  `setTimeout(done, 4900)`,
		"a countdown":                         `let n = 60; const i = setInterval(() => --n || clearInterval(i), 1000)`,
		"a request that may be a beacon":      `fetch('/hang', {keepalive: true})`,
		"a clock":                             `setInterval(() => box.textContent = Date.now(), 50)`,
		"a clock of timeouts":                 `(function tick() { box.textContent = Date.now(); setTimeout(() => tick(), 1000) })()`,
		"polling":                             `(async () => { for (;;) { await get(30); await sleep(30) } })()`,
		"a frame loop":                        `(function paint() { requestAnimationFrame(paint) })()`,
		"an endless animation":                `box.animate({rotate: '1turn'}, {duration: 500, iterations: Infinity})`,
		"a page drawn anew under the pointer": `(function draw() { go.style.margin = ".3px"; go.innerHTML = "<b>Go</b>"; requestAnimationFrame(draw) })()`,
		"a long animation":                    `go.animate({opacity: 0.5}, 60000)`,
		"a long timer":                        `setTimeout(done, 60000)`,
		"a beacon and a stream":               `navigator.sendBeacon('/hang'); fetch('/hang', {keepalive: true, mode: 'no-cors'}).catch(() => {}); new EventSource('/hang'); new Image().src = '/slow?ms=9000'.repeat(document.readyState == 'complete')`,
		"a worker that never answers":         `new Worker(URL.createObjectURL(new Blob([''])))`,
		"a toast's countdown":                 `box.animate({width: 0}, 5000)`,
		"a carousel":                          `box.style.transition = 'height .4s'; setInterval(() => box.style.height = Math.random() * 99 + 'px', 300)`,
	} {
		for _, when := range []string{"begun on load", "begun by the click"} {
			t.Run(name+", "+when, func(t *testing.T) {
				onLoad, onClick := code, ""
				if when == "begun by the click" {
					onLoad, onClick = "", code
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				site := sessiontest.Serve(t, settleHelpers+`<button id="go">Go</button><script>go.onclick = () => { done(); `+onClick+`};`+onLoad+`</script>`)
				d := &driver{Site: site, t: t, s: s, ctx: ctx}
				d.must(d.visit(site.URL))
				loaded, want := d.settling, ""
				if onClick != "" {
					want = named[name]
				}
				d.must(d.click("Go"))
				if !loaded.Settled || strings.Join(d.settling.Pending, ",") != want || d.settling.Settled != (want == "") || !has("Done")(d.list) {
					t.Errorf("the load came to %+v, and the click to %+v", loaded, d.settling)
				}
			})
		}
	}
}

func TestAStepWaitsForAChangeOfColourThatThePageListensTo(t *testing.T) {
	t.Parallel()
	d := drive(t, settleHelpers+`<button onclick="box.style.color = 'red'">Go</button>
		<script>box.style.transition = 'color .3s'; box.addEventListener('transitionend', done)</script>`)
	d.must(d.click("Go"))
	d.lists("button Go", "button Done")
}

func TestAStepDoesNotWaitForAFetchedEventStream(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, settleHelpers+`<button onclick="fetch('/events').then(async ({body}) => {
		for (const reader = body.getReader(); ; done()) await reader.read() })">Go</button>`)
	site.Mux.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: hello\n\n")
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	d := driveSite(t, sessiontest.Start(t), site)
	if d.must(d.click("Go")); !d.settling.Settled {
		t.Errorf("settling is %+v", d.settling)
	}
}

func TestASilentWorkerIsWaitedForOnlyOnce(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onclick="worker.postMessage(1)">Go</button><script>const worker = new Worker(URL.createObjectURL(new Blob([''])))</script>`)
	for _, want := range []string{"a worker's answer", ""} {
		if d.must(d.click("Go")); strings.Join(d.settling.Pending, ",") != want {
			t.Errorf("settling is %+v, want %q pending", d.settling, want)
		}
	}
}

func TestAStepWaitsForWorkHandedToALoopThatWasRunning(t *testing.T) {
	for _, job := range []string{
		`() => box.animate({opacity: 0}, 300).finished.then(done)`,
		`function grow() { box.style.width = ++turns + 'px'; turns < 5 ? jobs.push(grow) : done() }`,
	} {
		d := drive(t, settleHelpers+`<button onclick="jobs.push(`+job+`)">Go</button>
			<script>let turns = 0; const jobs = []; (function tick() { jobs.pop()?.(); requestAnimationFrame(tick) })()</script>`)
		d.must(d.click("Go"))
		d.lists("button Go", "button Done")
	}
}

func TestAStepInAPopupWaitsForWhatItCausesInItsOpener(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		popup := site.CrossPage(`<button onclick="opener.postMessage(1, '*'); window.close()">Allow</button>`)
		return settleHelpers + `<button onclick="window.open('` + popup + `')">Log in</button><script>onmessage = () => get(300).then(done)</script>`
	})
	d.must(d.click("Log in"))
	d.must(d.click("Allow"))
	d.lists("button Log in", "button Done")
}

func TestFramesThatHaveGoneAreNotWaitedFor(t *testing.T) {
	t.Parallel()
	s := sessiontest.Launch(t, session.Options{SettleTimeout: time.Hour})
	site := sessiontest.Serve(t, `<button>Plain</button>`)
	d := driveSite(t, s, site)
	d.must(d.visit(site.Page(`<iframe src="` + site.CrossPage(`<iframe src="`+site.URL+`"></iframe>`) + `"></iframe>`)))
	ctx, cancel := context.WithTimeout(d.ctx, 30*time.Second)
	defer cancel()
	d.ctx = ctx
	d.must(d.visit(site.URL))
	d.must(d.click("Plain"))
}

func TestTheSettleLimitSaysWhatIsPending(t *testing.T) {
	t.Parallel()
	s := sessiontest.Launch(t, session.Options{SettleTimeout: 300e6})
	d := driveSite(t, s, sessiontest.Serve(t, `<button onclick="fetch('/hang?token=secret')">Hang</button><button>Idle</button>`))
	d.must(d.click("Hang"))
	if d.settling.Settled || strings.Join(d.settling.Pending, ",") != "a request for /hang" {
		t.Errorf("settling is %+v", d.settling)
	}
	d.must(d.click("Idle"))
	if !d.settling.Settled {
		t.Errorf("the next step waited too: %+v", d.settling)
	}
}

func TestTypingWaitsOutADebounce(t *testing.T) {
	t.Parallel()
	d := drive(t, settleHelpers+`<input aria-label="Search" oninput="clearTimeout(this.t); this.t = setTimeout(() => get().then(() => add(this.value)), 300)">`)
	d.must(d.typeIn("Search", "a long query"))
	d.lists("textbox Search", "button a long query")
}
