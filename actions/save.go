package actions

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
	path := c.masker.value(a.File)
	c.say("Saved cookies and storage in %s", page.Clean(absolute(path)))
	err := c.x.session.SaveState(ctx, absolute(path))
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
	path := c.masker.value(a.File)
	root, name, err := c.actor.destination(path)
	if err != nil {
		return err
	}
	defer root.Close()
	if c.result.Image, err = c.x.Screenshot(ctx, c.tab); err != nil {
		return err
	}
	if !mayReplace(root, name) {
		return cannotSave(path, errors.New("it exists and is no PNG file")).Advise("choose another name")
	}
	if err = root.MkdirAll(filepath.Dir(name), 0o750); err == nil {
		err = root.WriteFile(name, c.result.Image, 0o644)
	}
	if err != nil {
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

// Screenshot returns a PNG of a tab in which secret fields, and the text that
// repeats a secret, are painted over. It fails if it cannot be sure where they are.
func (x *Executor) Screenshot(ctx context.Context, tab *session.Tab) ([]byte, error) {
	// Looking before and after covers a field that moves or appears meanwhile.
	before, err := x.secretBoxes(ctx, tab)
	harmless := len(before) == 0 && x.secrets.IsEmpty()
	if err != nil && !harmless {
		return nil, err
	}
	picture, err := tab.Reader.Screenshot(ctx)
	if err != nil || harmless {
		return picture, err
	}
	after, err := x.secretBoxes(ctx, tab)
	if err != nil {
		return nil, err
	}
	darkGrey := image.NewUniform(color.Gray{Y: 0x55})
	return Repaint(picture, func(canvas *image.RGBA) {
		for _, box := range append(before, after...) {
			draw.Draw(canvas, box.Pixels(), darkGrey, image.Point{}, draw.Src)
		}
	})
}

func (x *Executor) secretBoxes(ctx context.Context, tab *session.Tab) ([]page.Rect, error) {
	runs, err := tab.Reader.AllRuns(ctx)
	var boxes []page.Rect
	for i, run := range x.ScrubRuns(runs) {
		if run.Secret || run.Text != runs[i].Text {
			boxes = append(boxes, run.Rect)
		}
	}
	return boxes, err
}

// ScrubRuns returns a copy of the words in a view, with secrets masked.
func (x *Executor) ScrubRuns(runs []session.Run) []session.Run {
	masked := slices.Clone(runs)
	for i, text := range x.secrets.Lines(mapped(runs, func(run session.Run) string { return run.Text })) {
		masked[i].Text = text
	}
	return masked
}

// Repaint draws on a PNG itself, so that what it hides is in no file.
func Repaint(picture []byte, paint func(*image.RGBA)) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	paint(canvas)
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}
