// Package export writes a script as a test for Playwright, rod or SeleniumBase.
//
// [plan] first turns the steps into actions, in terms that suit all three. [program] prints them with a
// framework's [statements], and adds the helpers (helpers/) and the page code (src/, bundled) that those call.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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

// maxFaults is how many of a script's faults are reported at once.
const maxFaults = 10

// Frameworks are the names that [Test] takes.
func Frameworks() []string { return slices.Sorted(maps.Keys(frameworks())) }

func frameworks() map[string]func(*program) framework {
	return map[string]func(*program) framework{"playwright": newPlaywright, "rod": newRod, "seleniumbase": newSeleniumBase}
}

// Test returns steps as the source of a test. Its error names each line that
// the framework cannot express: no step is dropped or weakened in silence.
func Test(frameworkName string, steps []actions.Step, options Options) (string, error) {
	newFramework := frameworks()[strings.ToLower(frameworkName)]
	if newFramework == nil {
		return "", fmt.Errorf("cannot export to %q: choose %s", frameworkName, strings.Join(Frameworks(), ", "))
	}
	options.Width, options.Height = cmp.Or(options.Width, session.DefaultWidth), cmp.Or(options.Height, session.DefaultHeight)
	p := &program{plan: newPlan(steps, options)}
	f := newFramework(p)
	for _, a := range p.actions {
		p.remarks(a.Comments)
		if err := f.action(a); err != nil {
			p.faults = append(p.faults, fault{a.Line, err})
		}
		if a.settle {
			p.line("%s", p.expand(p.statements.settle, a.quietTime()))
		}
	}
	if len(p.faults) > 0 {
		return "", p.report()
	}
	if len(p.actions) == 0 {
		return "", fmt.Errorf("%s has no step to export", options.Name)
	}
	p.remarks(p.closing)
	return f.finish()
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
