package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// procNumber reads the number after a label in one of a process's files under /proc.
func procNumber(pid int, file, label string) (int, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), label)
	var n int
	_, err = fmt.Sscan(rest, &n)
	return n, err
}

// cpuTime returns the processor time that a process and all below it have used.
func cpuTime(pid int) time.Duration {
	const tick = 10 * time.Millisecond // fixed by Linux's ABI
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0 // it has just ended, and its parent's counts have taken in its time
	}
	// After the name, fields 11 to 14 are user and system time: its own, then its ended children's.
	var total time.Duration
	for _, field := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[11:15] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * tick
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childPid, _ := strconv.Atoi(child)
			total += cpuTime(childPid)
		}
	}
	return total
}

// loads returns the percentage of a core that each process tree uses, once start-up work is over.
func loads(pids ...int) []float64 {
	const warmUp, span = 3 * time.Second, 10 * time.Second
	time.Sleep(warmUp)
	shares := make([]float64, len(pids))
	for i, pid := range pids {
		shares[i] = -cpuTime(pid).Seconds()
	}
	time.Sleep(span)
	for i, pid := range pids {
		shares[i] = 100 * (shares[i] + cpuTime(pid).Seconds()) / span.Seconds()
	}
	return shares
}

func (b *bench) measureCPU(ctx context.Context) (*table, error) {
	result := &table{
		title: "CPU at rest",
		method: "Percent of one core over 10 s: the browser alone on the page, then with the TUI attached and its page pane on. " +
			"The cost is dowser's own, plus what the browser gained. Linux only.",
		header: []string{"page", "browser alone", "browser with TUI", "dowser", "cost"},
	}
	if runtime.GOOS != "linux" {
		return result, nil
	}
	for _, p := range b.chosen(stockPage(1000), busyPage(40), busyPage(1000), busyPage(10000)) {
		row, err := b.cpuOn(ctx, p)
		if err != nil {
			return nil, err
		}
		result.add(row...)
	}
	return result, nil
}

func (b *bench) cpuOn(ctx context.Context, p benchPage) ([]string, error) {
	browser, err := b.startBareBrowser(ctx, b.origin+p.path)
	if err != nil {
		return nil, err
	}
	defer browser.close()
	alone := loads(browser.cmd.Process.Pid)[0]
	t, err := b.openTUI(ctx, "--attach", browser.address)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if err := t.awaitText("Token tray"); err != nil {
		return nil, err
	}
	with := loads(browser.cmd.Process.Pid, t.cmd.Process.Pid)
	row := []string{p.name}
	for _, share := range []float64{alone, with[0], with[1], with[1] + max(0, with[0]-alone)} {
		row = append(row, fmt.Sprintf("%.1f", share))
	}
	return row, nil
}

func (b *bench) measureMemory(ctx context.Context) (*table, error) {
	result := &table{
		title: "Memory and scale",
		method: "Median ms of a visit and a click, and dowser's peak resident memory after them, without the browser's. " +
			"Growth is linear if the last two columns stay level. Linux only.",
		header: []string{"page", "interface", "visit", "click", "MB", "click, µs a control", "KB a control"},
	}
	if runtime.GOOS != "linux" {
		return result, nil
	}
	for _, p := range b.chosen(stockPage(10000), stockPage(100000)) {
		run, err := b.openRun(ctx)
		if err != nil {
			return nil, err
		}
		result.add(b.memoryOf(ctx, p, "run", run, run.cmd.Process.Pid)...)
		tui, err := b.openTUI(ctx, "about:blank")
		if err != nil {
			return nil, err
		}
		result.add(b.memoryOf(ctx, p, "TUI", tui, tui.cmd.Process.Pid)...)
	}
	return result, ctx.Err()
}

func (b *bench) memoryOf(ctx context.Context, p benchPage, name string, t tool, pid int) []string {
	defer t.close()
	r := &pageRun{bench: b, tool: t, page: p}
	visit, click := r.repeat(ctx, "visit"), figure{}
	if visit.valid() {
		click = r.repeat(ctx, "click")
	}
	row := []string{p.name, name, visit.String(), click.String()}
	kB, err := procNumber(pid, "status", "VmHWM:")
	if err != nil || !click.valid() {
		return append(row, "", "", "")
	}
	each := func(total float64) string { return fmt.Sprintf("%.1f", total/float64(p.controls)) }
	return append(row, strconv.Itoa(kB/1024), each(float64(click.median().Microseconds())), each(float64(kB)))
}
