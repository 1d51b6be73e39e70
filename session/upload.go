package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/page"
)

// Upload gives files to a file input, which may be hidden, or to the chooser that clicking an element opens.
func (k *Keyboard) Upload(ctx context.Context, e page.Element, paths ...string) error {
	t := k.tab
	act, err := t.begin(ctx)
	if err != nil {
		return err
	}
	if _, _, err := t.Mouse.aimAt(e).locate(ctx); err != nil {
		return err
	}
	f, err := k.inspect(ctx, e)
	if err != nil {
		return err
	}
	files, err := filesFor(paths, f.Multiple || f.Takes != page.TakesFile)
	if err != nil {
		return err
	}
	if f.Takes == page.TakesFile {
		return delivered(f.world.withObject(ctx, f.Node, func(input proto.RuntimeRemoteObjectID) error {
			return f.world.renderer.call(ctx, proto.DOMSetFileInputFiles{Files: files, ObjectID: input}, nil)
		}))
	}
	if t.s.attached() {
		f.world.renderer.post(proto.PageSetInterceptFileChooserDialog{Enabled: true})
		defer f.world.renderer.post(proto.PageSetInterceptFileChooserDialog{Enabled: false})
	}
	if _, err := t.Mouse.click(ctx, e, Click{}); err != nil {
		return err
	}
	var opened *chooser
	var declined bool
	if _, err := t.s.waitFor(ctx, "a file chooser", announcementDelay, func() bool {
		opened, declined = t.chooser, act.declinedPicker
		return opened != nil || declined
	}); err != nil {
		return err
	}
	if opened == nil && declined {
		return e.Errorf(page.NotEditable, "asks for a file by the File System Access API, which cannot be given one").
			Note("the page was told that it was cancelled")
	}
	if opened == nil {
		return e.Errorf(page.NotEditable, "was clicked, but opened no file chooser").
			Advise("choose the file input, or the button that opens one")
	}
	return opened.give(ctx, paths)
}

func (k *Keyboard) answerChooser(ctx context.Context, c *chooser, paths []string) error {
	if _, err := filesFor(paths, c.multiple); err != nil {
		return err // and the chooser stays open
	}
	if _, err := k.tab.begin(ctx); err != nil {
		return err
	}
	return c.give(ctx, paths)
}

func (c *chooser) give(ctx context.Context, paths []string) error {
	files, err := filesFor(paths, c.multiple)
	if err != nil {
		return err
	}
	t := c.renderer.tab
	t.s.update(func() { t.chooser = nil })
	err = c.renderer.call(ctx, proto.DOMSetFileInputFiles{Files: files, BackendNodeID: c.input}, nil)
	if chrome.IsRefusal(err) {
		return page.Errorf(page.Stale, "the page no longer waits for that file").Advise("open the chooser again")
	}
	return delivered(err)
}

// filesFor checks paths and makes them absolute: the browser takes a missing file for an empty one.
func filesFor(paths []string, multiple bool) ([]string, error) {
	if len(paths) == 0 || paths[0] == "" {
		return nil, page.Errorf(page.InvalidArgument, "give the path of the file to upload")
	}
	if len(paths) > 1 && !multiple {
		return nil, page.Errorf(page.InvalidArgument, "this field takes one file, and %d were given", len(paths))
	}
	files := make([]string, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			err = errors.New("it is not a plain file")
		}
		if err == nil {
			files[i], err = filepath.Abs(path)
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return nil, page.Errorf(page.InvalidArgument, "cannot upload %s: %v", page.Clean(path), err)
		}
	}
	return files, nil
}
