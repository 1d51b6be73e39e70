package session_test

import (
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func TestAStoppedBrowserFailsEveryStepUntilItIsResumed(t *testing.T) {
	// Any wait that ran to the load's limit would outlast the test.
	s := sessiontest.Launch(t, session.Options{Timeout: time.Second, LoadTimeout: time.Hour})
	d := driveSite(t, s, sessiontest.Serve(t, `<button onclick="log('alive')">Go</button>`))
	button := d.row("Go")
	s.SignalBrowser(syscall.SIGSTOP)
	err := d.visit(d.URL + "#" + strings.Repeat("more than a pipe holds ", 10_000))
	d.fails(err, page.Unresponsive, "the browser does not answer")
	d.isBlocked(page.Unresponsive)
	d.fails(d.step(clickErr(d, button)), page.Unresponsive, "the browser does not answer")
	_, tabErr := s.NewTab(d.ctx)
	d.fails(tabErr, page.Unresponsive, "the browser does not answer")

	group, _ := strconv.Atoi(regexp.MustCompile(`kill -CONT (-\d+)`).FindStringSubmatch(err.Error())[1])
	d.must(syscall.Kill(group, syscall.SIGCONT))
	d.awaitList(has("Go"))
	d.must(d.click("Go"))
	d.Expect(t, "alive")
}
