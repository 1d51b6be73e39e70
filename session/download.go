package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// downloads owns those in progress, by their GUID. The session's lock guards it.
type downloads struct {
	s      *Session
	active map[string]*download
}

// download is one in progress. The browser writes it into the scratch folder
// under its GUID, since left to itself it would overwrite a file of the same name.
type download struct {
	tab    *Tab
	name   string
	url    string
	action *action
}

// expect has the action, if one runs, wait for a download to begin, unless one has already.
func (ds *downloads) expect() {
	if act := ds.s.action; act != nil && !act.downloaded {
		act.expect(downloadStart)
	}
}

func (ds *downloads) onBegun(_ *renderer, e *proto.BrowserDownloadWillBegin) {
	s := ds.s
	// An attached browser may have no tab yet.
	d := &download{tab: cmp.Or(s.tabs.current, &Tab{s: s}), name: safeFileName(e.SuggestedFilename), url: e.URL, action: s.action}
	if strings.HasPrefix(d.url, "data:") {
		d.url = ""
	}
	if w := s.renderers.worlds[e.FrameID]; w != nil {
		d.tab = w.renderer.tab
	}
	if s.action != nil {
		delete(s.action.expected, downloadStart)
		s.action.downloaded = true
	}
	ds.active[e.GUID] = d
}

func (ds *downloads) onProgress(_ *renderer, e *proto.BrowserDownloadProgress) {
	s, d := ds.s, ds.active[e.GUID]
	if d == nil || s.closed || e.State == proto.BrowserDownloadProgressStateInProgress {
		return
	}
	s.background.Go(func() {
		event := page.Event{Kind: page.EventDownload, URL: d.url}
		err := errors.New("the browser gave it up")
		if e.State == proto.BrowserDownloadProgressStateCompleted {
			event.Text, err = keepDownload(filepath.Join(s.scratch.Downloads(), e.GUID), s.opts.Downloads, d.name)
		}
		if err != nil {
			event.Text, event.Problem = fmt.Sprintf("%s was not saved: %v", d.name, err), true
		}
		s.update(func() {
			delete(ds.active, e.GUID)
			d.tab.record(event)
		})
	})
}

// AwaitDownloads waits for the downloads in progress, for as long as a load may take, and names those that have not ended.
func (s *Session) AwaitDownloads(ctx context.Context) (unfinished []string, err error) {
	_, err = s.waitFor(ctx, "downloads to end", s.opts.LoadTimeout, func() bool {
		unfinished = nil
		for _, d := range s.downloads.active {
			unfinished = append(unfinished, d.name)
		}
		return len(unfinished) == 0 || s.conn.IsLost()
	})
	slices.Sort(unfinished)
	return unfinished, err
}

// safeFileName keeps a page from choosing a folder, or a hidden file.
func safeFileName(suggested string) string {
	const longestStem, longestExtension = 55, 12 // in characters: a name may have 255 bytes
	name := strings.TrimLeft(filepath.Base(page.Defuse(suggested)), "./")
	extension := page.Shorten(filepath.Ext(name), longestExtension)
	return cmp.Or(page.Shorten(strings.TrimSuffix(name, filepath.Ext(name)), longestStem), "download") + extension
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
