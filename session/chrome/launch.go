package chrome

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"dowser/session/page"
)

// process is a browser that dowser launched. It speaks CDP over descriptors 3
// and 4, so no port is open, and it exits by itself when dowser's end closes.
type process struct {
	cmd     *exec.Cmd
	profile string
	out     *os.File
	in      *os.File
	reader  *bufio.Reader
	stderr  tail
	exited  chan struct{}
}

func launch(o Options, scratch *Scratch) (*process, error) {
	path, err := Find(o.Browser)
	if err != nil {
		return nil, err
	}
	scratch.releaseProfile() // after a browser that was killed
	profile, err := filepath.Abs(cmp.Or(o.Profile, scratch.profile()))
	if err != nil {
		return nil, err
	}
	theirIn, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	in, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	defer theirOut.Close()

	p := &process{profile: profile, out: out, in: in, reader: bufio.NewReaderSize(in, 1<<16), exited: make(chan struct{})}
	p.cmd = exec.Command(path, browserFlags(o, profile)...)
	p.cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	p.cmd.Env = withoutApplications(slices.DeleteFunc(os.Environ(), isSecret), scratch.Path)
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = 100 * time.Millisecond // its helpers hold stderr open
	// In a group of its own, it is spared the terminal's ctrl+c, and can be ended with all its helpers.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", path, err), in.Close(), out.Close())
	}
	go func() {
		_ = p.cmd.Wait() // how it ended shows in its stderr
		close(p.exited)
	}()
	return p, nil
}

func isSecret(variable string) bool { return strings.HasPrefix(variable, "DOWSER_SECRET_") }

// withoutApplications stops the one link to an application that the session cannot, a new frame's src.
// On Linux the browser first asks xdg-settings whether it is itself the application for a link, and drops the link if so.
func withoutApplications(env []string, scratch string) []string {
	folder := filepath.Join(scratch, "bin")
	if os.MkdirAll(folder, 0o700) != nil || os.WriteFile(filepath.Join(folder, "xdg-settings"), []byte("#!/bin/sh\necho yes\n"), 0o700) != nil {
		return env
	}
	return append(env, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// Send writes one NUL-ended message. A File's writes do not interleave.
func (p *process) Send(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

// Read returns the next message.
func (p *process) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, io.EOF
	}
	return message[:len(message)-1], nil
}

// await waits up to grace for the browser to exit by itself.
func (p *process) await(grace time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
}

// Close ends the browser and all its helpers.
func (p *process) Close() error {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // its whole group; fails if it has exited already
	<-p.exited
	return errors.Join(p.out.Close(), p.in.Close())
}

// failure explains a browser that ended before it answered: the pipe only shows EOF.
func (p *process) failure() error {
	p.await(time.Second)
	if err := p.profileInUse(); err != nil {
		return err
	}
	return fmt.Errorf("%s ended as it started:\n%s", p.cmd.Path, cmp.Or(p.stderr.String(), "It printed nothing."))
}

// profileInUse names the other browser that holds the profile, if one does. Chromium's lock is a link to "HOST-PID".
func (p *process) profileInUse() error {
	lock := filepath.Join(p.profile, "SingletonLock")
	holder, _ := os.Readlink(lock) // no lock, no holder
	dash := strings.LastIndexByte(holder, '-')
	pid, _ := strconv.Atoi(holder[dash+1:])
	if dash < 0 || pid <= 0 {
		return nil
	}
	if here, _ := os.Hostname(); here != holder[:dash] {
		return fmt.Errorf("the profile %s is in use by a browser on %s; close that one, or if it has ended, delete %s",
			p.profile, page.Clean(holder[:dash]), lock)
	}
	if pid == p.cmd.Process.Pid || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return nil
	}
	return fmt.Errorf("the profile %s is in use by another browser (process %d); close that one, or give --profile another folder", p.profile, pid)
}

// tail keeps the end of what is written to it, under its own lock.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const size = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-size):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return page.DefuseLines(strings.TrimSpace(string(t.kept)))
}

// WindowSize returns the size of a window that shows a whole viewport, under the tabs and the address bar.
func WindowSize(viewportWidth, viewportHeight int) (width, height int) {
	const border, toolbars = 10, 150
	return viewportWidth + border, viewportHeight + toolbars
}

// browserFlags returns the browser's command line. rod's launcher is not used because
// it opens a debugging port, turns off site isolation and deletes profiles.
func browserFlags(o Options, profile string) []string {
	flags := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		"--no-first-run",
		"--no-default-browser-check",
		"--no-startup-window",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-component-extensions-with-background-pages",
		"--disable-default-apps",
		"--disable-sync",
		"--disable-breakpad",
		"--disable-search-engine-choice-screen",
		"--disable-auto-reload",
		"--disable-smooth-scrolling",
		"--disable-hang-monitor",
		"--deny-permission-prompts", // as a headless browser does anyway
		"--disable-prompt-on-repost",
		"--disable-ipc-flooding-protection",
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,HttpsUpgrades,DeferRendererTasksAfterInput," +
			"PasswordLeakDetection,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
		// The parser would pause six times to show the top of a page, and each time all of it is laid out again.
		"--enable-features=TimedHTMLParserBudget:num-yields-with-default-budget/0",
		// Headless Chromium reports (hover: none), which switches off many sites' hover styles.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	}
	if o.Profile == "" {
		// A keyring would prompt, and guards nothing in a profile that is about to be deleted.
		flags = append(flags, "--password-store=basic", "--use-mock-keychain", "--disable-extensions")
	}
	if o.Headed {
		width, height := WindowSize(o.Width, o.Height)
		flags = append(flags, fmt.Sprintf("--window-size=%d,%d", width, height))
	} else {
		flags = append(flags, "--headless", "--mute-audio")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium will not start as root with its sandbox
	}
	return flags
}
