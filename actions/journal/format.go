// Package journal keeps what was done in a run, so that a script or a report can
// be made of it afterwards, even if the run was killed.
//
// A journal is a file of JSON lines: a [Header], then an [Entry] a line, each
// appended in one write. Within a [Version], fields and kinds are only ever added.
package journal

import (
	"time"

	"dowser/session/page"
)

// Version is the format that this dowser writes, and the newest that it reads.
const Version = 1

// Header is a journal's first line: the format, and where the run took place.
type Header struct {
	Version  int       `json:"dowser_journal"`
	Started  time.Time `json:"started"`
	Dowser   string    `json:"dowser,omitempty"`
	Browser  string    `json:"browser,omitempty"`
	System   string    `json:"system,omitempty"`
	Viewport string    `json:"viewport,omitempty"`
	// Setup names what else a replay must match: "attached", "saved state".
	Setup []string `json:"setup,omitempty"`
}

// Kind classes an Entry.
type Kind string

// The kinds of entry.
const (
	// KindBegin is a step about to act. Its KindStep follows, unless the run was killed first.
	KindBegin Kind = "begin"
	KindStep  Kind = "step"
	KindNote  Kind = "note"
	KindBug   Kind = "bug"
	// KindGap is something that no script can repeat, such as a click made by hand.
	KindGap Kind = "gap"
	// KindEvents is what the page did between steps.
	KindEvents Kind = "events"
)

// Entry is one line of a journal. None of its text holds a secret or a token.
type Entry struct {
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time"`
	// Text is a step in plain words, a note as it was written, or what a gap was.
	Text string `json:"text,omitempty"`
	// Step is the step in the language of scripts, even if it failed.
	Step string `json:"step,omitempty"`
	// Script is what the entry adds to the script that replays the run.
	Script []string      `json:"script,omitempty"`
	Error  *page.Failure `json:"error,omitempty"`
	MS     int           `json:"ms,omitempty"`
	// URL is the current tab's, after the step.
	URL string `json:"url,omitempty"`
	// NewText is the first few blocks of text that a step brought up.
	NewText []string     `json:"new_text,omitempty"`
	Events  []page.Event `json:"events,omitempty"`
	// Omitted counts the events that were left out, past the limit for one step.
	Omitted int   `json:"omitted,omitempty"`
	Shot    *Shot `json:"shot,omitempty"`
}

// Shot is a screenshot, with secrets painted over and the target outlined.
type Shot struct {
	// Target names the outlined element, and Box is its place in the viewport.
	Target string     `json:"target,omitempty"`
	Box    *page.Rect `json:"box,omitempty"`
	PNG    []byte     `json:"png"`
}
