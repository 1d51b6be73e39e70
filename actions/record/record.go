// Package record turns the steps that an executor runs into a script that a fresh
// browser can replay, and into words that a person can follow.
package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// Recorded is a step as a recording has it. It holds no secret and no token.
type Recorded struct {
	// Result is nil for a step that is about to act. It comes again once it has ended.
	Result *actions.Result
	// Step is the plain step, with selectors in place of numbers.
	Step actions.Step
	// Words say what it does: Click the “Save” button.
	Words string
	// Lines are what it adds to a script. A step that failed adds only a comment.
	Lines []string
	// Lost says that the step worked, but no selector was found to replay it with.
	Lost bool
}

// recorder owns what a replay of the script so far would have come to: its tabs, viewport and error pages.
type recorder struct {
	x    *actions.Executor
	sink func(context.Context, Recorded)

	// mu guards the rest, and orders the hooks: a refusal is reported while another step runs.
	mu sync.Mutex
	// start is the tab that the running step began in, and aims its targets so far.
	// aims is nil until a step starts: one may be under way when the recording begins.
	start page.Tab
	aims  map[int]resolved
	// takesFirst says that the running step takes the first of a selector's matches.
	takesFirst bool
	tabs       replayTabs
	// left is where the last step left off; byHand is set if someone has clicked or typed since.
	left   page.Tab
	byHand bool
	// unloaded holds, by tab, the URL whose error page is showing.
	unloaded map[int]string
	// commented are the comments that have been written on secrets.
	commented []string
	// size is the viewport that a replay has by now, and startSize the one that the running step began with.
	size, startSize string
}

// Start hands sink each step that x runs from now on, but for those that only look at the page.
func Start(x *actions.Executor, sink func(context.Context, Recorded)) {
	r := &recorder{x: x, sink: sink, tabs: newReplayTabs(x.Session().Tabs()), unloaded: map[int]string{}}
	r.size = writeSize(session.DefaultWidth, session.DefaultHeight)
	x.OnStart(r.onStart)
	x.OnTarget(r.onTarget)
	x.OnResult(r.onResult)
}

func isRecorded(step actions.Step) bool { return step.Verb().Words != nil }

func (r *recorder) onStart(ctx context.Context, request actions.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start, r.aims = r.x.Tab(r.x.Session().Current().Number()), map[int]resolved{}
	r.startSize = writeSize(r.x.Session().Viewport())
	r.takesFirst = request.Source.Verb().TakesFirst
	if request.Source.Targets() == nil {
		r.announce(ctx, request.Source)
	}
}

func (r *recorder) onTarget(ctx context.Context, aim actions.Aim) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.aims == nil || !isRecorded(aim.Step) {
		return
	}
	found := resolved{element: aim.Element}
	targets := aim.Step.Targets()
	written := targets[aim.Slot]
	if written.Selector == "" || written.Masked || r.takesFirst || !aim.Step.Verb().WantsAbsence && failsInExports(ctx, aim.Tab, written.Selector) {
		found.selector = r.selectorFor(ctx, aim)
	}
	if r.aims[aim.Slot] = found; aim.Slot == len(targets)-1 {
		r.announce(ctx, aim.Step)
	}
}

// announce tells of a step before it acts, so that a journal has it even if dowser is killed while the page works.
func (r *recorder) announce(ctx context.Context, step actions.Step) {
	if step.Verb().Passive || !isRecorded(step) || step.Is[*actions.Tab]() {
		return
	}
	replay, _, whole := r.replayable(step)
	recorded := Recorded{Step: replay, Words: r.words(step)}
	if whole {
		recorded.Lines = []string{"# the run ended before this step did", replay.String()}
	}
	r.sink(ctx, recorded)
}

func (r *recorder) onResult(ctx context.Context, result *actions.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byHand = r.byHand || slices.ContainsFunc(result.Events, func(e page.Event) bool { return e.Kind == page.EventManual })
	if len(result.Plain) == 0 || r.aims == nil || !isRecorded(result.Plain[len(result.Plain)-1]) {
		return
	}
	recorded := Recorded{Result: result}
	for _, comment := range result.Source.Comments {
		recorded.Lines = append(recorded.Lines, strings.TrimSpace("# "+secret.RedactURLs(r.x.Scrub(comment))))
	}
	r.commented = append(r.commented, recorded.Lines...)
	var words []string
	if resize := (actions.Step{Args: &actions.Set{Setting: actions.ModeViewport, Value: actions.Text{Value: r.startSize}}}); r.needsSize(result.Plain[0]) {
		words = []string{r.words(resize)}
		r.write(&recorded, resize, false)
	}
	recorded.Lines = append(recorded.Lines, r.bridgeGap(result.Plain[0])...)
	for i, step := range result.Plain {
		words = append(words, r.words(step))
		r.write(&recorded, step, i == len(result.Plain)-1 && !result.OK())
	}
	recorded.Words = strings.Join(words, ". ")
	// A replay follows a new tab by itself, but a reader and an exported test must be told.
	for _, tab := range r.x.Session().Tabs() {
		r.tabs.notice(tab.Number)
	}
	recorded.Lines = append(recorded.Lines, r.enter(r.x.Tab(result.Page.Tab), false)...)
	r.left = r.x.Tab(result.Page.Tab)
	r.sink(ctx, recorded)
}

// bridgeGap brings a replay to where the step began, which is not where the last
// one ended if it is the first, or someone else has had the browser.
func (r *recorder) bridgeGap(next actions.Step) []string {
	var lines []string
	options := r.x.Session().Options()
	moved := (options.Headed || options.Attach != "") && r.start.Number == r.left.Number && r.start.URL != r.left.URL
	if r.byHand || moved {
		r.byHand, lines = false, []string{"# gap: something was done here that dowser did not do"}
	}
	visits := next.Is[*actions.Visit]()
	if moved && !visits {
		lines = append(lines, r.visit(r.start.URL)...)
	}
	return append(lines, r.enter(r.start, visits)...)
}

// needsSize reports whether a replay would come to a step with another viewport than it had. An attached browser's is not known.
func (r *recorder) needsSize(next actions.Step) bool {
	return r.startSize != r.size && sizeSetBy(next) == "" && r.x.Session().Options().Attach == ""
}

// sizeSetBy is the viewport that a step sets, or "".
func sizeSetBy(step actions.Step) string {
	if set, ok := step.Args.(*actions.Set); ok && set.Setting == actions.ModeViewport {
		return set.Value.Value
	}
	return ""
}

func writeSize(width, height int) string { return fmt.Sprintf("%dx%d", width, height) }

// write adds one plain step to a recorded one.
func (r *recorder) write(recorded *Recorded, step actions.Step, failed bool) {
	replay, comments, whole := r.replayable(step)
	recorded.Step = replay
	instead, replaced := r.leaveErrorPage(step, recorded.Result, failed)
	tab, isTab := step.Args.(*actions.Tab)
	var lines []string
	switch {
	case failed:
		lines = []string{fmt.Sprintf("# failed (%s): %s", recorded.Result.Error.Kind, replay)}
	case replaced:
		lines = instead
	case !whole:
		recorded.Lost, lines = true, []string{"# gap: no selector was found for this step: " + r.words(step)}
	case isTab && tab.Action == "":
		lines = r.enter(r.x.Tab(tab.Number), false)
	default:
		if isTab && tab.Action == actions.ModeNew {
			r.tabs.current = r.tabs.notice(recorded.Result.Tab)
		} else if isTab {
			r.tabs.current = 0
		}
		r.size = cmp.Or(sizeSetBy(step), r.size)
		lines = append(r.newComments(comments), replay.String())
	}
	recorded.Lines = append(recorded.Lines, lines...)
}

// newComments returns those of the comments that the script does not have yet.
func (r *recorder) newComments(comments []string) []string {
	comments = slices.DeleteFunc(comments, func(comment string) bool { return slices.Contains(r.commented, comment) })
	r.commented = append(r.commented, comments...)
	return comments
}

// replayable rewrites a step so that it means the same in another browser on
// another day. The comments say what its secrets are; whole is false if a number is left.
func (r *recorder) replayable(step actions.Step) (replay actions.Step, comments []string, whole bool) {
	replay, whole = actions.Step{Args: step.Clone().Args}, true
	for slot, target := range replay.Targets() {
		// An agent's selector that had several matches comes with the element that it took.
		pinned := target.Selector == "" || target.Element != nil || target.Masked
		if found := r.aims[slot].selector; found != "" && (pinned || !r.takesFirst) {
			*target = actions.Selector(found)
		} else if pinned {
			whole = false
		}
	}
	verb := replay.Verb()
	if verb.ReplayAs != nil {
		replay.Args = verb.ReplayAs(r.aims[0].element)
	}
	if url := replay.URL(); url != nil && !url.Secret {
		*url, comments = r.address(*url, verb.Loads)
	}
	for _, text := range replay.Texts() {
		if verb.Remark {
			text.Value = secret.RedactURLs(text.Value)
		} else if text.Masked {
			var comment string
			*text, comment = r.placeholder("phrase", text.Value, script.Quote(text.Value))
			comments = append(comments, comment)
		}
		if text.Secret {
			comments = append(comments, "# "+text.String()+" is read from "+secret.Prefix+text.Value)
		}
	}
	return replay, comments, whole
}

// placeholder makes a secret of a text that holds one, since a replay that typed the
// mask would pass with the wrong text. The comment shows what can be shown of it.
func (r *recorder) placeholder(label, text, shown string) (placeholder actions.Text, comment string) {
	placeholder = actions.Text{Value: r.x.Secrets().Reserve(label, text), Secret: true}
	return placeholder, "# " + placeholder.String() + " stands for " + page.Clean(shown)
}

// ToFile writes the steps that x runs to a script file, each as it ends. The
// function that it returns closes the file, and says if the script is not whole.
func ToFile(x *actions.Executor, path string) (done func() error, err error) {
	if err := keepOlder(path); err != nil {
		return nil, fmt.Errorf("cannot record to %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	var mu sync.Mutex
	var failure error
	Start(x, func(_ context.Context, step Recorded) {
		mu.Lock()
		defer mu.Unlock()
		if step.Result == nil || len(step.Lines) == 0 {
			return
		}
		_, err := file.WriteString(strings.Join(step.Lines, "\n") + "\n")
		if err == nil && step.Lost {
			err = fmt.Errorf("no selector was found for %q", step.Result.Step)
		}
		if err != nil && failure == nil {
			failure = fmt.Errorf("the recording in %s is not whole: %w", path, err)
		}
	})
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		return errors.Join(failure, file.Close())
	}, nil
}

// keepOlder copies the script at path, if there is one, to path.bak: the run that
// replaces it may fail at its first step. It refuses any other kind of file.
func keepOlder(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		steps, err := actions.ParseFile(path)
		if err != nil {
			return errors.New("it exists and cannot be read as a script; choose another name")
		}
		older, err := os.ReadFile(path)
		if err != nil || len(steps) == 0 && bytes.HasPrefix(older, []byte("# failed")) {
			return err // a second bad run must not push the last good one out
		}
		return os.WriteFile(path+".bak", older, 0o600)
	}
	return nil
}
