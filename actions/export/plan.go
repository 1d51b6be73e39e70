package export

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

// plan is a script in terms that suit every framework.
type plan struct {
	Options
	actions []*action
	// site is the origin of the script's first site. A test keeps it in one
	// place, so that it can run against another.
	site string
	// closing are the comments after the last action.
	closing []string
	faults  []fault

	// relative is set once a step has visited a path under Options.BaseURL.
	relative bool
	// manyTabs is set once a step has named a second tab.
	manyTabs bool
	// size is the viewport's, as the last set step left it; resized is set if that was after the first action.
	size    [2]int
	resized bool
	// chosen are the selectors that a select step has used.
	chosen []string
}

// action is a step with its arguments parsed.
type action struct {
	actions.Step
	selectors []*selector.Selector
	// answers are the dialog steps, and login the auth step, that follow it. The
	// frameworks have to be told of them before they act, as the action blocks until then.
	answers []*actions.Dialog
	login   *actions.Auth
	// keys are a press's DOM key names, modifiers first.
	keys []string
	// size is the viewport's while the action runs, or the one that it sets.
	size [2]int
	// onSite says that the URL is a path on the plan's site.
	onSite bool
	// wholeURL says that an expected URL must be equal, not just contained.
	wholeURL bool
	// dropDown says that an expected value may be an option's label.
	dropDown bool
	// settle says that the next action would not wait by itself for the requests that this one causes.
	settle bool
}

// A page may hold its request back until the typing has stopped.
const quietAfterAction, quietAfterTyping = 100 * time.Millisecond, 500 * time.Millisecond

const recordFirst = "`dowser run --record NEW SCRIPT` writes the script in a form that can be exported"

func newPlan(steps []actions.Step, options Options) *plan {
	p := &plan{Options: options, size: [2]int{options.Width, options.Height}}
	for _, step := range steps {
		p.closing = append(p.closing, step.Comments...)
		if err := p.add(step); err != nil {
			p.faults = append(p.faults, fault{step.Line, err})
		}
	}
	for i := 1; i < len(p.actions); i++ {
		p.actions[i-1].settle = p.actions[i-1].mustSettleBefore(p.actions[i])
	}
	if len(p.actions) > 0 {
		last := p.actions[len(p.actions)-1]
		last.settle = last.Verb().CausesWork
	}
	return p
}

// mustSettleBefore is false where the wait would only be noise: before a step
// that waits for a result itself, and between the fields of a form.
func (a *action) mustSettleBefore(next *action) bool {
	return a.Verb().CausesWork && !next.Verb().Waits && (!a.Is[*actions.Type]() || !next.Is[*actions.Type]())
}

// quietTime is how long the network must rest after an action.
func (a *action) quietTime() values {
	quiet := quietAfterAction
	if a.Is[*actions.Type]() {
		quiet = quietAfterTyping
	}
	return values{"milliseconds": number(quiet.Milliseconds()), "seconds": number(quiet.Seconds())}
}

func (p *plan) add(step actions.Step) error {
	switch verb := step.Verb(); {
	case verb.Tool:
		return fmt.Errorf("%s is an agent's tool; %s", verb.Name, recordFirst)
	case verb.Words == nil:
		return nil // it only prints
	case verb.Remark:
		p.closing = append(p.closing, verb.Name+": "+step.Texts()[0].String())
		return nil
	}
	switch args := step.Args.(type) {
	case *actions.Dialog, *actions.Auth:
		return p.attach(step)
	case *actions.Set:
		return p.set(args, step.Line)
	}
	a := &action{Step: step.Clone(), size: p.size}
	for _, target := range step.Targets() {
		if target.Selector == "" {
			return fmt.Errorf("the number %d means something only in dowser's list; %s", target.Index, recordFirst)
		}
		parsed, err := selector.Parse(target.Selector)
		if err != nil {
			return err
		}
		a.selectors = append(a.selectors, parsed)
	}
	if err := p.complete(a); err != nil {
		return err
	}
	a.Comments, p.closing = p.closing, nil
	if both, ok := a.Args.(*actions.HoverClick); ok {
		// Every framework waits for the second element, which is all that the pause between them is for.
		hover := *a
		hover.Args, hover.selectors = &actions.Hover{Target: both.Hover}, a.selectors[:1]
		a.Args, a.selectors, a.Comments = &actions.Click{Target: both.Click}, a.selectors[1:], nil
		p.actions = append(p.actions, &hover)
	}
	p.actions = append(p.actions, a)
	if a.Is[*actions.Tab]() && p.resized {
		p.resize(a.Line) // dowser's size is that of every tab, and a framework's that of one
	}
	return nil
}

// set changes the viewport. Before the first action, that is the size that the test starts with.
func (p *plan) set(set *actions.Set, line int) error {
	if set.Setting != actions.ModeViewport {
		return fmt.Errorf("set %s cannot be exported", set.Setting)
	}
	width, height, err := session.ParseViewport(set.Value.Value)
	if err != nil || p.KeepViewport && len(p.actions) == 0 {
		return err
	}
	if p.size = [2]int{width, height}; len(p.actions) == 0 {
		p.Width, p.Height = width, height
	} else {
		p.resize(line)
	}
	return nil
}

func (p *plan) resize(line int) {
	p.actions = append(p.actions, &action{Args: &actions.Set{Setting: actions.ModeViewport}, Line: line, Comments: p.closing, size: p.size})
	p.resized, p.closing = true, nil
}

// attach gives an answer to the action that raised the question.
func (p *plan) attach(step actions.Step) error {
	for _, a := range slices.Backward(p.actions) {
		if a.Verb().Passive {
			continue
		}
		switch args := step.Args.(type) {
		case *actions.Auth:
			a.login = args
		case *actions.Dialog:
			a.answers = append(a.answers, args)
		}
		return nil
	}
	return fmt.Errorf("no step before this one could have opened what %s answers", step.Verb().Name)
}

func (p *plan) complete(a *action) (err error) {
	if url := a.URL(); url != nil {
		return p.address(a, url)
	}
	switch args := a.Args.(type) {
	case *actions.Press:
		if args.Key.Secret {
			return errors.New("a key that is a secret cannot be exported")
		}
		a.keys, err = session.ChordKeys(args.Key.Value)
	case *actions.Select:
		p.chosen = append(p.chosen, args.Target.Selector)
	case *actions.Expect:
		a.dropDown = args.Check == actions.ModeValue &&
			(slices.Contains(p.chosen, args.Target.Selector) || slices.ContainsFunc(a.selectors[0].Parts, isDropDown))
	case *actions.Tab:
		if args.Action == actions.ModeClose && !p.manyTabs {
			return errors.New("a test does not follow a new tab by itself: write `tab 2` after the step that opens it")
		}
		p.manyTabs = p.manyTabs || args.Action == actions.ModeNew || args.Number > 1
	}
	return err
}

func isDropDown(part selector.Part) bool {
	return part.Role == "combobox" || part.Role == "listbox" || strings.Contains(part.Source, "select")
}

// address spells out an action's URL, as a path if it is on the plan's site.
func (p *plan) address(a *action, url *actions.Text) (err error) {
	if url.Secret {
		return nil
	}
	address, visit := url.Value, a.Is[*actions.Visit]()
	if visit && p.BaseURL != "" && strings.HasPrefix(address, "/") {
		p.relative = true
		p.putOnSite(a, address)
		return nil
	}
	if visit {
		if address, err = actions.FullURL(address); err != nil {
			return err
		}
	}
	origin, rest := actions.SplitOrigin(address)
	if visit {
		p.site = cmp.Or(p.site, origin)
	}
	if origin != "" && !strings.HasPrefix(rest, "/") {
		rest = "/" + rest
	}
	a.wholeURL, url.Value = origin != "" || strings.Contains(address, "://"), origin+rest
	switch {
	case origin != "" && origin == p.site:
		p.putOnSite(a, rest)
	case origin == actions.PlaygroundScheme:
		return errors.New("a test can use the playground only as its first site")
	}
	return nil
}

func (p *plan) putOnSite(a *action, path string) {
	if p.BaseURL != "" {
		_, path = actions.SplitOrigin(actions.JoinBase(p.BaseURL, path))
	}
	if strings.HasPrefix(path, "//") {
		path = "/." + path // or it would be read as a host
	}
	a.onSite, a.URL().Value = true, path
}

// title is the test's name.
func (p *plan) title() string {
	name := filepath.Base(p.Name)
	return page.Clean(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name))
}
