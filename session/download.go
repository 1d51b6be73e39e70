package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// download is one in progress. The browser writes it into the scratch folder
// under its GUID, since left to itself it would overwrite a file of the same name.
type download struct {
	tab    *Tab
	name   string
	url    string
	action *action
}

// expectDownload has the step, if one runs, wait to be told of a download. That word may have come already.
func (s *Session) expectDownload() {
	if act := s.action; act != nil && !act.downloaded {
		act.expect(&act.downloadDue)
	}
}

// noteUnshownResponse expects a download of a navigation that was answered, and ended without a new page.
func (t *Tab) noteUnshownResponse() {
	if status := t.load.nextStatus; status != 0 && status != http.StatusNoContent && t.load.failure == nil {
		t.s.expectDownload()
	}
}

func (s *Session) onDownloadBegun(e *proto.BrowserDownloadWillBegin) {
	d := &download{tab: s.current, name: safeFileName(e.SuggestedFilename), url: e.URL, action: s.action}
	if strings.HasPrefix(d.url, "data:") {
		d.url = ""
	}
	if w := s.frames[e.FrameID]; w != nil {
		d.tab = w.renderer.tab
	}
	if s.action != nil {
		s.action.downloadDue, s.action.downloaded = time.Time{}, true
	}
	s.downloads[e.GUID] = d
}

func (s *Session) onDownloadProgress(e *proto.BrowserDownloadProgress) {
	d := s.downloads[e.GUID]
	if d == nil || s.closed || e.State == proto.BrowserDownloadProgressStateInProgress {
		return
	}
	s.chores.Go(func() {
		event := page.Event{Kind: page.EventDownload, URL: d.url}
		err := errors.New("the browser gave it up")
		if e.State == proto.BrowserDownloadProgressStateCompleted {
			event.Text, err = keepDownload(filepath.Join(s.scratch.downloads(), e.GUID), s.opts.Downloads, d.name)
		}
		if err != nil {
			event.Text, event.Problem = fmt.Sprintf("%s was not saved: %v", d.name, err), true
		}
		s.update(func() {
			delete(s.downloads, e.GUID)
			s.record(d.tab, event)
		})
	})
}

// AwaitDownloads waits for the downloads in progress, for as long as a load may take, and names those that have not ended.
func (s *Session) AwaitDownloads(ctx context.Context) (unfinished []string, err error) {
	_, err = s.await(ctx, time.Now().Add(s.opts.LoadTimeout), func() bool {
		unfinished = nil
		for _, d := range s.downloads {
			unfinished = append(unfinished, d.name)
		}
		return len(unfinished) == 0 || s.conn.isLost()
	})
	slices.Sort(unfinished)
	return unfinished, err
}

// safeFileName keeps a page from choosing a folder, or a hidden file.
func safeFileName(suggested string) string {
	name := strings.TrimLeft(filepath.Base(page.Defuse(suggested)), "./")
	extension := page.Shorten(filepath.Ext(name), 12)
	return cmp.Or(page.Shorten(strings.TrimSuffix(name, filepath.Ext(name)), 55), "download") + extension
}

// keepDownload moves a file into a folder under a name that nothing there has, and returns its path.
func keepDownload(from, folder, name string) (string, error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	source, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer source.Close()
	extension := filepath.Ext(name)
	path := filepath.Join(folder, name)
	for n := 1; ; n++ {
		kept, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = io.Copy(kept, source)
		if err = errors.Join(err, kept.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, os.Remove(from)
	}
}
