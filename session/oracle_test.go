package session_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dowser/session/page"
	"dowser/session/sessiontest"
)

var (
	siteFolder = flag.String("site", "", "a folder of HTML to compare with the accessibility tree too")
	sitePages  = flag.String("pages", "*.html", "which of its pages, as a glob")
)

// tally counts how the list agrees with Chromium's accessibility tree.
type tally struct{ controls, listed, sameName, sameRole int }

func (c *tally) compare(d *driver) {
	d.t.Helper()
	nodes, err := d.tab().AccessibilityTree(d.ctx)
	d.must(err)
	rows := map[page.Ref]page.Element{}
	for _, e := range d.tab().Reader.List(d.ctx, false).Elements {
		rows[e.Ref] = e
	}
	// A closed select's options are in the tree, but not on the page.
	roles := strings.Fields(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio radio searchbox
		slider spinbutton switch tab textbox treeitem doc-backlink doc-noteref doc-biblioref`)
	for _, node := range nodes {
		role := strings.Replace(node.Role.Value.Str(), "DisclosureTriangle", "button", 1)
		if node.Ignored || !slices.Contains(roles, role) {
			continue
		}
		ref, err := d.tab().RefOf(d.ctx, node.BackendDOMNodeID)
		d.must(err)
		name := page.Shorten(strings.Join(strings.Fields(node.Name.Value.Str()), " "), 300)
		row, listed := rows[ref]
		c.controls++
		for counter, agrees := range map[*int]bool{&c.listed: listed, &c.sameName: listed && row.Name == name, &c.sameRole: row.Role == role} {
			if agrees {
				*counter++
			}
		}
		if row.Name != name || row.Role != role {
			d.t.Logf("%s: Chromium has %s %q, the list %s %q", d.list.URL, role, name, row.Role, row.Name)
		}
	}
}

func (c *tally) judge(t *testing.T) {
	t.Helper()
	share := func(count int) float64 { return 100 * float64(count) / float64(max(c.controls, 1)) }
	t.Logf("of %d controls, %.2f%% are listed, %.2f%% with the same name and %.2f%% with the same role",
		c.controls, share(c.listed), share(c.sameName), share(c.sameRole))
	if share(c.listed) < 99.5 || share(c.sameName) < 98 || share(c.sameRole) < 98 {
		t.Fail()
	}
}

func TestTheListAgreesWithTheAccessibilityTree(t *testing.T) {
	t.Run("names", func(t *testing.T) {
		html, err := os.ReadFile("testdata/names.html")
		if err != nil {
			t.Fatal(err)
		}
		var c tally
		c.compare(drive(t, string(html)))
		c.judge(t)
	})
	t.Run("Swagger UI", func(t *testing.T) {
		var paths []string
		for i := range 12 {
			paths = append(paths, fmt.Sprintf(`"/teas/%d/{id}": {put: {summary: "Brew", tags: ["tea %d"], responses: {200: {description: "Hot"}},
				parameters: [{name: "id", in: "path", required: true, schema: {type: "integer"}}, {name: "milk", in: "query", schema: {type: "boolean"}}],
				requestBody: {content: {"application/json": {schema: {type: "object"}}}}}}`, i, i%3))
		}
		site := sessiontest.Serve(t, `<link rel="stylesheet" href="/ui/swagger-ui.css"><div id="ui"></div><script src="/ui/swagger-ui-bundle.js"></script>
			<script>SwaggerUIBundle({dom_id: '#ui', docExpansion: 'full', filter: true, tryItOutEnabled: true,
				spec: {openapi: '3.0.0', info: {title: 'Teas', version: '1'}, paths: {`+strings.Join(paths, ",")+`}}})</script>`)
		site.Mux.Handle("/ui/", http.StripPrefix("/ui/", http.FileServer(http.Dir("../node_modules/swagger-ui-dist"))))
		d := driveSite(t, sessiontest.Start(t), site)
		d.awaitList(func(list *page.Snapshot) bool {
			return len(slices.DeleteFunc(slices.Clone(list.Elements), func(e page.Element) bool { return e.Name != "Execute" })) == len(paths)
		})
		var c tally
		c.compare(d)
		c.judge(t)
	})
	if *siteFolder != "" {
		t.Run(filepath.Base(*siteFolder), compareFolder)
	}
}

func compareFolder(t *testing.T) {
	d := drive(t, "")
	d.Mux.Handle("/site/", http.StripPrefix("/site/", http.FileServer(http.Dir(*siteFolder))))
	paths, err := filepath.Glob(filepath.Join(*siteFolder, *sitePages))
	d.must(err)
	var c tally
	for _, path := range paths {
		d.must(d.visit(d.URL + "site" + strings.TrimPrefix(path, filepath.Clean(*siteFolder))))
		c.compare(d)
	}
	c.judge(t)
}
