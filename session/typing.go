package session

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

const (
	// longestBurst is how many keys a plain field gets without a pause: see sendKeys.
	longestBurst = 24
	// A message quotes this much of a field's text, and of a label or a key.
	longestQuotedText, longestQuotedLabel = 80, 40
)

// Type gives an element whatever it takes: text in place of its content, an
// option, a slider's value, a date or a colour. It never submits. The remark
// says what the field holds if the page made something else of the text.
func (k *Keyboard) Type(ctx context.Context, e page.Element, text string) (remark string, err error) {
	f, err := k.beginField(ctx, e)
	switch {
	case err != nil:
		return "", err
	case f.Takes == page.TakesOption, f.Role == "combobox" && f.ReadOnly:
		return "", f.choose(ctx, []string{text})
	case f.Takes == page.TakesRange:
		return "", f.slide(ctx, text)
	case f.Takes == page.TakesFile:
		return "", e.Errorf(page.NotEditable, "takes a file, not text").Advise("use %s", page.Step("upload"))
	case !f.Text && f.Opener == "":
		return "", f.takesNoText()
	case f.Picked:
		return "", f.pick(ctx, text)
	}
	return f.replace(ctx, strings.ReplaceAll(text, "\r\n", "\n"))
}

// TakesKeys reports whether [Keyboard.Type] can give text to an element that is no field: it wraps one, or is a cell or a canvas.
func (k *Keyboard) TakesKeys(ctx context.Context, e page.Element) bool {
	f, err := k.inspect(ctx, e)
	return err == nil && (f.Text || f.Opener != "" && !f.Widget)
}

func (f *field) takesNoText() error {
	return f.element.Errorf(page.NotEditable, "takes no text").Advise("click it, or choose a field")
}

// replace types a text in place of the field's content, and judges by what the field then holds.
func (f *field) replace(ctx context.Context, text string) (remark string, err error) {
	if !f.Multiline && strings.ContainsAny(text, "\r\n") {
		return "", f.element.Errorf(page.InvalidArgument, "holds one line, and the text has a line break").
			Advise("to submit, use %s afterwards", page.Step("press Enter"))
	}
	if _, err := strconv.ParseFloat(text, 64); f.Type == "number" && text != "" && err != nil {
		return "", f.element.Errorf(page.InvalidArgument, "takes only a number, such as 12 or 0.5")
	}
	if err := f.open(ctx, text); err != nil {
		return "", err
	}
	pictureChanged := func() bool { return false }
	if !f.Text {
		pictureChanged = f.tab.Reader.watchPicture(ctx)
	}
	if err := f.enter(ctx, text); err != nil {
		return "", err
	}
	// The page may yet undo it. Whatever ends this wait, Settle reports.
	_ = f.settle(ctx)
	typed, err := f.world.ask(ctx, inpage.CheckTyping(text))
	if err != nil {
		return "", delivered(err)
	}
	holds := ""
	if typed.Value != nil {
		holds = quoted(*typed.Value, longestQuotedText)
	}
	switch {
	case typed.Verdict == inpage.Same:
		return "", nil
	case typed.Verdict == inpage.Kept && holds != "":
		return "", f.element.Errorf(page.NotEditable, "kept its old text, and now holds %s", holds)
	case typed.Verdict == inpage.Kept:
		return "", f.element.Errorf(page.NotEditable, "kept its old text")
	case typed.Verdict == inpage.Undone:
		return "", f.element.Errorf(page.NotEditable, "took the keys, and the page then put its old text back")
	case (typed.Verdict == inpage.Unknown || typed.Verdict == inpage.Taken) && pictureChanged():
		f.tab.noteRedrawn()
		return "the picture changed; what it made of the keys cannot be read", nil
	case typed.Verdict == inpage.Taken:
		return "the page took the keys, but the picture did not change", nil
	case typed.Verdict != inpage.Other:
		return "", f.element.Errorf(page.NotEditable, "ignored the keys").
			Advise("try clicking it, which may open a picker or an editor")
	case holds == "":
		return "the page changed what was typed", nil
	}
	return "the field now holds " + holds, nil
}

// open gets the field ready for keys. A cell or a canvas may need a click for that, and may then show a real field.
func (f *field) open(ctx context.Context, text string) (err error) {
	clicked := f.Opener == "click"
	if clicked {
		if _, err = f.tab.Mouse.click(ctx, f.element, Click{}); err == nil {
			err = f.settle(ctx)
		}
	}
	if err == nil {
		err = f.focus(ctx, text, clicked)
	}
	if err == nil && !f.Text && f.Widget {
		return f.takesNoText()
	}
	return err
}

// enter types over the field's content, as a person would. It erases that first only if there is nothing to type
// over it with, if the first key shows that the page has missed the selection, or in a code editor, where a
// bracket would wrap the selection.
func (f *field) enter(ctx context.Context, text string) error {
	filled, err := f.world.ask(ctx, inpage.SelectContent(false))
	if err != nil {
		return orGone(err, f.element)
	}
	keys := keystrokesOf(text, f.Native)
	if filled && text != "" && !f.Code {
		if err := f.sendKeys(ctx, keys[:1], len(keys)-1); err != nil {
			return err
		}
		typed := []rune(text)
		first, err := f.world.ask(ctx, inpage.CheckFirstKey(string(typed[:len(typed)-len(keys)+1])))
		if err != nil && len(keys) > 1 {
			return f.element.Errorf(page.NotEditable, "left the page with %s to go", countKeys(len(keys)-1))
		}
		if first != nil {
			f.FieldTraits = first.Field
		}
		if first == nil || !first.Survives {
			return f.sendKeys(ctx, keys[1:], 0)
		}
	}
	if filled {
		if err := f.erase(ctx, len(keys)); err != nil {
			return err
		}
	}
	// A code editor closes brackets, indents and completes as it is typed into, and leaves a paste as it is.
	if f.Code && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' }) {
		if taken, err := f.world.ask(ctx, inpage.PasteText(text)); err != nil || taken {
			return delivered(err)
		}
	}
	return f.sendKeys(ctx, keys, 0)
}

// erase empties the field, by one way after another until it is. Select-all comes late, since a block editor
// gives it the whole document; and no Backspace goes to an empty field, since there it deletes the block.
func (f *field) erase(ctx context.Context, later int) error {
	left := 1
	press := func(chord string, count int) error {
		return f.sendKeys(ctx, slices.Repeat([]keystroke{keyEvents(chord)}, count), later)
	}
	backspace := func(count int) (err error) {
		if err := press("Backspace", count); err != nil || f.Drawn {
			return err
		}
		left, err = f.world.ask(ctx, inpage.CheckErasure())
		return delivered(err)
	}
	var err error
	if !f.Drawn {
		_, err = f.world.ask(ctx, inpage.SelectContent(true))
		if err = delivered(err); err == nil {
			err = backspace(1)
		}
	}
	if err == nil && left > 0 && f.Text && !f.Part {
		if err = press("ControlOrMeta+a", 1); err == nil {
			_ = f.world.run(ctx, inpage.AwaitSelectAll()) // if the field has gone, the next key says so
			err = backspace(1)
		}
	}
	if err == nil && left > 0 && left <= mostKeystrokes && f.Native {
		if err = press("End", 1); err == nil {
			err = backspace(left)
		}
	}
	return err
}

// sendKeys sends keys as fast as the page can take them, and fails if any has not reached the field; later is how
// many are to follow. Input goes ahead of a page's other tasks, so a burst holds those up: a mask that moves the
// caret in a timer scrambles the text, and React takes fifty such updates for a loop.
func (f *field) sendKeys(ctx context.Context, keys []keystroke, later int) error {
	for len(keys) > 0 {
		// The last key goes alone, so that a page which stops answering after it is known to have had the whole text.
		burst := keys[:max(1, min(f.burst, len(keys)-1))]
		keys = keys[len(burst):]
		// A burst that is only cut short for that needs no pause, nor does the end of a plain field's text.
		pauses := !f.Native || !f.Text || f.Box || len(keys)+later > 1 || len(keys)+later == 1 && len(burst) == f.burst
		var after inpage.SentKeys
		err := f.send(ctx, slices.Concat(burst...)...)
		if err == nil {
			after, err = f.world.ask(ctx, inpage.PauseTyping(pauses, f.Native || !f.Text || f.Box))
		}
		if after.IgnoredBreak {
			keys = slices.Insert(keys, 0, keyEvents("shift+Enter")) // Enter alone may submit
		}
		toGo := len(keys) + later
		if err == nil && after.Arrived >= 0 {
			missed := keyPresses(burst) - after.Arrived
			toGo, after.Strayed = toGo+missed, after.Strayed || missed > 0
		}
		switch {
		case toGo == 0 && !after.Strayed:
			return unwrapPermanent(delivered(err))
		case errors.Is(err, errGone) || (err == nil && (after.Strayed || after.Lost)):
			return f.element.Errorf(page.NotEditable, "lost the focus%s with %s to go", f.lostTo(after.Focus), countKeys(toGo)).
				Note("no other element got them")
		case err != nil:
			return causedBy(err, f.element, "has "+countKeys(toGo)+" to go, which were not sent")
		case after.Deferred || f.Box || !f.Native:
			f.burst = 1
		default:
			f.burst = longestBurst
		}
	}
	return nil
}

func countKeys(n int) string { return page.Count(max(n, 1), "key") }

// keyPresses counts the keystrokes that are keys, and not insertions.
func keyPresses(keys []keystroke) (count int) {
	for _, key := range keys {
		if _, pressed := key[0].(proto.InputDispatchKeyEvent); pressed {
			count++
		}
	}
	return count
}
