package e2e

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"dowser/session/sessiontest"
)

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func TestAttachToABrowserThatPlaywrightDrives(t *testing.T) {
	t.Parallel()
	site, port := sessiontest.Serve(t, ""), freePort(t)
	url := site.Page(`<script>document.title = 'Stuck'</script><button onclick="log('top ' + innerWidth)">Top</button>
		<button onclick="log('asked ' + prompt('Who?'))">Ask</button>
		<iframe src="` + site.CrossPage(`<button onclick="log('framed')">Framed</button>`) + `"></iframe>`)
	playwright := start(t, "node", "testdata/playwright.mjs", sessiontest.Browser(t), port, url)
	drive := func(name string) {
		fmt.Fprintln(playwright.in, name)
		if got := playwright.line(); got != "clicked "+name {
			t.Fatalf("Playwright says %s", got)
		}
	}
	drive("Top")

	p := start(t, "dowser", "run", "--json", "--attach", "http://127.0.0.1:"+port, "-")
	if a := p.step("list"); a.Page.Title != "Stuck" || fmt.Sprint(a.Page.Elements) != "[{Top} {Ask} {Framed}]" {
		t.Fatalf("got %+v", a)
	}
	for _, step := range []string{"click 2", "click 0"} {
		if a := p.step(step); !a.OK {
			t.Fatalf("%s: %+v", step, a.Error)
		}
	}
	drive("Ask")
	p.in.Close()
	p.endsWith(0)

	drive("Top")
	site.Expect(t, "top 777", "framed", "top 777", "asked Playwright", "top 777")
	playwright.in.Close()
	if err := playwright.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAttachedStepsUseTheContextOfTheCurrentTab(t *testing.T) {
	t.Parallel()
	site, url := storingSite(t)
	theirs, ours := filepath.Join(t.TempDir(), "theirs.json"), filepath.Join(t.TempDir(), "ours.json")
	other := startPlaywright(t)
	other.eval(`open(%q).then(() => page.click('#store'))`, url)
	site.Expect(t, "stored")
	other.eval(`page.goto(%q).then(() => context.storageState({path: %q, indexedDB: true}))`, site.CrossPage("Elsewhere"), theirs)

	p := start(t, "dowser", "run", "--json", "--attach", other.address, "-")
	p.does("set viewport 300x300", "save-state "+ours, "tab new", "visit "+url, "click #show")
	site.Expect(t, storedLogin)
	sameState(t, ours, theirs)
	if a := p.step("set viewport 300x300"); a.Error.Kind != "invalid_argument" {
		t.Errorf("resizing gives %+v", a)
	}
	p.endsWith(1)
	if got := other.eval(`Promise.all(context.pages().map(page => page.url()))`); strings.Count(got, "http") != 2 || !strings.Contains(got, url) {
		t.Errorf("Playwright's context has %s", got)
	}

	other.eval(`context.close().then(() => open(%q))`, url)
	start(t, "dowser", "run", "--json", "--attach", other.address, "--state", ours, "-").does("list")
	other.eval(`page.click('#show')`)
	site.Expect(t, storedLogin)
}

func TestAStoppedDowserHoldsUpNothingInAnAttachedBrowser(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, "<button>Go</button>")
	site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `fetch('/log', {method: 'POST', body: 'runs'})`)
	})
	const runs = `<script>log('runs')</script>`
	busy := site.Page(`<iframe src="` + site.CrossPage(runs) + `"></iframe><script>new Worker('/worker.js'); new SharedWorker('/worker.js');
		navigator.serviceWorker.register('/worker.js'); open('` + site.Page(runs) + `')</script>`)
	other := startPlaywright(t)
	other.eval(`open(%q)`, site.URL)
	p := start(t, "dowser", "run", "--json", "--attach", other.address, "-")
	p.does("click button")

	if err := p.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	resume := func() { _ = p.Process.Signal(syscall.SIGCONT) }
	defer resume()
	for _, expression := range []string{`page.goto(%q).then(() => {})`, `open(%q)`} {
		other.eval(expression, busy)
		site.Expect(t, slices.Repeat([]string{"runs"}, 5)...)
	}
	other.eval(`page.goto(%q).then(() => {})`, site.Page(`<button id="late" onclick="log('late')">Late</button>`))
	resume()
	p.does("list", "tab 3", "click #late", "expect url /page/")
	site.Expect(t, "late")
}
