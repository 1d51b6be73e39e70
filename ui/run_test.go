package ui

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"

	"dowser/actions"
)

// The binary has no way to panic on request, so the test runs itself in a pseudo-terminal.
func TestAPanicRestoresTheTerminal(t *testing.T) {
	const inTerminal = "DOWSER_TEST_IN_TERMINAL"
	if os.Getenv(inTerminal) != "" {
		before, _ := term.GetState(os.Stdin.Fd())
		err := Run(t.Context(), Options{Keys: DefaultKeys(), Start: func(context.Context) (*actions.Executor, error) {
			_, _ = os.NewFile(3, "drawn").Read(make([]byte, 1))
			panic("boom")
		}})
		after, _ := term.GetState(os.Stdin.Fd())
		fmt.Println("restored:", reflect.DeepEqual(before, after), "error:", err)
		return
	}
	wait, drawn, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer wait.Close()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), inTerminal+"=1", "TERM=xterm"), []*os.File{wait}
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer tty.Close()
	var output strings.Builder
	for err == nil { // it ends with the process
		if _, err = io.CopyN(&output, tty, 1); strings.HasSuffix(output.String(), "Elements") {
			drawn.Close()
		}
	}
	_ = cmd.Wait() // the output says how it went
	_, shell, _ := strings.Cut(output.String(), ansi.ResetModeAltScreenSaveCursor)
	if !strings.Contains(shell, "restored: true error: a bug in dowser: boom") || !strings.Contains(shell, "run_test.go") {
		t.Errorf("got %q", output.String())
	}
}
