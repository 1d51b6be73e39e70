package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// table prints as Markdown.
type table struct {
	title, method string
	header        []string
	rows          [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n%s\n\n", t.title, t.method)
	for _, row := range slices.Concat([][]string{t.header, slices.Repeat([]string{"---"}, len(t.header))}, t.rows) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return out.String()
}

// figure is the samples of one measurement.
type figure struct {
	samples []time.Duration
	// fault is set, in a word or two, once any sample has gone wrong.
	fault string
}

func (f *figure) fail(what string, err error) {
	f.fault = "failed"
	fmt.Fprintf(os.Stderr, "  %s: %.8000s\n", what, err)
}

func (f figure) median() time.Duration {
	return slices.Sorted(slices.Values(f.samples))[len(f.samples)/2]
}

func (f figure) valid() bool { return f.fault == "" && len(f.samples) > 0 }

// String is the median in milliseconds.
func (f figure) String() string {
	switch {
	case !f.valid():
		return f.fault
	case f.median() < 10*time.Millisecond:
		return fmt.Sprintf("%.1f", f.median().Seconds()*1000)
	default:
		return grouped(int(f.median().Round(time.Millisecond).Milliseconds()))
	}
}

// grouped writes 10000 as 10,000.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
