package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"dowser/session/chrome"
)

// answerTimeout is how long any one answer may take.
const answerTimeout = time.Minute

// command prepares a program that keeps its files in the benchmark's folder.
func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = b.home
	cmd.Env = append(os.Environ(), "DOWSER_BROWSER="+b.browser, "XDG_STATE_HOME="+b.home, "XDG_CONFIG_HOME="+b.home)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// stop asks a program to end, and waits until it has.
func stop(cmd *exec.Cmd) {
	_ = cmd.Cancel() // it may have ended already
	_ = cmd.Wait()   // and it reports the signal as a failure
}

// wrapBrowser writes the script by which every tool starts the browser, and returns the browser's version.
func (b *bench) wrapBrowser(ctx context.Context) (string, error) {
	path, err := chrome.Find(os.Getenv("DOWSER_BROWSER"))
	if err != nil {
		return "", err
	}
	flags := `--no-first-run --disable-background-networking --disable-component-update --disable-sync ` +
		`--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	b.browser = filepath.Join(b.home, "browser")
	script := "#!/bin/sh\nexec '" + strings.ReplaceAll(path, "'", `'\''`) + `' "$@" ` + flags + "\n"
	if err := os.WriteFile(b.browser, []byte(script), 0o700); err != nil {
		return "", err
	}
	version, err := exec.CommandContext(ctx, b.browser, "--version").Output()
	return strings.TrimSpace(string(version)), err
}

// bareBrowser is a browser that no tool has started, with a debugging port.
type bareBrowser struct {
	cmd     *exec.Cmd
	address string
}

func (b *bench) startBareBrowser(ctx context.Context, url string) (*bareBrowser, error) {
	profile, err := os.MkdirTemp(b.home, "profile")
	if err != nil {
		return nil, err
	}
	cmd := b.command(ctx, b.browser, "--headless", "--remote-debugging-port=0", "--window-size=1280,860", "--user-data-dir="+profile, url)
	log, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }() // or it would block on a full pipe
			return &bareBrowser{cmd, address}, nil
		}
	}
	return nil, errors.Join(errors.New("the browser opened no debugging port"), cmd.Wait())
}

func (b *bareBrowser) close() { stop(b.cmd) }
