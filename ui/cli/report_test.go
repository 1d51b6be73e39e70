package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"dowser/actions/journal"
)

// afterARun moves to an empty folder, with one journal, named "monday", in the state folder.
func afterARun(t *testing.T) {
	t.Helper()
	text, err := os.ReadFile("../../actions/journal/testdata/version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(xdg.Reload)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	xdg.Reload()
	t.Chdir(t.TempDir())
	if err := os.MkdirAll(journal.Dir(), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(journal.Dir(), "monday.jsonl"), text, 0o600); err != nil {
		t.Fatal(err)
	}
}

// wantAnswer runs a command line, whose output or error must hold want.
func wantAnswer(t *testing.T, line, stdin, want string) {
	t.Helper()
	var out strings.Builder
	root := rootCommand(&app{})
	root.SetArgs(strings.Fields(line))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	if err := root.ExecuteContext(t.Context()); err != nil {
		out.WriteString("error: " + err.Error())
	}
	if !strings.Contains(out.String(), want) {
		t.Errorf("dowser %s: %q is not in:\n%s", line, want, out.String())
	}
}

func TestReportTakesTheLastRunOrANamedOne(t *testing.T) {
	afterARun(t)
	wantAnswer(t, "report --list", "", "monday  4 steps, 1 bug")
	wantAnswer(t, "report", "", "report-monday.html\n")
	wantAnswer(t, "report monday -o bug.md", "", "bug.md\n")
	wantAnswer(t, "report --format markdown -o -", "", "# The total is NaN\n")
	wantAnswer(t, "report -o bug.md", "", "error: bug.md exists already")
	wantAnswer(t, "report tuesday", "", `error: there is no file or run named "tuesday"`)
	for name, start := range map[string]string{"report-monday.html": "<!doctype html>", "bug.md": "# The total", "bug-shot1.png": "\x89PNG"} {
		if text, err := os.ReadFile(name); err != nil || !strings.HasPrefix(string(text), start) {
			t.Errorf("%s starts %.20q (%v)", name, text, err)
		}
	}
}

func TestExportTakesARunAFileOrStdin(t *testing.T) {
	afterARun(t)
	if err := os.WriteFile("pay.dowser", []byte("visit shop.test\nclick #pay\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantAnswer(t, "export --to playwright", "", "page.locator('#remove').click()")
	text, _ := os.ReadFile(filepath.Join(journal.Dir(), "monday.jsonl"))
	if err := os.WriteFile("phone.jsonl", []byte(strings.Replace(string(text), "1280x720", "400x800", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantAnswer(t, "export --to playwright phone.jsonl", "", "width: 400, height: 800")
	wantAnswer(t, "export --to rod monday", "", `find(page, by{"css": "#remove"}).MustClick()`)
	wantAnswer(t, "export --to seleniumbase pay.dowser --base-url localhost:3000", "", `"http://localhost:3000")`)
	wantAnswer(t, "export --to playwright --state login.json -", "reload", "storageState: 'login.json'")
	wantAnswer(t, "export --to rod -", "reload\nclick 3", "error: stdin:2: the number 3")
	wantAnswer(t, "export pay.dowser", "", "error: say what to write with --to")
}
