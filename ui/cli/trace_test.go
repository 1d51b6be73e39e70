package cli

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dowser/session/sessiontest"
)

type traceLine struct {
	Kind, Method, Cause, Type, Detail, Outcome, Session string
	MS                                                  float64
}

// runCommandLine runs dowser with a script on stdin.
func runCommandLine(t *testing.T, script string, args ...string) (code int, stderr string) {
	t.Helper()
	app := &app{}
	root := rootCommand(app)
	root.SetArgs(args)
	root.SetIn(strings.NewReader(script))
	var out strings.Builder
	root.SetOut(&out)
	code = supervise(t.Context(), app, root, &out)
	return code, out.String()
}

// traceOf runs a script, and returns its trace as text and as lines.
func traceOf(t *testing.T, script string, flags ...string) (string, []traceLine) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	writeFile(t, path, `{"time":"of an earlier trace"}`)
	code, output := runCommandLine(t, script, append([]string{"run", "-", "--browser", sessiontest.Browser(t), "--trace", path}, flags...)...)
	if code != exitOK {
		t.Fatalf("exit code %d:\n%s", code, output)
	}
	text, err := os.ReadFile(path)
	if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the trace is %v: %v", info, err)
	}
	var lines []traceLine
	for row := range strings.Lines(string(text)) {
		var line traceLine
		if err := json.Unmarshal([]byte(row), &line); err != nil || line.Kind == "" {
			t.Fatalf("%v: %s", err, row)
		}
		lines = append(lines, line)
	}
	return string(text), lines
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestATraceSaysWhatAStepWaitedOn(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<button id="go" disabled onclick="fetch('/slow?ms=300').then(() => setTimeout(() => {}, 200))">Go</button>
		<button id="load" onclick="document.head.append(Object.assign(document.createElement('script'), {src: '/slow?ms=300'}))">Load</button>
		<script>load.addEventListener('click', () => setTimeout(() => go.disabled = false, 2500))</script>`)
	text, lines := traceOf(t, "visit "+site.URL+"\nclick #load\nclick #go\n")
	for _, want := range []traceLine{
		{Kind: "step", Type: "click", Outcome: "done", MS: 500},
		{Kind: "wait", Cause: "the page to load", Outcome: "done"},
		{Kind: "wait", Cause: "the browser's request", Detail: "a request for " + site.URL + "slow", Outcome: "done"},
		{Kind: "wait", Cause: "the page's request", Detail: "a request for /slow", Outcome: "done", MS: 1},
		{Kind: "wait", Cause: "the page's timer", Detail: "a timer of 200 ms", Outcome: "done", MS: 1},
		{Kind: "wait", Cause: "a retry after disabled", Detail: `[0] button "Go" is disabled`, Outcome: "done"},
		{Kind: "send", Method: "Input.dispatchMouseEvent", Type: "mousePressed", Session: "any"},
		{Kind: "reply", Method: "Runtime.callFunctionOn", Outcome: "done", MS: 1, Session: "any"},
		{Kind: "event", Method: "Network.responseReceived", Type: "Fetch", MS: 100, Session: "any"},
	} {
		if !slices.ContainsFunc(lines, func(got traceLine) bool {
			if got.Session != "" {
				got.Session = "any"
			}
			got.MS = min(got.MS, want.MS)
			return got == want
		}) {
			t.Errorf("no line is like %+v", want)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

// Each secret is in letters that nothing else in a trace has, so one letter of it is a leak, however it is split.
func TestATraceHoldsNoSecret(t *testing.T) {
	const named, literal, late, login, stored = `жук"\щит`, "αβγδ/εζηθ", "אבגדהוזח", "ბგდევზთი", "աբգդեզէը"
	const inURL, cookie, inPath = "Zq7xWv9kJ", "Qz8jXk3vW", "plainlookingword"
	t.Setenv("DOWSER_SECRET_NAMED", named)
	t.Setenv("DOWSER_SECRET_PATH", inPath)
	site := sessiontest.Serve(t, `<form method="post" action="/echo"><input type="password" name="a" id="a"><input type="password" name="b" id="b">
		<input name="c" id="c" aria-label="Note" oninput="type = 'password'"><input type="password" id="d" onchange="fetch('/later/' + value)"><button>Send</button></form>
		<script>oninput = e => { console.log(e.target.value); fetch('/key/' + e.data); fetch('data:,' + e.data); document.title = e.target.value }
		onclick = () => fetch('/slow?ms=50&all=' + a.value + b.value + localStorage.key, {headers: {'X-Token': document.cookie}})</script>`)
	site.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	site.Mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != login {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "Inside")
	})
	state := filepath.Join(t.TempDir(), "state.json")
	writeFile(t, state, fmt.Sprintf(`{"cookies": [{"name": "id", "value": %q, "url": %q}], "origins": [{"origin": %[2]q, "localStorage": [{"name": "key", "value": %q}]}]}`,
		cookie, site.URL, stored))
	text, lines := traceOf(t, strings.Join([]string{
		"visit " + site.URL, "type #a $NAMED", "type #b " + literal, "type #c " + late, "type #d $PATH", "screenshot " + filepath.Join(t.TempDir(), "shot.png"),
		"click button", "save-state " + state, "visit " + site.URL + "private", "auth ada " + login, "expect text Inside",
		"visit " + strings.Replace(site.URL, "//", "//ada:"+inURL+"@", 1),
	}, "\n"), "--state", state)

	for _, spelling := range []string{inURL, cookie, inPath, `\u`, "%", "iVBOR", base64.StdEncoding.EncodeToString([]byte("ada:" + login))[:12]} {
		if at := strings.Index(text, spelling); at >= 0 {
			t.Errorf("the trace has %q: %s", spelling, text[max(0, at-200):at+20])
		}
	}
	if at := strings.IndexFunc(text, func(r rune) bool { return r > '~' }); at >= 0 {
		t.Errorf("the trace has a secret's letter: %s", text[max(0, at-200):at+20])
	}
	keys := 0
	for _, line := range lines {
		if strings.Contains(line.Detail, "/key/") || (line.Method == "Input.dispatchKeyEvent" && line.Type+line.Detail != "") {
			t.Errorf("a key can be read from %+v", line)
		}
		if line.Method == "Input.dispatchKeyEvent" {
			keys++
		}
	}
	if keys == 0 || !strings.Contains(text, "/later/$PATH") || !strings.Contains(text, "Fetch.continueWithAuth") {
		t.Error("the trace lacks the messages that had the secrets")
	}
}

func TestABadTraceFileIsRefusedBeforeTheBrowserStarts(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	script := filepath.Join(folder, "a.dowser")
	writeFile(t, script, "list\n")
	for path, want := range map[string]string{
		filepath.Join(folder, "none", "trace"): "cannot write --trace",
		folder:                                 "is a directory",
		script:                                 "exists and is not a trace",
	} {
		for _, command := range [][]string{{"run", script}, {"mcp"}} {
			code, stderr := runCommandLine(t, "", append(command, "--browser", filepath.Join(folder, "no-browser"), "--trace", path)...)
			if code != exitSetUp || !strings.Contains(stderr, want) {
				t.Errorf("%s --trace %s gives %d: %s", command[0], path, code, stderr)
			}
		}
	}
	if kept, _ := os.ReadFile(script); string(kept) != "list\n" {
		t.Errorf("the script is now %q", kept)
	}
}
