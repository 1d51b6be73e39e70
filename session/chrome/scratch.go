package chrome

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	scratchPrefix = "dowser-profile-"
	// unlockedPrefix is a scratch folder's name until it is locked, so that no sweep can take it first.
	unlockedPrefix = "dowser-new-"
)

// Scratch is a session's private folder: its temporary profile, and downloads
// in progress. It is locked for as long as its dowser lives, however that ends,
// which is how the next start tells a leftover from a folder in use.
type Scratch struct {
	Path string
	lock *os.File
}

// NewScratch makes a scratch folder, and locks it.
func NewScratch() (*Scratch, error) {
	made, err := os.MkdirTemp("", unlockedPrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary profile: %w", err)
	}
	folder, name := filepath.Split(made)
	s := &Scratch{Path: folder + scratchPrefix + strings.TrimPrefix(name, unlockedPrefix)}
	if s.lock, err = lockFolder(made); err == nil {
		err = os.Rename(made, s.Path)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot lock a temporary profile: %w", err), os.Remove(made))
	}
	return s, nil
}

func lockFolder(path string) (*os.File, error) {
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

func (s *Scratch) profile() string { return filepath.Join(s.Path, "profile") }

// Downloads is where the browser writes a download until it is complete.
func (s *Scratch) Downloads() string { return filepath.Join(s.Path, "downloads") }

// releaseProfile removes the socket that a killed Chromium leaves in a temporary folder of its own.
func (s *Scratch) releaseProfile() {
	if socket, err := os.Readlink(filepath.Join(s.profile(), "SingletonSocket")); err == nil {
		folder := filepath.Dir(socket)
		for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
			_ = os.Remove(path) // after a clean exit they are gone already
		}
	}
}

// Remove deletes the folder.
func (s *Scratch) Remove() error {
	defer s.lock.Close()
	s.releaseProfile()
	const tries, between = 20, 25 * time.Millisecond // the browser's helpers can write for a moment after they are killed
	var err error
	for range tries {
		if err = os.RemoveAll(s.Path); err == nil {
			break
		}
		time.Sleep(between)
	}
	return err
}

// SweepScratch removes this user's scratch folders whose dowser was killed.
func SweepScratch() {
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), scratchPrefix+"*")) // a bad TMPDIR is NewScratch's to report
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() {
			continue
		}
		if lock, err := lockFolder(path); err == nil {
			_ = (&Scratch{Path: path, lock: lock}).Remove() // the next start tries again
		}
	}
}
