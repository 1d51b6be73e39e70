package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dowser/actions/script"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// Recorded is a step as a recording has it. It holds no secret and no token.
type Recorded struct {
	// Result is nil for a step that is about to act. It comes again once it has ended.
	Result *Result
	// Step is the plain step, with selectors in place of numbers.
	Step Step
	// Words say what it does: Click the “Save” button.
	Words string
	// Lines are what it adds to a script. A step that failed adds only a comment.
	Lines []string
	// Lost says that the step worked, but no selector was found to replay it with.
	Lost bool
}

// recorder turns results into a script that a fresh browser can replay.
type recorder struct {
	x    *Executor
	sink func(context.Context, Recorded)

	// mu orders the hooks: a refusal is reported while another step runs.
	mu sync.Mutex
	// start is the tab that the running step began in, and aims its targets so far.
	// aims is nil until a step starts: one may be under way when the recording begins.
	start page.Tab
	aims  map[int]aimed
	// takesFirst says that the running step takes the first of a selector's matches.
	takesFirst bool
	tabs       replayTabs
	// left is where the last step left off; byHand is set if someone has clicked or typed since.
	left   page.Tab
	byHand bool
	// unloaded holds, by tab, the URL whose error page is showing.
	unloaded map[int]string
	// explained are the comments that have been written on secrets.
	explained []string
	// size is the viewport that a replay has by now, and startSize the one that the running step began with.
	size, startSize string
}

// Record hands sink each step that x runs from now on, but for those that only look at the page.
func Record(x *Executor, sink func(context.Context, Recorded)) {
	r := &recorder{x: x, sink: sink, tabs: newReplayTabs(x.session.Tabs()), unloaded: map[int]string{}}
	r.size = writeSize(session.DefaultWidth, session.DefaultHeight)
	x.OnStart(r.started)
	x.OnTarget(r.aimed)
	x.OnResult(r.ended)
}

func isRecorded(step Step) bool {
	verb, known := Lookup(step.Verb)
	return known && !verb.Tool && !slices.Contains([]string{"list", "match", "selectors"}, step.Verb)
}

func (r *recorder) started(ctx context.Context, request Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start, r.aims = r.tab(r.x.session.Current().Number()), map[int]aimed{}
	r.startSize = writeSize(r.x.session.Viewport())
	r.takesFirst = request.Source.Verb == HoverAction
	if len(request.Source.Targets) == 0 {
		r.announce(ctx, request.Source)
	}
}

func (r *recorder) aimed(ctx context.Context, aim Aim) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.aims == nil || !isRecorded(aim.Step) {
		return
	}
	found := aimed{element: aim.Element}
	written := aim.Step.Targets[aim.Slot]
	if written.Selector == "" || written.masked || r.takesFirst || aim.Step.Mode != ModeHidden && stopsOthers(ctx, aim.Tab, written.Selector) {
		found.selector = r.selectorFor(ctx, aim)
	}
	if r.aims[aim.Slot] = found; aim.Slot == len(aim.Step.Targets)-1 {
		r.announce(ctx, aim.Step)
	}
}

// announce tells of a step before it acts, so that a journal has it even if dowser is killed while the page works.
func (r *recorder) announce(ctx context.Context, step Step) {
	verb, _ := Lookup(step.Verb)
	if _, fits := step.form(verb); !fits || verb.Passive || !isRecorded(step) || step.Verb == "tab" {
		return
	}
	replay, _, whole := r.replayable(step)
	recorded := Recorded{Step: replay, Words: r.words(step)}
	if whole {
		recorded.Lines = []string{"# the run ended before this step did", replay.String()}
	}
	r.sink(ctx, recorded)
}

func (r *recorder) ended(ctx context.Context, result *Result) {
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
	r.explained = append(r.explained, recorded.Lines...)
	var words []string
	if resize := (Step{Verb: "set", Mode: ModeViewport, Texts: []Text{{Value: r.startSize}}}); r.needsSize(result.Plain[0]) {
		words = []string{r.words(resize)}
		r.write(&recorded, resize, false)
	}
	recorded.Lines = append(recorded.Lines, r.catchUp(result.Plain[0])...)
	for i, step := range result.Plain {
		words = append(words, r.words(step))
		r.write(&recorded, step, i == len(result.Plain)-1 && !result.OK())
	}
	recorded.Words = strings.Join(words, ". ")
	// A replay follows a new tab by itself, but a reader and an exported test must be told.
	r.tabs.notice(r.x.session.Tabs())
	recorded.Lines = append(recorded.Lines, r.enter(r.tab(result.Page.Tab), "")...)
	r.left = r.tab(result.Page.Tab)
	r.sink(ctx, recorded)
}

// catchUp brings a replay to where the step began, which is not where the last
// one ended if it is the first, or someone else has had the browser.
func (r *recorder) catchUp(next Step) []string {
	var lines []string
	options := r.x.session.Options()
	moved := (options.Headed || options.Attach != "") && r.start.Number == r.left.Number && r.start.URL != r.left.URL
	if r.byHand || moved {
		r.byHand, lines = false, []string{"# gap: something was done here that dowser did not do"}
	}
	if moved && next.Verb != "visit" {
		lines = append(lines, r.visit(r.start.URL)...)
	}
	return append(lines, r.enter(r.start, next.Verb)...)
}

// needsSize reports whether a replay would come to a step with another viewport than it had. An attached browser's is not known.
func (r *recorder) needsSize(next Step) bool {
	return r.startSize != r.size && next.Mode != ModeViewport && r.x.session.Options().Attach == ""
}

func writeSize(width, height int) string { return fmt.Sprintf("%dx%d", width, height) }

// write adds one plain step to a recorded one.
func (r *recorder) write(recorded *Recorded, step Step, failed bool) {
	replay, comments, whole := r.replayable(step)
	recorded.Step = replay
	detour, strayed := r.detour(step, recorded.Result, failed)
	var lines []string
	switch {
	case failed:
		lines = []string{fmt.Sprintf("# failed (%s): %s", recorded.Result.Error.Kind, replay)}
	case strayed:
		lines = detour
	case !whole:
		recorded.Lost, lines = true, []string{"# gap: no selector was found for this step: " + r.words(step)}
	case step.Verb == "tab" && step.Mode == "":
		lines = r.enter(r.tab(int(step.Numbers[0])), "")
	default:
		if step.Verb == "tab" {
			r.tabs.changed(step.Mode, recorded.Result.Tab)
		}
		if step.Mode == ModeViewport {
			r.size = step.Texts[0].Value
		}
		lines = append(r.explain(comments), replay.String())
	}
	recorded.Lines = append(recorded.Lines, lines...)
}

// explain returns those of the comments that the script does not have yet.
func (r *recorder) explain(comments []string) []string {
	comments = slices.DeleteFunc(comments, func(comment string) bool { return slices.Contains(r.explained, comment) })
	r.explained = append(r.explained, comments...)
	return comments
}

// replayable rewrites a step so that it means the same in another browser on
// another day. The comments say what its secrets are; whole is false if a number is left.
func (r *recorder) replayable(step Step) (replay Step, comments []string, whole bool) {
	replay = Step{Verb: step.Verb, Mode: step.Mode, Targets: slices.Clone(step.Targets), Texts: slices.Clone(step.Texts), Numbers: step.Numbers}
	whole = true
	for slot, target := range step.Targets {
		// An agent's selector that had several matches comes with the element that it took.
		pinned := target.Selector == "" || target.Element != nil || target.masked
		if found := r.aims[slot].selector; found != "" && (pinned || !r.takesFirst) {
			replay.Targets[slot] = Selector(found)
		} else if pinned {
			whole = false
		}
	}
	switch {
	case step.Verb == "type" && r.aims[0].element.Takes == page.TakesOption:
		replay.Verb = "select"
	case step.Verb == "note", step.Verb == "bug":
		replay.Texts[0] = Text{Value: secret.RedactURLs(step.Texts[0].Value), Secret: step.Texts[0].Secret}
	case (step.Verb == "visit" || step.Mode == ModeURL) && !step.Texts[0].Secret:
		replay.Texts[0], comments = r.address(step)
	}
	for i, text := range replay.Texts {
		if text.masked {
			var comment string
			text, comment = r.standIn("phrase", text.Value, script.Quote(text.Value))
			replay.Texts[i], comments = text, append(comments, comment)
		}
		if text.Secret {
			comments = append(comments, "# "+text.String()+" is read from "+SecretPrefix+text.Value)
		}
	}
	return replay, comments, whole
}

// standIn makes a secret of a text that holds one, since a replay that typed the
// mask would pass with the wrong text. The comment shows what can be shown of it.
func (r *recorder) standIn(label, text, shown string) (standIn Text, comment string) {
	standIn = Text{Value: r.x.secrets.Reserve(label, text), Secret: true}
	return standIn, "# " + standIn.String() + " stands for " + page.Clean(shown)
}
