// Package e2e tests the built binary from outside, as a shell or an agent's client uses it.
package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dowser/session/sessiontest"
	_ "dowser/ui/cli" // so that go test does not reuse a result from before the binary changed
)

// waitTimeout bounds a wait that should end at once, on a machine that may be busy.
const waitTimeout = time.Minute

func TestMain(m *testing.M) {
	code, err := withBinary(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

// withBinary runs the tests with a fresh dowser first on PATH.
func withBinary(m *testing.M) (int, error) {
	bin, err := os.MkdirTemp("", "e2e-bin")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(bin)
	// Under -race the binary gets the detector too, and a race changes its exit code.
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", "-race="+strconv.FormatBool(race), "-o", bin, "dowser").CombinedOutput(); err != nil {
		return 1, fmt.Errorf("%w: %s", err, out)
	}
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return 1, err
	}
	return sessiontest.Run(m), nil
}

// shortTempDir is for TMPDIR: Chromium puts a socket there, whose path must be short.
func shortTempDir(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "e2e") //nolint:usetesting // t.TempDir has the test's name in it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

// TestScripts runs testdata/*.txtar. Each script's files are served at $SITE, and with a bad certificate at $UNTRUSTED_SITE.
func TestScripts(t *testing.T) {
	t.Parallel()
	browser := sessiontest.Browser(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			files := http.NewServeMux()
			files.Handle("/", http.FileServer(http.Dir(env.WorkDir)))
			files.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			for name, serve := range map[string]func(http.Handler) *httptest.Server{"SITE": httptest.NewServer, "UNTRUSTED_SITE": httptest.NewTLSServer} {
				site := serve(files)
				env.Defer(site.Close)
				env.Setenv(name, site.URL)
			}
			env.Setenv("GORACE", os.Getenv("GORACE"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("TMPDIR", shortTempDir(t))
			env.Setenv("DOWSER_BROWSER", browser)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "steps": steps},
	})
}

// exits runs a command, and checks its exit code and that it left nothing behind: exits CODE COMMAND…
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := exitCode(ts.Exec(args[1], args[2:]...)); got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
	ts.Check(leftBehind(ts.Getenv("TMPDIR")))
}

// steps writes a script from its arguments, one a line: steps FILE STEP…
func steps(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], "\n")+"\n"), 0o600))
}

func exitCode(err error) int {
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // exec returns it unwrapped
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// leftBehind finds the files in a run's TMPDIR, and the processes that name it.
func leftBehind(tmp string) error {
	if files, _ := filepath.Glob(tmp + "/*"); len(files) > 0 {
		return fmt.Errorf("left behind: %v", files)
	}
	// Chromium's helpers notice their browser's end a moment later.
	for deadline := time.Now().Add(waitTimeout); ; time.Sleep(20 * time.Millisecond) {
		processes, err := exec.Command("ps", "-Aww", "-o", "args").Output()
		if err != nil || !strings.Contains(string(processes), tmp+"/") {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("a process with its profile in %s still runs", tmp)
		}
	}
}
