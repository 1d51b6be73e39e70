package actions

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"dowser/session"
	"dowser/session/page"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// SaveState writes the cookies and storage to a file.
type SaveState struct{ File Text }

func (a *SaveState) row() Verb {
	return Verb{
		Name: "save-state", Summary: "save cookies and storage for --state", Passive: true,
		Forms: takes(text("FILE", FileParam, &a.File)), run: a.run,
		Words: func(s Speaker) string { return "Save cookies and storage in " + s.Text(a.File) },
	}
}

func (a *SaveState) run(ctx context.Context, c *call) error {
	path, err := c.masker.value(a.File)
	if err != nil {
		return err
	}
	c.say("Saved cookies and storage in %s", page.Clean(absolute(path)))
	err = c.x.session.SaveState(ctx, absolute(path))
	if omission, ok := errors.AsType[*session.OmissionError](err); ok { // the rest is saved
		c.result.Message += "; " + omission.Error()
		return nil
	}
	return err
}

// Screenshot writes a picture of the viewport to a file.
type Screenshot struct{ File Text }

func (a *Screenshot) row() Verb {
	return Verb{
		Name: "screenshot", Summary: "save the viewport as a PNG file", Passive: true,
		Forms: takes(text("FILE", FileParam, &a.File)), run: a.run,
		Words: func(s Speaker) string { return "Save a screenshot as " + s.Text(a.File) },
	}
}

func (a *Screenshot) run(ctx context.Context, c *call) error {
	path, err := c.masker.value(a.File)
	if err != nil {
		return err
	}
	root, name, err := c.actor.destination(path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if c.result.Image, err = c.x.Screenshot(ctx, c.tab); err != nil {
		return err
	}
	if !mayReplace(root, name) {
		return cannotSave(path, errors.New("it exists and is no PNG file")).Advise("choose another name")
	}
	if err := writePNG(root, name, c.result.Image); err != nil {
		return cannotSave(path, err)
	}
	c.say("Saved a screenshot in %s", page.Clean(filepath.Join(root.Name(), name)))
	return nil
}

// destination opens the folder that the actor's file goes under. An [os.Root]
// keeps every later operation inside it, even if a link appears meanwhile.
func (a *Actor) destination(path string) (root *os.Root, name string, err error) {
	folder := a.folder
	if a.agent {
		if path = ExpandHome(path); !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		folder = realPath(folder)
		if name, err = filepath.Rel(folder, realPath(path)); err != nil || !filepath.IsLocal(name) {
			return nil, "", page.Errorf(page.Forbidden, "download_screenshot_path leads outside the working folder, %s", folder).
				Advise("give a path inside it")
		}
	} else {
		folder, name = filepath.Split(realPath(absolute(path)))
		err = os.MkdirAll(folder, 0o750)
	}
	if err == nil {
		root, err = os.OpenRoot(folder)
	}
	if err != nil {
		return nil, "", cannotSave(path, err)
	}
	return root, name, nil
}

// realPath follows the links in an absolute path whose end may not exist yet.
func realPath(path string) string {
	const maxLinks = 40
	path, missing := filepath.Clean(path), ""
	for links := 0; path != filepath.Dir(path); {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		target, err := os.Readlink(path)
		if links++; err != nil || links > maxLinks {
			path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
		} else if filepath.IsAbs(target) {
			path = filepath.Clean(target)
		} else {
			path = filepath.Join(filepath.Dir(path), target)
		}
	}
	return filepath.Join(path, missing)
}

func writePNG(root *os.Root, name string, image []byte) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	return root.WriteFile(name, image, 0o644)
}

// mayReplace allows an empty file or an older picture, and no other kind of file.
func mayReplace(root *os.Root, name string) bool {
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return err != nil || info.Mode().IsRegular()
	}
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(pngSignature))))
	return string(start) == pngSignature
}

func cannotSave(path string, err error) *page.Error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return page.Errorf(page.InvalidArgument, "cannot save %s: %s", page.Clean(path), err)
}
