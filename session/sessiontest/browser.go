// Package sessiontest gives tests a real browser, and pages on loopback that
// report what they received.
package sessiontest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/chrome"
)

// pool holds what a package's tests share: starting a browser costs more than most tests do.
var pool struct {
	sync.Mutex
	folder string
	idle   []*session.Session
}

// Main runs a package's tests, then closes their browsers. Call it from TestMain.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is [Main] for a TestMain that has more to do. It returns the exit code.
func Run(m interface{ Run() int }) int {
	code := m.Run()
	pool.Lock()
	defer pool.Unlock()
	for _, s := range pool.idle {
		if err := s.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "closing a browser:", err)
			code = 1
		}
	}
	if pool.folder != "" {
		os.RemoveAll(pool.folder)
	}
	return code
}

// Browser returns the path of a script that runs the installed browser, able to
// reach loopback only. A missing browser fails the test.
func Browser(t testing.TB) string {
	t.Helper()
	pool.Lock()
	defer pool.Unlock()
	if pool.folder == "" {
		found, err := chrome.Find(os.Getenv("DOWSER_BROWSER"))
		if err != nil {
			t.Fatal(err)
		}
		folder, err := os.MkdirTemp("", "dowser-test-") //nolint:usetesting // it outlives the test
		if err != nil {
			t.Fatal(err)
		}
		script := "#!/bin/sh\nexec " + strconv.Quote(found) +
			` "$@" --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"` + "\n"
		if err := os.WriteFile(filepath.Join(folder, "browser"), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		pool.folder = folder
	}
	return filepath.Join(pool.folder, "browser")
}

// Launch starts a browser for this test alone. Downloads go to a temporary folder unless the options name one.
func Launch(t testing.TB, opts session.Options) *session.Session {
	t.Helper()
	if opts.Downloads == "" {
		opts.Downloads = t.TempDir()
	}
	s := launch(t, opts)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("closing the browser: %v", err)
		}
	})
	return s
}

func launch(t testing.TB, opts session.Options) *session.Session {
	t.Helper()
	if opts.Browser == "" {
		opts.Browser = Browser(t)
	}
	s, err := session.Start(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Start lends the test a shared browser, with one fresh tab. Its number is
// whatever comes next, and cookies are left from earlier tests; use [Launch] where that matters.
func Start(t testing.TB) *session.Session {
	t.Helper()
	browser := Browser(t)
	var s *session.Session
	pool.Lock()
	if last := len(pool.idle) - 1; last >= 0 {
		s, pool.idle = pool.idle[last], pool.idle[:last]
	}
	pool.Unlock()
	if s == nil {
		s = launch(t, session.Options{Downloads: filepath.Join(filepath.Dir(browser), "downloads")})
	}
	t.Cleanup(func() {
		if t.Failed() || refresh(s) != nil {
			s.Close()
			return
		}
		pool.Lock()
		defer pool.Unlock()
		pool.idle = append(pool.idle, s)
	})
	return s
}

// refresh leaves a browser with one new tab, of the default size.
func refresh(s *session.Session) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	used := s.Tabs()
	if _, err := s.NewTab(ctx); err != nil {
		return err
	}
	for _, old := range used {
		if tab, err := s.Tab(old.Number); err == nil {
			if err := tab.Close(ctx); err != nil {
				return err
			}
		}
	}
	if width, height := s.Viewport(); width != session.DefaultWidth || height != session.DefaultHeight {
		if err := s.SetViewport(ctx, session.DefaultWidth, session.DefaultHeight); err != nil {
			return err
		}
	}
	_, err := s.Settle(ctx)
	return err
}

// Open serves a scrap of HTML, and loads it in a shared browser.
func Open(t testing.TB, html string) (*session.Session, *Site) {
	t.Helper()
	site := Serve(t, html)
	s := Start(t)
	Visit(t, s, site.URL)
	return s, site
}

// Visit loads a URL in the current tab, and waits for it to settle.
func Visit(t testing.TB, s *session.Session, url string) {
	t.Helper()
	err := s.Current().Visit(t.Context(), url)
	if _, settleErr := s.Settle(t.Context()); err != nil || settleErr != nil {
		t.Fatalf("visit %s: %v, %v", url, err, settleErr)
	}
}
