package session_test

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func TestAStartSweepsOnlyAbandonedProfiles(t *testing.T) {
	running := sessiontest.Launch(t, session.Options{})
	abandoned, err := os.MkdirTemp(filepath.Dir(running.ScratchPath()), "dowser-profile-") //nolint:usetesting // it must lie where a sweep looks
	if err != nil {
		t.Fatal(err)
	}
	next := sessiontest.Launch(t, session.Options{})
	if err := next.Close(); err != nil {
		t.Fatal(err)
	}
	if exists(abandoned) || exists(next.ScratchPath()) || !exists(running.ScratchPath()) {
		t.Errorf("abandoned: %v, closed: %v, running: %v", exists(abandoned), exists(next.ScratchPath()), exists(running.ScratchPath()))
	}
}

func TestABrowserThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "broken")
	if err := os.WriteFile(script, []byte("#!/bin/sh\necho 'libfoo is missing' >&2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for browser, want := range map[string]string{script: "libfoo is missing", script + "-not": "--browser"} {
		if _, err := session.Start(t.Context(), session.Options{Browser: browser}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const loginPage = `<button onclick="document.cookie = 'user=ada; max-age=999'; localStorage.theme = 'dark'">Log in</button>
	<script>log(document.cookie + ' ' + localStorage.theme)</script>`

func TestAProfileIsKeptAndServesOneBrowserAtATime(t *testing.T) {
	t.Parallel()
	site, profile := sessiontest.Serve(t, loginPage), t.TempDir()
	d := driveSite(t, sessiontest.Launch(t, session.Options{Profile: profile}), site)
	_, err := session.Start(t.Context(), session.Options{Browser: sessiontest.Browser(t), Profile: profile})
	if err == nil || !strings.HasPrefix(err.Error(), "the profile "+profile+" is in use by another browser") || strings.Contains(err.Error(), "\n") {
		t.Errorf("a second browser on the profile gives %v", err)
	}
	d.must(d.click("Log in"))
	d.must(d.s.Close())
	driveSite(t, sessiontest.Launch(t, session.Options{Profile: profile}), site)
	site.Expect(t, " undefined", "user=ada dark")
}

func TestStateCarriesALoginInAPrivateFile(t *testing.T) {
	t.Parallel()
	site, file := sessiontest.Serve(t, loginPage), filepath.Join(t.TempDir(), "state.json")
	d := driveSite(t, sessiontest.Launch(t, session.Options{}), site)
	d.must(d.click("Log in"))
	d.must(d.visit(site.CrossPage("elsewhere")))
	d.must(d.s.SaveState(d.ctx, file))
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || len(d.s.Tabs()) != 1 {
		t.Fatalf("the file is %v (%v), and the tabs are %v", info, err, d.s.Tabs())
	}
	saved, _ := os.ReadFile(file)
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(string(saved), "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	d = driveSite(t, sessiontest.Launch(t, session.Options{State: file}), site)
	if site.Expect(t, " undefined", "user=ada dark"); d.list.Tab != 1 {
		t.Errorf("the first tab is %d", d.list.Tab)
	}

	other := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(other, []byte("{\n secret-token"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.fails(d.s.SaveState(d.ctx, other), page.InvalidArgument, "not a saved state")
	if _, err := session.Start(t.Context(), session.Options{State: other}); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a bad file gives %v", err)
	}
}

// runningBrowser starts a browser with a debugging port, as another tool would, and returns its ws address.
func runningBrowser(t *testing.T, url string) string {
	t.Helper()
	args := []string{"--headless", "--remote-debugging-port=0", "--user-data-dir=" + t.TempDir(), "--disable-background-networking", "--window-size=900,700", url}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.Command(sessiontest.Browser(t), args...)
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stderr, err := browser.StderrPipe()
	if err = errors.Join(err, browser.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = browser.Process.Signal(syscall.SIGTERM)
		_ = browser.Wait()
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "DevTools listening on "); ok {
			return address
		}
	}
	t.Fatal("the browser opened no port")
	return ""
}

func TestAttachTakesPagesAsTheyAreAndLeavesThem(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, "")
	socket := runningBrowser(t, site.Page(`<div id="a">Listener</div><div id="host"></div><iframe onload="log('loaded')" src="`+
		site.CrossPage(`<button onclick="setTimeout(() => this.textContent += '!', 99)">Inner</button>`)+`"></iframe>
		<script>a.addEventListener('click', () => log(innerWidth)); host.attachShadow({mode: 'closed'}).innerHTML = '<button>Sealed</button>'</script>`))
	site.Expect(t, "loaded")
	port, _, _ := strings.Cut(strings.TrimPrefix(socket, "ws://"), "/")
	for i, address := range []string{socket, "http://" + port} {
		d := &driver{Site: site, t: t, ctx: t.Context(), s: sessiontest.Launch(t, session.Options{Attach: address})}
		d.must(d.step(nil))
		inner := "Inner" + strings.Repeat("!", i)
		d.lists("clickable Listener", "button Sealed", "button "+inner)
		d.must(d.click("Listener"))
		d.must(d.click(inner))
		d.lists("clickable Listener", "button Sealed", "button "+inner+"!")
		site.Expect(t, "900")
		d.must(d.s.Close())
	}
}

func TestAStepFollowsANewTabOfAnAttachedBrowser(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, "")
	opened := site.Page(`<button>Opened</button>`)
	socket := runningBrowser(t, site.Page(`<a href="`+opened+`" target="_blank">Link</a><button onclick="window.open('`+opened+`')">Popup</button><script>log('loaded')</script>`))
	site.Expect(t, "loaded")
	d := &driver{Site: site, t: t, ctx: t.Context(), s: sessiontest.Launch(t, session.Options{Attach: socket})}
	d.must(d.step(nil))
	for _, way := range []string{"Link", "Popup"} {
		d.must(d.click(way))
		if d.lists("button Opened"); d.list.URL != opened {
			t.Errorf("%s leads to %s", way, d.list.URL)
		}
		d.must(d.step(d.tab().Close(d.ctx)))
	}
	_, err := d.s.NewTab(d.ctx)
	d.must(err)
}
