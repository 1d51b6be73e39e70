package journal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/actions/journal"
)

// age writes a journal of about 1,000 bytes that was last written to some hours ago.
func age(t *testing.T, dir, name string, hours int, entry string) {
	t.Helper()
	path := writeFile(t, filepath.Join(dir, name+".jsonl"), `{"dowser_journal":1}`+"\n"+entry+"\n"+strings.Repeat("\n", 950-len(entry)))
	then := time.Now().Add(-time.Duration(hours) * time.Hour)
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
}

func expectLeft(t *testing.T, dir string, limit int64, want ...string) {
	t.Helper()
	if err := journal.Prune(dir, limit); err != nil {
		t.Fatal(err)
	}
	var left []string
	for _, file := range must(journal.List(dir)) {
		left = append(left, strings.TrimSuffix(file.Name(), ".jsonl"))
	}
	if !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}

func TestPruneTakesTheOldestFirst(t *testing.T) {
	dir := t.TempDir()
	for hours, name := range []string{"b", "c", "a", "d"} {
		age(t, dir, name, hours, `{"kind":"step"}`)
	}
	expectLeft(t, dir, 2500, "b", "c")
}

func TestPruneSparesNotesAndDoesNotCountThem(t *testing.T) {
	dir := t.TempDir()
	age(t, dir, "note", 1, `{"kind":"note"}`)
	age(t, dir, "plain", 2, `{"kind":"step"}`)
	age(t, dir, "quoting", 3, `{"kind":"step","text":"Type {\"kind\":\"note\"}"}`)
	age(t, dir, "bug", 4, `{"kind": "bug"}`)
	expectLeft(t, dir, 1500, "note", "plain", "bug")
}

func TestPruneSparesWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "newer.jsonl"), `{"dowser_journal":2}`+"\n")
	expectLeft(t, dir, 0, "newer")
}

func TestFindTakesTheLastRunANameOrAPath(t *testing.T) {
	dir := t.TempDir()
	age(t, dir, "a-last", 1, "")
	age(t, dir, "b-older", 2, "")
	for name, want := range map[string]string{
		"": filepath.Join(dir, "a-last.jsonl"), "b-older": filepath.Join(dir, "b-older.jsonl"), version1: version1,
	} {
		if got := must(journal.Find(dir, name)); got != want {
			t.Errorf("Find(%q) = %q", name, got)
		}
	}
	if _, err := journal.Find(dir, "c"); err == nil || !strings.Contains(err.Error(), "--list") {
		t.Errorf("an unknown name: %v", err)
	}
	if _, err := journal.Find(filepath.Join(dir, "none"), ""); err == nil || !strings.Contains(err.Error(), "no journal") {
		t.Errorf("no folder: %v", err)
	}
}
