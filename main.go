// Dowser is a terminal UI that drives a live Chromium page by numbered elements.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"dowser/ui/cli"
)

func main() {
	// Nearly all of the heap is the last few lists, so collecting sooner costs little and keeps the peak near them.
	debug.SetGCPercent(35)
	// A closed pipe must be an error from a write, and not an end that skips the clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	code := cli.Run(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}
