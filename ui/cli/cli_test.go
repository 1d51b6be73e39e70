package cli

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"dowser/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

// superviseBrowser runs then in a command that has started a browser, and checks that its profile is gone afterwards.
func superviseBrowser(ctx context.Context, t *testing.T, then func()) (code int, stderr string) {
	t.Helper()
	tmp, err := os.MkdirTemp("", "cli") // Chromium's socket needs a short path
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(tmp)
	app := &app{}
	app.options.Browser = sessiontest.Browser(t)
	t.Setenv("TMPDIR", tmp)
	root := &cobra.Command{Run: func(cmd *cobra.Command, _ []string) {
		if _, err := app.start(cmd.Context()); err != nil {
			t.Error(err)
		}
		then()
	}}
	root.SetArgs([]string{})
	var out strings.Builder
	code = supervise(ctx, app, root, &out)
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return code, out.String()
}

func TestAPanicClosesTheBrowserAndIsShown(t *testing.T) {
	code, stderr := superviseBrowser(t.Context(), t, func() { panic("boom") })
	if code != exitSetUp || !strings.Contains(stderr, "boom") || !strings.Contains(stderr, "cli_test.go") {
		t.Errorf("got %d, %s", code, stderr)
	}
}

func TestACommandThatIgnoresASignalStillEnds(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	code, _ := superviseBrowser(ctx, t, func() {
		interrupt()
		<-t.Context().Done()
	})
	if code != exitInterrupted {
		t.Errorf("got exit code %d", code)
	}
}
