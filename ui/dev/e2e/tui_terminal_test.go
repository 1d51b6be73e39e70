package e2e

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"charm.land/cvt"
	"github.com/creack/pty"

	"dowser/session/sessiontest"
)

const (
	enter = "\r"
	esc   = "\x1b"
	up    = "\x1b[A"
	down  = "\x1b[B"
	ctrlC = "\x03"
	ctrlU = "\x15"
)

func paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// terminal is the binary in a pseudo-terminal, with an emulator for a screen.
type terminal struct {
	*process
	// home is the run's home and working folder.
	home string
	tty  *os.File

	mu     sync.Mutex
	screen *cvt.Emulator
	raw    strings.Builder
	drawn  chan struct{}
	ended  chan struct{}
}

// setting changes how a test's dowser is started.
type setting func(*exec.Cmd)

func flags(args ...string) setting {
	return func(cmd *exec.Cmd) { cmd.Args = append(cmd.Args, args...) }
}

func env(vars ...string) setting {
	return func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, vars...) }
}

func homeAt(home string) setting {
	return func(cmd *exec.Cmd) {
		cmd.Dir = home
		env("HOME="+home, "XDG_STATE_HOME="+home+"/state", "XDG_CONFIG_HOME="+home+"/config")(cmd)
	}
}

// launch starts dowser on a screen of 80x24.
func launch(t *testing.T, settings ...setting) *terminal {
	t.Helper()
	u := &terminal{
		process: &process{t: t}, home: t.TempDir(), screen: cvt.NewEmulator(80, 24),
		drawn: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	u.Cmd, u.tmp = command(t, "dowser")
	u.Stderr = nil
	for _, set := range append([]setting{homeAt(u.home), env("TERM=xterm-256color", "NO_COLOR=")}, settings...) {
		set(u.Cmd)
	}
	var err error
	if u.tty, err = pty.StartWithSize(u.Cmd, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(u.tty, u.screen) }() // the emulator's answers to queries
	go func() { _, _ = io.Copy(u, u.tty); close(u.ended) }()
	t.Cleanup(func() {
		_ = u.Wait()
		_ = errors.Join(u.tty.Close(), u.screen.InputPipe().(io.Closer).Close())
	})
	return u
}

// browse opens a scrap of HTML in the TUI.
func browse(t *testing.T, html string, settings ...setting) (*terminal, *sessiontest.Site) {
	t.Helper()
	site := sessiontest.Serve(t, html)
	u := launch(t, append(settings, flags(site.URL))...)
	u.sees("✓", "● settled")
	return u, site
}

// Write takes the program's output.
func (u *terminal) Write(output []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	select {
	case u.drawn <- struct{}{}:
	default:
	}
	u.raw.Write(output)
	return u.screen.Write(output)
}

// text is the screen, with each run of white space as one space.
func (u *terminal) text() (folded, whole string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	whole = u.screen.String()
	return strings.Join(strings.Fields(whole), " "), whole
}

func (u *terminal) output() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.raw.String()
}

// types sends keys in one burst, after the pause in which a person would read
// the screen: dowser drops what follows a failure more closely than that.
func (u *terminal) types(keys string) *terminal {
	u.t.Helper()
	time.Sleep(25 * time.Millisecond)
	if _, err := u.tty.WriteString(keys); err != nil {
		u.t.Fatal(err)
	}
	return u
}

// sees waits for a screen that shows all of the texts, but none of those that start with "not ".
func (u *terminal) sees(texts ...string) *terminal {
	u.t.Helper()
	for deadline := time.After(waitTimeout); ; {
		folded, whole := u.text()
		unmet := ""
		for _, text := range texts {
			if absent, negated := strings.CutPrefix(text, "not "); strings.Contains(folded, absent) == negated {
				unmet = text
			}
		}
		if unmet == "" {
			return u
		}
		select {
		case <-u.drawn:
		case <-deadline:
			u.t.Fatalf("wanted %q on this screen:\n%s", unmet, whole)
		}
	}
}

func (u *terminal) resize(cols, rows uint16) *terminal {
	u.t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.screen.Resize(int(cols), int(rows))
	if err := pty.Setsize(u.tty, &pty.Winsize{Cols: cols, Rows: rows}); err != nil {
		u.t.Fatal(err)
	}
	return u
}

// endsWith checks the exit code, that nothing is left behind, and that the shell gets its screen back.
func (u *terminal) endsWith(code int) {
	u.t.Helper()
	u.process.endsWith(code)
	<-u.ended
	if u.screen.IsAltScreen() || u.screen.CursorHidden() {
		u.t.Error("the terminal was not restored")
	}
}

func TestTheTUIEndsWithItsTerminalEvenWithoutASignal(t *testing.T) {
	t.Parallel()
	p := &process{t: t}
	p.Cmd, p.tmp = command(t, "dowser", sessiontest.Serve(t, `<button>Ready</button>`).URL)
	homeAt(t.TempDir())(p.Cmd)
	p.Env, p.Stderr = append(p.Env, "TERM=xterm"), nil
	// It does not become the controlling terminal, so its end sends no SIGHUP.
	tty, err := pty.StartWithAttrs(p.Cmd, &pty.Winsize{Cols: 80, Rows: 24}, &syscall.SysProcAttr{Setsid: true})
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(waitTimeout, func() { _ = p.Process.Kill() }).Stop()
	for output := new(strings.Builder); !strings.HasSuffix(output.String(), "Ready"); {
		if _, err := io.CopyN(output, tty, 1); err != nil {
			t.Fatalf("%v after %q", err, output)
		}
	}
	tty.Close()
	p.endsWith(130)
}
