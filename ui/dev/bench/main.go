// Bench times the dowser binary, beside its peers and through each of its
// interfaces, and prints Markdown tables. Run it with `make bench`.
//
// Every tool drives the same browser on the same pages. A step is timed from
// when it is sent until the refreshed list is in hand, and counts only if that
// list shows what the step did.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// bench is what every part needs.
type bench struct {
	dowser, peers string
	rounds        int
	pages         *regexp.Regexp

	// browser is a script that starts the browser with loopback as its whole network.
	browser string
	origin  string
	// home holds whatever the tools write.
	home string
	// visits makes each visit's tallies its own.
	visits int
}

type part struct {
	name string
	run  func(*bench, context.Context) (*table, error)
}

func parts() []part {
	return []part{
		{"peers", (*bench).comparePeers},
		{"interfaces", (*bench).compareInterfaces},
		{"keys", (*bench).timeKeys},
		{"cpu", (*bench).measureCPU},
		{"memory", (*bench).measureMemory},
		{"journal", (*bench).timeJournal},
	}
}

func main() {
	b := &bench{pages: regexp.MustCompile("")}
	var names []string
	for _, p := range parts() {
		names = append(names, p.name)
	}
	flag.StringVar(&b.dowser, "dowser", "dowser", "the `binary` to measure")
	flag.StringVar(&b.peers, "peers", "", "the node_modules `folder` that holds agent-browser and @playwright/mcp")
	flag.IntVar(&b.rounds, "rounds", 5, "how many samples each median has; large pages get at most 3")
	flag.Func("pages", "measure only the pages whose names match this `regexp`", func(text string) (err error) {
		b.pages, err = regexp.Compile(text)
		return err
	})
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: bench [flags] [%s]...\n", strings.Join(names, "|"))
		flag.PrintDefaults()
	}
	flag.Parse()
	if b.rounds < 1 || slices.ContainsFunc(flag.Args(), func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.dowser, err = filepath.Abs(b.dowser); err != nil {
		return err
	}
	if b.home, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.home)
	version, err := b.wrapBrowser(ctx)
	if err != nil {
		return err
	}
	server := servePages()
	defer server.Close()
	b.origin = server.URL

	fmt.Printf("%s on %s/%s, %d cores.\n", version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	var failures []error
	for _, p := range parts() {
		if ctx.Err() != nil || len(only) > 0 && !slices.Contains(only, p.name) {
			continue
		}
		began := time.Now()
		result, err := p.run(b, ctx)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
			continue
		}
		fmt.Fprintf(os.Stderr, "%s took %s\n", p.name, time.Since(began).Round(time.Second))
		fmt.Print("\n", result)
	}
	return errors.Join(failures...)
}

// chosen drops the pages that -pages leaves out.
func (b *bench) chosen(pages ...benchPage) []benchPage {
	return slices.DeleteFunc(pages, func(p benchPage) bool { return !b.pages.MatchString(p.name) })
}
