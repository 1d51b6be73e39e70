package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// runTool is `dowser run --json -`.
type runTool struct {
	cmd     *exec.Cmd
	steps   io.WriteCloser
	results *bufio.Reader
	row     *regexp.Regexp
}

func (b *bench) startRun(ctx context.Context) (tool, error) { return b.openRun(ctx) }

func (b *bench) openRun(ctx context.Context, flags ...string) (*runTool, error) {
	cmd := b.command(ctx, b.dowser, append([]string{"run", "--json", "--keep-going", "-"}, flags...)...)
	cmd.Stderr = os.Stderr
	steps, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	results, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	row := regexp.MustCompile(`"index":(?P<ref>\d+),"role":"\w*","name":"(?P<name>[^"]*)`)
	return &runTool{cmd, steps, bufio.NewReaderSize(results, 1<<20), row}, cmd.Start()
}

// step sends one line, and returns its result.
func (t *runTool) step(line string) (string, time.Duration, error) {
	began := time.Now()
	if _, err := fmt.Fprintln(t.steps, line); err != nil {
		return "", 0, err
	}
	result, err := t.results.ReadString('\n')
	took := time.Since(began)
	if err == nil && !strings.Contains(result, `"ok":true`) {
		err = fmt.Errorf("%.400s", result)
	}
	return result, took, err
}

func (t *runTool) do(m move, last listing) (listing, time.Duration, error) {
	words := []string{m.verb}
	for _, c := range []control{m.target, m.onto} {
		if c.id != "" {
			words = append(words, last.ref(c))
		}
	}
	if m.text != "" {
		words = append(words, strconv.Quote(m.text))
	}
	result, took, err := t.step(strings.Join(words, " "))
	return listing{text: result, row: t.row}, took, err
}

func (t *runTool) close() {
	t.steps.Close()
	_ = t.cmd.Wait() // a failed step has been reported already
}

// attachedTool is `dowser run --attach`, and the browser that it is attached to.
type attachedTool struct {
	*runTool
	browser *bareBrowser
}

func (b *bench) startAttached(ctx context.Context) (tool, error) {
	browser, err := b.startBareBrowser(ctx, "about:blank")
	if err != nil {
		return nil, err
	}
	run, err := b.openRun(ctx, "--attach", browser.address)
	if err != nil {
		browser.close()
		return nil, err
	}
	return attachedTool{run, browser}, nil
}

func (t attachedTool) close() {
	t.runTool.close()
	t.browser.close()
}
