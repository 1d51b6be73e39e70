package session_test

import (
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/sessiontest"
)

func TestAPageFindsWhatItWouldInABareBrowser(t *testing.T) {
	site := sessiontest.Serve(t, `<script src="/probe.js"></script><button>Go</button>`)
	site.Mux.HandleFunc("/probe.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/probe.js") })
	reports := make(chan string, 2)
	site.Mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		report, _ := io.ReadAll(r.Body) // a cut one differs
		reports <- string(report)
	})
	next := func() []string {
		select {
		case report := <-reports:
			lines := strings.Split(report, "\n")
			if len(lines) < 10_000 {
				t.Fatalf("the report is only %q", report)
			}
			return lines
		case <-time.After(time.Minute):
			t.Fatal("the page sent no report")
			return nil
		}
	}

	bare := exec.Command(sessiontest.Browser(t), "--headless", "--no-sandbox", "--no-first-run", "--password-store=basic", "--use-mock-keychain",
		"--user-data-dir="+t.TempDir(), site.URL)
	bare.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := bare.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-bare.Process.Pid, syscall.SIGKILL)
		_ = bare.Wait()
	})
	want := next()

	// The load is a step, so the page is probed while its work is being followed.
	driveSite(t, sessiontest.Launch(t, session.Options{SettleTimeout: time.Minute, Timeout: time.Minute}), site)
	got := next()
	differences := 0
	for i := 0; i < min(len(got), len(want)) && differences < 20; i++ {
		if got[i] != want[i] {
			differences++
			t.Errorf("under dowser: %.600s\nbare:         %.600s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Errorf("the page gave %d answers, and %d in a bare browser", len(got), len(want))
	}
}
