// Package export writes a script as a test for Playwright, rod or SeleniumBase.
//
// [plan] first turns the steps into actions, in terms that suit all three. A
// writer for each target then prints them, and [program] adds those of the
// target's helpers (the files in helpers/) that the printed code calls.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
)

// Options are what a script does not say for itself.
type Options struct {
	// Name is the script's file name, which names the test and its faults.
	Name string
	// BaseURL replaces the origin of the script's first site.
	BaseURL string
	// State is a file of cookies and storage to start with.
	State string
	// Width and Height are the viewport's; zero means dowser's default.
	Width, Height int
	// KeepViewport says that the user chose that size, so that it overrules a step before the first action.
	KeepViewport bool
}

// A writer prints actions in one target's language.
type writer interface {
	// action prints one action, or says why the target cannot do it.
	action(a *action) error
	// settle prints a wait for the requests that an action caused.
	settle(a *action)
	// finish returns the whole file.
	finish() (string, error)
}

// maxFaults is how many of a script's faults are reported at once.
const maxFaults = 10

// Targets are the names that [Test] takes.
func Targets() []string { return []string{"playwright", "rod", "seleniumbase"} }

// Test returns steps as the source of a test. Its error names each line that
// the target cannot express: no step is dropped or weakened in silence.
func Test(target string, steps []actions.Step, options Options) (string, error) {
	options.Width, options.Height = cmp.Or(options.Width, session.DefaultWidth), cmp.Or(options.Height, session.DefaultHeight)
	p := newPlan(steps, options)
	var w writer
	switch strings.ToLower(target) {
	case "playwright":
		w = newPlaywright(p)
	case "rod":
		w = newRod(p)
	case "seleniumbase":
		w = newSeleniumBase(p)
	default:
		return "", fmt.Errorf("cannot export to %q: choose %s", target, strings.Join(Targets(), ", "))
	}
	for _, a := range p.actions {
		if err := w.action(a); err != nil {
			p.faults = append(p.faults, fault{a.Line, err})
		}
		if a.settle {
			w.settle(a)
		}
	}
	if len(p.faults) > 0 {
		return "", p.report()
	}
	if len(p.actions) == 0 {
		return "", fmt.Errorf("%s has no step to export", options.Name)
	}
	return w.finish()
}

// fault is why a line cannot be exported.
type fault struct {
	line int
	err  error
}

func (p *plan) report() error {
	slices.SortStableFunc(p.faults, func(a, b fault) int { return a.line - b.line })
	var errs []error
	for _, f := range p.faults[:min(len(p.faults), maxFaults)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", p.Name, f.line, page.Clean(f.err.Error())))
	}
	if more := len(p.faults) - maxFaults; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}
