package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"dowser/actions"
	"dowser/actions/record"
	"dowser/actions/secret"
	"dowser/session/page"
)

// flushInterval is how often what the page does between steps is written down.
const flushInterval = 500 * time.Millisecond

// maxNewText is how many blocks of a step's new text are kept, and maxBlock how many characters of each.
const maxNewText, maxBlock = 3, 200

// Journal is the open journal of a run. It is safe for concurrent use.
type Journal struct {
	x       *actions.Executor
	path    string
	pruning sync.WaitGroup
	// failure is read without the lock, so that a screen never waits for the disk.
	failure atomic.Pointer[error]

	mu sync.Mutex // guards what follows
	// file is nil once the journal is closed.
	file *os.File
	// running is set while a step runs: the events of that time are the step's.
	running bool
	events  eventLog
	// last is the element that the last step acted on.
	last *page.Element
}

// Open starts a journal in dir, and from then on appends every step that x runs.
// It also prunes the old journals there to [DiskLimit].
func Open(dir string, x *actions.Executor) (*Journal, error) {
	started := time.Now()
	file, err := create(dir, started)
	if err != nil {
		return nil, fmt.Errorf("cannot start the journal: %w", err)
	}
	j := &Journal{x: x, path: file.Name(), file: file, events: newEventLog(x)}
	if j.writeLine(header(x, started)) != nil {
		return nil, errors.Join(j.Close(), os.Remove(j.path))
	}
	// Pruning may read all of the old journals, and one that will not go is no reason to do without a new one.
	j.pruning.Go(func() { _ = Prune(dir, DiskLimit) })
	x.OnStart(func(context.Context, actions.Request) { j.setRunning(true) })
	record.Start(x, j.addStep)
	x.OnResult(func(context.Context, *actions.Result) { j.setRunning(false) })
	j.keepFlushing()
	return j, nil
}

func create(dir string, started time.Time) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := Create("", filepath.Join(dir, started.Format("20060102-150405")), extension)
	if err == nil {
		_ = lock(file) // where there are no locks, pruning cannot take one either, and removes nothing
	}
	return file, err
}

func header(x *actions.Executor, started time.Time) Header {
	options := x.Session().Options()
	h := Header{
		Version: Version, Started: started, Dowser: actions.Version(),
		Browser: x.Session().Version(context.Background()), System: runtime.GOOS + "/" + runtime.GOARCH,
	}
	switch {
	case options.Attach != "":
		h.Setup = []string{"attached"}
	case !options.Headed:
		h.Setup = []string{"headless"}
	}
	if options.Attach == "" {
		h.Viewport = fmt.Sprintf("%dx%d", options.Width, options.Height)
	}
	if options.State != "" || options.Profile != "" {
		h.Setup = append(h.Setup, "with saved cookies and storage")
	}
	return h
}

// Path is the journal's file.
func (j *Journal) Path() string { return j.path }

// Err returns the first failure to write, after which the journal is not whole.
func (j *Journal) Err() error {
	if failure := j.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Close ends the journal. It may be called more than once.
func (j *Journal) Close() error {
	j.pruning.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		return nil
	}
	j.flushIdle()
	err := j.file.Close()
	j.file = nil
	return errors.Join(j.Err(), err)
}

// keepFlushing writes down what the page does between steps, until the journal is closed.
func (j *Journal) keepFlushing() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file != nil {
		j.flushIdle()
		time.AfterFunc(flushInterval, j.keepFlushing)
	}
}

func (j *Journal) setRunning(running bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.flushIdle()
	j.running = running
}

// flushIdle writes what has happened since the last step ended.
func (j *Journal) flushIdle() {
	if !j.running {
		for _, entry := range j.events.idle() {
			_ = j.append(entry) // kept for Err
		}
	}
}

func (j *Journal) addStep(ctx context.Context, step record.Recorded) {
	entry := Entry{Kind: KindBegin, Text: step.Words, Script: step.Lines}
	result, verb := step.Result, step.Step.Verb()
	if result != nil && result.OK() && verb.Remark {
		entry.Kind, entry.Text = Kind(verb.Name), page.Defuse(step.Step.Texts()[0].String())
		_ = j.note(ctx, entry, nil) // kept for Err
		return
	}
	if result != nil {
		// Only a new fault earns a picture: it costs time, and a page may log the same error at every click.
		if target, newFault := j.complete(&entry, step); newFault {
			entry.Shot = takeShot(ctx, j.x, target)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = j.append(entry) // kept for Err
}

// complete fills in the entry of a step that has ended, and returns what the step acted on.
func (j *Journal) complete(entry *Entry, step record.Recorded) (target *page.Element, newFault bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	result := step.Result
	entry.Kind, entry.Step, entry.MS = KindStep, step.Step.String(), int(result.Duration.Milliseconds())
	entry.URL = safeURL(j.x, result.Page.URL)
	for _, text := range actions.FirstTexts(result.Diff.NewText, maxNewText) {
		entry.NewText = append(entry.NewText, secret.Redact(page.Shorten(text, maxBlock)))
	}
	if j.last = nil; len(result.Targets) > 0 {
		j.last = &result.Targets[len(result.Targets)-1]
	}
	newFault = j.events.during(entry)
	if !result.OK() {
		entry.Error = &page.Failure{Kind: result.Error.Kind, Message: secret.Redact(result.Error.Message)}
		newFault = result.Error.Kind != page.Cancelled && j.events.isNew(entry.Error.Message) || newFault
	}
	return j.last, newFault
}

// Note adds a note or a bug, with a screenshot in which target is outlined: if
// that is nil, the last step's. On a page that cannot be read it has no screenshot.
func (j *Journal) Note(ctx context.Context, kind Kind, text string, target *page.Element) error {
	text = page.Defuse(secret.RedactURLs(j.x.Scrub(strings.TrimSpace(text))))
	step := actions.Step{Args: &actions.Note{Text: actions.Text{Value: text}}}
	if kind == KindBug {
		step.Args = &actions.Bug{Text: actions.Text{Value: text}}
	}
	return j.note(ctx, Entry{Kind: kind, Text: text, Script: []string{step.String()}}, target)
}

func (j *Journal) note(ctx context.Context, entry Entry, target *page.Element) error {
	j.mu.Lock()
	if j.flushIdle(); target == nil {
		target = j.last
	}
	j.mu.Unlock()
	entry.URL = safeURL(j.x, j.x.TabURL(j.x.Session().Current().Number()))
	entry.Shot = takeShot(ctx, j.x, target)
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.append(entry); err != nil {
		return err
	}
	// A step outlives a killed process without this; a person's words should outlive a power cut.
	return j.file.Sync()
}

func (j *Journal) append(entry Entry) error {
	entry.Time = time.Now()
	return j.writeLine(entry)
}

func (j *Journal) writeLine(value any) error {
	if j.file == nil {
		return errors.New("the journal is closed")
	}
	line, err := json.Marshal(value)
	if j.Err() != nil {
		line = append([]byte{'\n'}, line...) // the write that failed may have left half a line
	}
	if err == nil {
		_, err = j.file.Write(append(line, '\n'))
	}
	if err != nil {
		j.failure.CompareAndSwap(nil, new(fmt.Errorf("cannot write the journal: %w", err)))
	}
	return err
}

// SaveScript writes the script that replays the run so far to a new file, and
// returns its path. An empty name picks a free one in the working folder.
func (j *Journal) SaveScript(name string) (string, error) {
	run, err := Read(j.path)
	if err != nil {
		return "", err
	}
	// The step that is running now has not ended, but nor has the run.
	if last := len(run.Entries) - 1; last >= 0 && run.Entries[last].Kind == KindBegin {
		run.Entries = run.Entries[:last]
	}
	script := run.Script()
	if script == "" {
		return "", errors.New("there is no step to save yet")
	}
	file, err := Create(name, "script-"+run.Name, ".dowser")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(script)
	return file.Name(), errors.Join(err, file.Close())
}

func safeURL(x *actions.Executor, address string) string {
	return secret.RedactRequest(x.Scrub(x.ShortURL(address)))
}
