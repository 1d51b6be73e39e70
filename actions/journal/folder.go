package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/adrg/xdg"
)

// DiskLimit is how many bytes old journals may take together. Those that hold a
// note or a bug are kept for good, and do not count.
const DiskLimit = 100 << 20

const extension = ".jsonl"

// Dir is the folder of this user's journals.
func Dir() string { return filepath.Join(xdg.StateHome, "dowser", "journals") }

// List returns the journals in dir, the one last written to first.
func List(dir string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		// A file that another dowser has just pruned has no Info.
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(entry.Name()) == extension {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(b.Name(), a.Name()))
	})
	return files, nil
}

// Find returns the path of a run's journal. The name is a run's, a path, or empty for the last run.
func Find(dir, name string) (string, error) {
	if name == "" {
		files, err := List(dir)
		if err != nil {
			return "", err
		}
		if len(files) == 0 {
			return "", fmt.Errorf("there is no journal in %s yet: each run of the TUI leaves one", dir)
		}
		return filepath.Join(dir, files[0].Name()), nil
	}
	for _, path := range []string{name, filepath.Join(dir, strings.TrimSuffix(name, extension)+extension)} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path, err
		}
	}
	return "", fmt.Errorf("there is no file or run named %q: `dowser report --list` shows the runs", name)
}

// Prune removes the oldest journals in dir until the rest fit in limit bytes.
// It spares those that hold a note, are in use, or cannot be read.
func Prune(dir string, limit int64) error {
	files, err := List(dir)
	var total int64
	for _, file := range files {
		total += file.Size()
	}
	if total <= limit {
		return err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		// One that is gone, or whose lock is held by a run that is going on, is left alone.
		if open, openErr := os.Open(path); openErr == nil {
			if lock(open) == nil && hasNoNotes(path) {
				if limit -= file.Size(); limit < 0 {
					err = errors.Join(err, os.Remove(path))
				}
			}
			open.Close()
		}
	}
	return err
}

// In JSON text these bare quotes can only be a key and its value.
var notePattern = regexp.MustCompile(fmt.Sprintf(`"kind"\s*:\s*"(%s|%s)"`, KindNote, KindBug))

func hasNoNotes(path string) bool {
	noted := false
	_, err := scan(path, func(line []byte) bool {
		noted = notePattern.Match(line)
		return !noted
	})
	return err == nil && !noted
}

// lock marks a journal as in use until the file is closed or the process dies.
func lock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Create makes a private file at path. If path is empty it takes the first free
// name of stem.ext, stem-2.ext and so on. It never replaces a file.
func Create(path, stem, ext string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL | os.O_APPEND
	if path != "" {
		file, err := os.OpenFile(path, flags, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("%s exists already: choose another name", path)
		}
		return file, err
	}
	for n, suffix := 2, ""; ; n, suffix = n+1, "-"+strconv.Itoa(n) {
		if file, err := os.OpenFile(stem+suffix+ext, flags, 0o600); !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}
