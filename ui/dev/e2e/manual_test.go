package e2e

import (
	"os"
	"strings"
	"testing"
)

// TestTheDebuggingWalkthroughIsWhatDowserPrints runs the page's "> " lines, and looks for the lines below them in the output.
func TestTheDebuggingWalkthroughIsWhatDowserPrints(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/debugging.md")
	if err != nil {
		t.Fatal(err)
	}
	var steps, shown []string
	inSession := false
	for line := range strings.Lines(string(manual)) {
		step, isStep := strings.CutPrefix(line, "> ")
		switch inSession = isStep || inSession && line != "```\n"; {
		case isStep:
			steps = append(steps, step)
		case inSession:
			shown = append(shown, strings.TrimSpace(line))
		}
	}
	cmd, _ := command(t, "dowser", "run", "--quiet", "-")
	cmd.Stdin = strings.NewReader(strings.Join(steps, ""))
	out, err := cmd.Output()
	if err != nil || len(shown) == 0 {
		t.Fatalf("%v, with %d lines to look for:\n%s", err, len(shown), out)
	}
	for _, line := range shown {
		if !strings.Contains(string(out), line) {
			t.Errorf("%s\nis not in\n%s", line, out)
		}
	}
}
