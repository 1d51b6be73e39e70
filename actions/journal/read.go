package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dowser/actions"
)

// ErrNotJournal is the error for a file that does not start as a journal does.
var ErrNotJournal = errors.New("not a dowser journal")

// maxLine is far above an entry with the screenshot of a large display, and maxHeader above a run's longest flags.
const maxLine, maxHeader = 64 << 20, 256 << 10

// Run is a journal as read back.
type Run struct {
	Header
	// Name is the journal's file name without its ending.
	Name string
	// Entries holds a KindBegin only for a step that never ended.
	Entries []Entry
}

// Read reads a journal, which may still be growing. A last line that was cut
// short is dropped; any other damaged line becomes a gap.
func Read(path string) (*Run, error) {
	run := &Run{Name: strings.TrimSuffix(filepath.Base(path), extension)}
	var damaged *Entry
	number, begun := 1, -1
	header, err := scan(path, func(line []byte) bool {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			return true
		}
		if damaged != nil {
			run.Entries, damaged = append(run.Entries, *damaged), nil
		}
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			what := fmt.Sprintf("line %d of the journal is damaged", number)
			damaged = &Entry{Kind: KindGap, Text: what, Script: []string{"# gap: " + what}}
			return true
		}
		// A step takes the place of its beginning, ahead of any note that was made while it ran.
		if begun >= 0 && (entry.Kind == KindStep || entry.Kind == KindBegin) {
			run.Entries[begun] = entry
		} else if run.Entries = append(run.Entries, entry); entry.Kind == KindBegin {
			begun = len(run.Entries) - 1
		}
		if entry.Kind == KindStep {
			begun = -1
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	run.Header, run.Entries = header, withoutStartPage(run.Entries)
	return run, nil
}

// withoutStartPage drops the visit to the playground with which the TUI starts, if the run
// went straight on to a site and never came back: that site is the one for --base-url to replace.
func withoutStartPage(entries []Entry) []Entry {
	const home = actions.PlaygroundScheme + "/"
	if len(entries) < 2 || entries[0].Step != actions.VisitStep(home).String() {
		return entries
	}
	next, _ := actions.Parse(entries[1].Step) // an entry that is no step has none
	if !next.Is[*actions.Visit]() || slices.ContainsFunc(entries[1:], func(e Entry) bool { return e.URL == home }) {
		return entries
	}
	return entries[1:]
}

// scan checks a journal's header, then hands over its lines until more returns false.
func scan(path string, more func(line []byte) bool) (Header, error) {
	var header Header
	file, err := os.Open(path)
	if err != nil {
		return header, err
	}
	defer file.Close()
	// A header is short, so a large file of another sort is turned down at once.
	reader := bufio.NewReaderSize(file, maxHeader)
	first, err := reader.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return header, err
	}
	switch err := json.Unmarshal(bytes.TrimPrefix(first, []byte("\uFEFF")), &header); {
	case err != nil && bytes.Contains(first, []byte(`"dowser_journal"`)):
		return header, fmt.Errorf("line 1 of the journal %s is damaged: %w", path, err)
	case err != nil || header.Version < 1:
		return header, fmt.Errorf(`%s is %w: its first line has no "dowser_journal" version`, path, ErrNotJournal)
	case header.Version > Version:
		return header, fmt.Errorf("%s is in journal format %d, and this dowser reads up to %d: update dowser", path, header.Version, Version)
	}
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		if !more(lines.Bytes()) {
			break
		}
	}
	if err := lines.Err(); err != nil {
		return header, fmt.Errorf("reading %s: %w", path, err)
	}
	return header, nil
}

// Script is the script that replays the run.
func (r *Run) Script() string {
	var script strings.Builder
	for i := range r.Entries {
		for _, line := range r.Entries[i].Script {
			script.WriteString(line + "\n")
		}
	}
	return script.String()
}
