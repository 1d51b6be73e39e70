package e2e

import (
	"fmt"
	"net"
	"strconv"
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
