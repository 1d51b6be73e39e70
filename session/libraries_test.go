package session_test

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/sessiontest"
)

// bundleOf bundles a page of testdata/libraries with the libraries that it uses.
func bundleOf(t *testing.T, file string) []byte {
	t.Helper()
	bundle, err := exec.CommandContext(t.Context(), "../node_modules/.bin/esbuild", "--bundle", "--minify", "--jsx=automatic",
		"--define:global=window", "--loader:.css=text", "testdata/libraries/"+file).Output()
	if err != nil {
		t.Fatalf("cannot bundle the libraries; `make test` installs them: %v", err)
	}
	return bundle
}

// serveBundle serves a scrap of HTML that runs a bundle, at an address with a query.
func serveBundle(t *testing.T, html string, bundle []byte, query string) *sessiontest.Site {
	t.Helper()
	site := sessiontest.Serve(t, html+`<script src="/bundle.js"></script>`)
	site.Mux.HandleFunc("/bundle.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bundle) })
	site.URL += "?" + query
	return site
}

func TestRealLibraries(t *testing.T) {
	bundle := bundleOf(t, "page.jsx")
	open := func(t *testing.T, widget string) *driver {
		t.Helper()
		return driveSite(t, sessiontest.Start(t), serveBundle(t, `<style>.card {width:200px;padding:14px;margin:4px;background:#eee}
			.column {float:left;width:240px;margin:9px;background:#dde} .list {min-height:150px} .list .card {display:flex;gap:9px} .grip {cursor:grab}
			.gu-mirror {position:fixed} .gu-hide {display:none}</style>`, bundle, widget))
	}

	for widget, m := range map[string]move{
		"sortableAfterADelay":  {"Apples", session.On, "Cherries", "BCAD"},
		"sortableAtTheEdges":   {"Apples", session.On, "Bananas", "BACD"},
		"sortableInTheMiddle":  {"Dates", session.Before, "Bananas", "ADBC"},
		"sortableFromAPalette": {"Xigua", session.On, "Bananas", "AXBCD"},
	} {
		t.Run(widget, func(t *testing.T) { open(t, widget).sorts([]move{m}) })
	}
	for _, widget := range []string{"sortableBoard", "dragulaBoard", "slidingBoard"} {
		t.Run(widget, func(t *testing.T) {
			open(t, widget).sorts([]move{
				{"Apples", session.After, "Xigua", "BC|XA|"},
				{"Bananas", session.On, "Doing", "AC|BX|"},
				{"Bananas", session.On, "Done", "AC|X|B"},
			})
		})
	}
	t.Run("reactSelect", func(t *testing.T) {
		d := open(t, "reactSelect")
		d.must(d.step(d.tab().Keyboard.Select(d.ctx, d.row("Fruit"), "Cherries")))
		d.Expect(t, "Cherries")
		if e := d.row("Fruit"); e.Value != "Cherries" {
			t.Errorf("the row is %+v", e)
		}
	})
	t.Run("react", func(t *testing.T) {
		d := open(t, "react")
		d.lists("textbox Text", "clickable Count")
		d.must(d.typeIn("Text", strings.Repeat("x", 200)))
		d.must(d.click("Count"))
		d.Expect(t, "200")
	})
}
