package export_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"dowser/actions/export"
	"dowser/session/playground"
	"dowser/session/sessiontest"
)

const password = "correct horse"

func TestMain(m *testing.M) { sessiontest.Main(m) }

// place is where a tool runs: its folder, and what it has in its environment.
type place struct {
	dir string
	env []string
}

func here() place { return place{dir: "."} }

func (p place) run(t *testing.T, name string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// A runner runs an export with the real framework, and returns what it printed.
type runner func(p place, t *testing.T, source string) (string, error)

// withEachFramework runs its subtests at once. They mostly wait for the page, so they share one of go test's parallel slots.
func withEachFramework(t *testing.T, test func(t *testing.T, framework string, run runner)) {
	t.Helper()
	var wg sync.WaitGroup
	for framework, run := range map[string]runner{"playwright": place.playwright, "rod": place.rod} {
		wg.Go(func() { t.Run(framework, func(t *testing.T) { test(t, framework, run) }) })
	}
	wg.Wait()
}

func (p place) playwright(t *testing.T, source string) (string, error) {
	t.Helper()
	modules := must(filepath.Abs("../../node_modules"))
	if _, err := os.Stat(modules); err != nil {
		t.Fatal("Playwright is not installed: run `make test`, or `npm ci` at the root")
	}
	if err := os.Symlink(modules, filepath.Join(p.dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	write(t, p.dir, "script.spec.ts", source)
	write(t, p.dir, "playwright.config.js",
		"module.exports = {timeout: 180000, use: {actionTimeout: 20000, launchOptions: {executablePath: process.env.DOWSER_BROWSER}}};")
	return p.run(t, "node", filepath.Join(modules, "@playwright/test/cli.js"), "test", "--reporter=line")
}

// rod builds in this module, which has the rod that users get.
func (p place) rod(t *testing.T, source string) (string, error) {
	t.Helper()
	binary := filepath.Join(p.dir, "replay")
	if out, err := here().run(t, "go", "build", "-o", binary, write(t, p.dir, "main.go", source)); err != nil {
		t.Fatalf("%s\n%s", out, source)
	}
	return p.run(t, binary)
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func servePlayground(t *testing.T) string {
	t.Helper()
	server := must(playground.Serve())
	t.Cleanup(server.Close)
	return server.Origin
}

func serveDialects(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	for pattern, file := range map[string]string{
		"/{$}": "testdata/dialects.html", "/sortable": "testdata/sortable.html", "/slow": "testdata/slow.html",
		"/widgets": "testdata/widgets.html", "/wrong": "testdata/wrong.html",
		"/sortable.js": "../../node_modules/sortablejs/Sortable.js",
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	}
	mux.HandleFunc("/save", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(700 * time.Millisecond) // a slow server is what is tested
		fmt.Fprint(w, "saved")
	})
	mux.HandleFunc("/state", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<body><script>document.write(document.cookie + ' storage=' + localStorage.storage)</script>`)
	})
	mux.HandleFunc("/guarded", func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "ada" || given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "<p>Welcome ada")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// furnish makes a place with the files and the secret that the scripts name.
func furnish(t *testing.T, origin string, env ...string) place {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "photo.txt", "a photo")
	write(t, dir, "state.json", `{
		"cookies": [{"name": "cookie", "value": "saved", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"}],
		"origins": [{"origin": `+strconv.Quote(origin)+`, "localStorage": [{"name": "storage", "value": "kept"}]}]}`)
	return place{dir, append(env, "DOWSER_BROWSER="+sessiontest.Browser(t), "DOWSER_SECRET_TOUR_PASSWORD="+password)}
}

// The scripts check, step by step, what the page received.
func TestExportsRunForReal(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]export.Options{
		"tour":     {BaseURL: servePlayground(t)},
		"dialects": {BaseURL: serveDialects(t)},
		"widgets":  {BaseURL: serveDialects(t)},
		"private":  {BaseURL: serveDialects(t), State: "state.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withEachFramework(t, func(t *testing.T, framework string, run runner) {
				source := must(export.Test(framework, sample(name), options))
				if out, err := run(furnish(t, options.BaseURL), t, source); err != nil {
					t.Errorf("%v\n%s", err, out)
				}
			})
		})
	}
}

// wrongSteps each fail on testdata/wrong.html, with words that match a regular expression.
func wrongSteps() map[string]string {
	return map[string]string{
		`expect text #total "99"`:                "Total 32",
		`expect text #total ""`:                  "Total 32",
		`click #covered`:                         "covered|intercepts|deadline",
		`double-click #covered`:                  "covered|intercepts|deadline",
		`click text=Ghost`:                       "covered|intercepts|deadline",
		`click #off`:                             "disabled|not enabled|deadline",
		`type #under "tea"`:                      "is covered by",
		`type #fixed "tea"`:                      "kept its old text",
		`type #jumpy "green tea"`:                "lost the focus",
		`select #stubborn "Large"`:               "undid the choice",
		`expect hidden .error`:                   `\.error`,
		`expect hidden text=In a frame`:          "In a frame",
		`expect hidden #host b`:                  "#host b",
		`expect hidden p:text-matches("a{2,1}")`: "Invalid regular expression|EvalError",
		`drag #one after #three`:                 "not after the target",
		`drag #one before #other`:                "not before the target",
		`drag #card on #total`:                   "did not take the drop",
	}
}

// One export has all the steps. Its comments become code that prints each one's failure and goes on, and its waits are cut short.
func TestAnExportFailsWhenThePageIsWrong(t *testing.T) {
	t.Parallel()
	origin, steps := serveDialects(t), slices.Sorted(maps.Keys(wrongSteps()))
	script := ""
	for _, step := range steps {
		script += "# begin\nvisit playground:/wrong\n" + step + "\n# end\n"
	}
	catching := map[string][]string{
		"playwright": {
			"// begin", "page.setDefaultTimeout(3000); console.log('STEP'); try {", "// end", "} catch (error) { console.log(error.message) }",
			"timeout: 5000", "timeout: 1000", "useInnerText: true", "useInnerText: true, timeout: 1000",
		},
		"rod": {"// begin", `fmt.Println("STEP", rod.Try(func() {`, "// end", "}))", "10 * time.Second", "3 * time.Second"},
	}
	withEachFramework(t, func(t *testing.T, framework string, run runner) {
		source := must(export.Test(framework, parse(script+"reload"), export.Options{}))
		source = strings.NewReplacer(catching[framework]...).Replace(source)
		source = regexp.MustCompile(`=1e4(,[\w$]+=1e3,)`).ReplaceAllString(source, "=300$1") // the timeout of src/aim.js, minified
		out, err := run(furnish(t, origin, "DOWSER_BASE_URL="+origin), t, source)
		failures := strings.Split(out, "STEP")[1:]
		if err != nil || len(failures) != len(steps) {
			t.Fatalf("%v\n%s", err, out)
		}
		for i, step := range steps {
			if want := wrongSteps()[step]; !regexp.MustCompile(want).MatchString(failures[i]) {
				t.Errorf("%s did not fail with %s: %s", step, want, failures[i])
			}
		}
	})
}
