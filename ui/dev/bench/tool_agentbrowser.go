package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// agentBrowser is the agent-browser CLI. It is given its best case: its native
// binary without the Node launcher, and one process for a step and its list.
type agentBrowser func(ctx context.Context, args ...string) (string, error)

func (b *bench) startAgentBrowser(context.Context) (tool, error) {
	binaries, _ := filepath.Glob(filepath.Join(b.peers, "@agent-browser/cli-*/bin/agent-browser")) // npm installs this platform's
	if len(binaries) == 0 {
		return nil, fmt.Errorf("its binary is not in %s", b.peers)
	}
	binary := binaries[0]
	b.visits++
	session := fmt.Sprintf("bench-%d-%d", os.Getpid(), b.visits)
	return agentBrowser(func(ctx context.Context, args ...string) (string, error) {
		cmd := b.command(ctx, binary, args...)
		cmd.Env = append(cmd.Env, "AGENT_BROWSER_EXECUTABLE_PATH="+b.browser, "AGENT_BROWSER_SESSION="+session)
		out, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
		return string(out), nil
	}), os.Chmod(binary, 0o755) // its install script, which is not run, would have done this
}

func (run agentBrowser) do(m move, last listing) (listing, time.Duration, error) {
	var step string
	switch m.verb {
	case "visit":
		step = "open " + m.text
	case "type":
		step = fmt.Sprintf("fill @%s %s", last.ref(m.target), strconv.Quote(m.text))
	case "drag":
		step = fmt.Sprintf("drag @%s @%s", last.ref(m.target), last.ref(m.onto))
	default:
		step = m.verb + " @" + last.ref(m.target)
	}
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	began := time.Now()
	text, err := run(ctx, "batch", "--bail", step, "snapshot -i")
	took := time.Since(began)
	return listing{text: text, row: outlineRow()}, took, err
}

// close ends its daemon, which would outlive the benchmark.
func (run agentBrowser) close() {
	if _, err := run(context.Background(), "close"); err != nil {
		fmt.Fprintln(os.Stderr, "agent-browser close:", err)
	}
}
