package ui

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/ui/list"
)

const (
	// showJobAfter is how long a job runs before the screen says so. Most end
	// sooner, and then cause no flicker.
	showJobAfter = 150 * time.Millisecond
	// slowJob is how long a job has the page to itself, before the panes may read it too.
	slowJob = time.Second
	// The screen is redrawn this often while something is awaited, or the pointer glides.
	spinInterval  = 80 * time.Millisecond
	glideInterval = 30 * time.Millisecond
)

// job is browser work that the user asked for. One runs at a time, and keys
// that are typed meanwhile wait for it. Its fields belong to the UI's goroutine, but for those under mu.
type job struct {
	label string
	// placesCursor is set if the job's outcome decides what is selected, so that moves must wait for it.
	placesCursor bool
	// acts is set if the job may change the page, and target is what it acts on.
	acts   bool
	target page.Ref
	manner session.Manner

	started time.Time
	// shown is set once the screen says that the job is running.
	shown bool
	// superseded is set if the job was cancelled in favour of a key that waits.
	superseded bool
	cancel     context.CancelFunc

	// mu guards what the job's goroutine reports.
	mu       sync.Mutex
	progress page.Progress
	phases   []page.Phase
}

func (j *job) report(p page.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if p.Pointer == (page.Point{}) {
		p.Pointer = j.progress.Pointer
	}
	if j.progress = p; !slices.Contains(j.phases, p.Phase) {
		j.phases = append(j.phases, p.Phase)
	}
}

// state returns the latest progress, and the phases so far.
func (j *job) state() (page.Progress, []page.Phase) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress, slices.Clone(j.phases)
}

// needsPage reports whether a read for the panes would delay j, which may be nil. One that is watched or slow can spare it.
func (j *job) needsPage() bool {
	return j != nil && (!j.shown || (j.manner.Glide == 0 && time.Since(j.started) < slowJob))
}

// cause says who is changing the page while j, which may be nil, runs.
func (j *job) cause() list.Cause {
	if j == nil || !j.acts {
		return list.Cause{}
	}
	if progress, _ := j.state(); progress.Phase == page.PhaseWait {
		return list.Cause{}
	}
	return list.Cause{ByUser: true, Target: j.target}
}

// stepJob labels a job without the step's text, which may be a secret.
func stepJob(step actions.Step) *job {
	j := &job{label: step.Verb().Name, acts: !step.Verb().Passive}
	targets := step.Targets()
	if len(targets) == 0 {
		j.label = verbAndKeyword(step)
	}
	for i, target := range targets {
		if target.Element == nil {
			j.label += " " + target.String()
		} else if j.label += " " + target.Element.String(); i == 0 {
			j.target = target.Element.Ref
		}
	}
	if url := step.URL(); url != nil && step.Is[*actions.Visit]() {
		j.label += " " + secret.Redact(url.String())
	}
	return j
}

func verbAndKeyword(step actions.Step) string {
	return strings.TrimSpace(step.Verb().Name + " " + step.Keyword())
}
