package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dowser/session/sessiontest"
)

const brewing = `msg.payload = ["green", (1 + 2)].join(" tea "); return msg;`

// A tester wires and deploys a flow in the TUI; its recording and its Playwright export each make the same flow again.
func TestAJourneyThroughNodeRED(t *testing.T) {
	t.Parallel()
	first := serveNodeRED(t)
	u := launch(t, flags("--timeout", "30s", first))
	choose := func(words string) string { return "/" + ctrlU + words + enter }
	u.sees("Visited").types(":wait text=inject" + enter).sees("is visible")
	u.types(choose("inject draggable")+"d+250 -300"+enter).sees("appeared", `new text "timestamp`)
	u.types(choose("function draggable")+"d+450 -250"+enter).sees("appeared", `new text "function 1`)
	u.types(choose("debug draggable")+"d+650 -100"+enter).sees("appeared", `new text "debug 1`)
	u.types(choose("timestamp output")+"d"+choose("function input")+enter).sees(`"timestamp · output" onto`, "appeared")
	u.types(choose("function output")+"d"+choose("debug input")+enter).sees(`"function 1 · output" onto`, "appeared")
	u.types(choose("function 1 draggable") + "C").sees("Double-clicked")
	u.types(choose("Editor content")).sees("textbox Editor content")
	u.types("i" + ctrlU + brewing + enter).sees("Typed")
	u.types(choose("Done") + "c").sees(`button "Done"`)
	u.types(choose("link Deploy") + "c").sees(`link "Deploy"`)
	u.types(choose("timestamp button") + "c").sees(`"timestamp · button"`)
	u.types(`:expect text "green tea 3"` + enter).sees("As expected")
	u.types("w" + ctrlU + "flow.dowser" + enter).sees("Wrote flow.dowser")
	u.types(ctrlC).endsWith(130)
	wantFlow(t, first)

	recorded, err := os.ReadFile(filepath.Join(u.home, "flow.dowser"))
	if err != nil {
		t.Fatal(err)
	}
	// on runs commands in a folder that has the recording, aimed at a new Node-RED.
	on := func(t *testing.T, commands string) {
		t.Helper()
		address, folder := serveNodeRED(t), t.TempDir()
		for name, text := range map[string]string{
			"flow.dowser":          strings.ReplaceAll(string(recorded), first, address),
			"playwright.config.js": "module.exports = {timeout: 180000, use: {launchOptions: {executablePath: process.env.DOWSER_BROWSER}}};",
		} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", commands)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "DOWSER_BROWSER="+sessiontest.Browser(t), "MODULES="+nodeModules(t))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s\n%s", err, out, recorded)
		}
		wantFlow(t, address)
	}
	t.Run("replay", func(t *testing.T) { on(t, "dowser run --quiet --timeout 30s flow.dowser") })
	t.Run("playwright", func(t *testing.T) {
		on(t, `ln -s "$MODULES" node_modules; dowser export --to playwright flow.dowser >flow.spec.ts
			node node_modules/@playwright/test/cli.js test --reporter=line`)
	})
}

func nodeModules(t *testing.T) string {
	t.Helper()
	modules, err := filepath.Abs("../../../node_modules")
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

// serveNodeRED starts Node-RED with no flows, and returns its address once it answers.
func serveNodeRED(t *testing.T) string {
	t.Helper()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port, data := free.Addr().(*net.TCPAddr).Port, t.TempDir()
	settings := fmt.Sprintf(`module.exports = {uiHost: '127.0.0.1', uiPort: %d, flowFile: 'flows.json', credentialSecret: false,
		telemetry: {enabled: false, updateNotification: false}, externalModules: {palette: {allowInstall: false}},
		editorTheme: {tours: false, palette: {catalogues: []}}}`, port)
	if err := errors.Join(free.Close(), os.WriteFile(filepath.Join(data, "settings.js"), []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "node", filepath.Join(nodeModules(t), "node-red/red.js"), "--userDir", data)
	out, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(out, &said)); lines.Scan(); {
		if strings.Contains(lines.Text(), "Started flows") {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return fmt.Sprintf("http://127.0.0.1:%d/", port)
		}
	}
	t.Fatalf("Node-RED did not start; `make test` installs it:\n%s", said.String())
	return ""
}

// wantFlow checks what the server was given to run: inject, wired to the edited function, wired to debug.
func wantFlow(t *testing.T, address string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"flows", nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var nodes []struct {
		ID, Type, Func string
		Wires          [][]string
	}
	if err := json.NewDecoder(response.Body).Decode(&nodes); err != nil {
		t.Fatal(err)
	}
	types := map[string]string{}
	for _, node := range nodes {
		types[node.ID] = node.Type
	}
	var got []string
	for _, node := range nodes {
		for _, to := range slices.Concat(node.Wires...) {
			got = append(got, strings.TrimSpace(node.Type+" → "+types[to]+" "+node.Func))
		}
	}
	if want := []string{"inject → function", "function → debug " + brewing}; !slices.Equal(got, want) {
		t.Errorf("the flow is %q, want %q", got, want)
	}
}
