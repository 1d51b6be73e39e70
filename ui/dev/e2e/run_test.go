package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dowser/session/sessiontest"
)

// process is a program that answers on stdout.
type process struct {
	*exec.Cmd
	t   *testing.T
	tmp string
	in  io.WriteCloser
	out io.ReadCloser
	// lines reads out.
	lines *bufio.Reader
}

func command(t *testing.T, name string, args ...string) (cmd *exec.Cmd, tmp string) {
	t.Helper()
	cmd, tmp = exec.CommandContext(t.Context(), name, args...), shortTempDir(t)
	cmd.Env = append(os.Environ(), "TMPDIR="+tmp, "DOWSER_BROWSER="+sessiontest.Browser(t))
	cmd.Stderr = t.Output()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd, tmp
}

func start(t *testing.T, name string, args ...string) *process {
	t.Helper()
	p := &process{t: t}
	p.Cmd, p.tmp = command(t, name, args...)
	p.in, _ = p.StdinPipe()
	p.out, _ = p.StdoutPipe()
	p.lines = bufio.NewReader(p.out)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() })
	return p
}

func (p *process) line() string {
	p.t.Helper()
	line, err := p.lines.ReadString('\n')
	if err != nil {
		p.t.Fatalf("%s gave no answer: %v", p.Path, err)
	}
	return strings.TrimSpace(line)
}

type answer struct {
	OK    bool
	Error struct{ Kind, Message string }
	Page  struct {
		Title    string
		Elements []struct{ Name string }
	}
}

// step sends one step, and reads its answer while stdin stays open.
func (p *process) step(step string) (a answer) {
	p.t.Helper()
	fmt.Fprintln(p.in, step)
	if line := p.line(); json.Unmarshal([]byte(line), &a) != nil {
		p.t.Fatalf("%s: not JSON: %s", step, line)
	}
	return a
}

func (p *process) endsWith(code int) {
	p.t.Helper()
	if got := exitCode(p.Wait()); got != code {
		p.t.Errorf("exit code %d, want %d", got, code)
	}
	if err := leftBehind(p.tmp); err != nil {
		p.t.Error(err)
	}
}

func TestEachLineOnStdinIsAnsweredBeforeTheNext(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<button onclick="log('hit')">Go</button>`)
	p := start(t, "dowser", "run", "--json", "--keep-going", "-")
	for _, c := range [][2]string{{"visit " + site.URL, ""}, {"clik 0", "invalid_step"}, {"click 1", "invalid_index"}, {"click 0", ""}} {
		if a := p.step(c[0]); a.Error.Kind != c[1] || a.OK != (c[1] == "") || len(a.Page.Elements) != 1 {
			t.Errorf("%s: got %+v", c[0], a)
		}
	}
	site.Expect(t, "hit")
	p.in.Close()
	p.endsWith(1)
}

func TestASignalLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for signal, busyWith := range map[syscall.Signal]string{syscall.SIGINT: "", syscall.SIGQUIT: "", syscall.SIGTERM: "click text=Spin", syscall.SIGHUP: "hover-click text=Peek #never"} {
		t.Run(signal.String(), func(t *testing.T) {
			site := sessiontest.Serve(t, `<p onmouseenter="log('busy')">Peek</p><button onmousedown="log('busy')" onclick="for (;;);">Spin</button>`)
			p := start(t, "dowser", "run", "--json", "--timeout", "1h", "--settle-timeout", "1h", "-")
			p.step("visit " + site.URL)
			if leftBehind, _ := filepath.Glob(p.tmp + "/*"); len(leftBehind) == 0 {
				t.Fatal("the profile is not where this test looks for it")
			}
			if busyWith != "" {
				fmt.Fprintln(p.in, busyWith)
				site.Expect(t, "busy")
			}
			if err := p.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			p.endsWith(130)
		})
	}
}

func TestAClosedPipeLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	p := start(t, "dowser", "run", "--json", "-")
	p.step("list")
	p.out.Close()
	fmt.Fprintln(p.in, "list")
	p.endsWith(2)
}

func TestAScriptSavedOnWindowsRuns(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<input oninput="value.endsWith('é') && log(value)">`)
	path := filepath.Join(t.TempDir(), "saved.dowser")
	if err := os.WriteFile(path, []byte("\ufeff# Order.\r\nVisit "+site.URL+" \r\n\r\n\tTYPE 0 café\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := start(t, "dowser", "run", path)
	p.endsWith(0)
	site.Expect(t, "café")
}
