package session

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Keyboard sends a tab keys, and fills in its fields. It has no state: each batch of events releases the keys
// that it presses, and what one action learns of a field is in a [field].
type Keyboard struct{ device }

func newKeyboard(t *Tab) *Keyboard { return &Keyboard{tab: t} }

// mostKeystrokes is how much of a text is typed key by key. What comes before that is inserted at once, as a paste is.
const mostKeystrokes = 500

// namedKey finds a key by its DOM name or a common short one, in any letter case.
func namedKey(name string) (input.Key, bool) {
	name = strings.ToLower(name)
	primary := "control"
	if runtime.GOOS == "darwin" {
		primary = "meta"
	}
	if long, short := map[string]string{
		"ctrl": "control", "cmd": "meta", "command": "meta", "super": "meta", "option": "alt", "controlormeta": primary,
		"esc": "escape", "return": "enter", "del": "delete", "ins": "insert", "pgup": "pageup", "pgdown": "pagedown",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	}[name]; short {
		name = long
	}
	for _, key := range []input.Key{
		input.ControlLeft, input.AltLeft, input.ShiftLeft, input.MetaLeft,
		input.Enter, input.Escape, input.Tab, input.Space, input.Backspace, input.Delete, input.Insert,
		input.Home, input.End, input.PageUp, input.PageDown, input.ContextMenu, input.CapsLock,
		input.ArrowUp, input.ArrowDown, input.ArrowLeft, input.ArrowRight,
		input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9, input.F10, input.F11, input.F12,
	} {
		if info := key.Info(); name == strings.ToLower(info.Code) || name == strings.ToLower(info.Key) {
			return key, true
		}
	}
	return 0, false
}

// stroke is one key as the page sees it.
type stroke struct {
	input.KeyInfo
	text     string
	modifier int
}

func strokeOfKey(key input.Key) stroke {
	s := stroke{KeyInfo: key.Info(), modifier: key.Modifier()}
	if key == input.Enter || key == input.Space {
		s.text = s.Key
	}
	if key == input.Enter || key == input.Tab {
		s.Key = s.Code // rod names these by their characters
	}
	return s
}

func isOnKeyboard(r rune) bool { return r >= ' ' && r <= '~' }

// strokeOfRune also takes the characters that a US keyboard lacks, on which rod's table panics.
func strokeOfRune(r rune) stroke {
	if isOnKeyboard(r) {
		return stroke{KeyInfo: input.Key(r).Info(), text: string(r)}
	}
	return stroke{Key: string(r), text: string(r)}
}

// parseChord reads "Enter", "ctrl+a" or "Control+Shift+K" as its modifiers and then its key.
func parseChord(chord string) ([]stroke, error) {
	var strokes []stroke
	held := 0
	for rest := chord; ; {
		name, after, more := strings.Cut(rest, "+")
		if rest == "+" {
			name, more = "+", false
		}
		key, named := namedKey(name)
		r, size := utf8.DecodeRuneInString(name)
		switch {
		case named && (!more || key.Modifier() != 0):
			strokes = append(strokes, strokeOfKey(key))
			held |= key.Modifier()
		case !more && size > 0 && size == len(name) && unicode.IsPrint(r):
			// With a modifier, only Shift makes a letter a capital: Control+A is not Control+Shift+a.
			if held != 0 {
				r = unicode.ToLower(r)
			}
			if held&input.ModifierShift != 0 && isOnKeyboard(r) {
				if upper, ok := input.Key(r).Shift(); ok {
					r = rune(upper)
				}
			}
			strokes = append(strokes, strokeOfRune(r))
		default:
			return nil, page.Errorf(page.InvalidArgument, "%q is not a key", page.Shorten(chord, longestQuotedLabel)).
				Advise("give one character or a name such as Enter, Escape, Tab, ArrowDown or F5, after any of ctrl+, alt+, shift+ and meta+")
		}
		if rest = after; !more {
			return strokes, nil
		}
	}
}

// ChordKeys returns the DOM names of a chord's keys, modifiers first.
func ChordKeys(chord string) ([]string, error) {
	strokes, err := parseChord(chord)
	var names []string
	for _, s := range strokes {
		names = append(names, s.Key)
	}
	return names, err
}

func (s stroke) event(kind proto.InputDispatchKeyEventType, modifiers int) proto.InputDispatchKeyEvent {
	event := proto.InputDispatchKeyEvent{
		Type: kind, Modifiers: modifiers, Key: s.Key, Code: s.Code, WindowsVirtualKeyCode: s.KeyCode, Location: &s.Location,
	}
	if kind == proto.InputDispatchKeyEventTypeKeyUp {
		return event
	}
	if modifiers&^input.ModifierShift == 0 {
		event.Text = s.text
	}
	// On macOS it is the system that turns these keys into editing commands, and CDP bypasses it.
	if command := map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}[s.Key]; command != "" && modifiers == input.ModifierMeta {
		event.Commands = []string{command}
	}
	return event
}

// keyEvents presses a valid chord's keys in order, and releases them in reverse.
func keyEvents(chord string) keystroke {
	strokes, _ := parseChord(chord) // Press has checked a user's
	var events []proto.Request
	held := 0
	for _, s := range strokes {
		held |= s.modifier
		events = append(events, s.event(proto.InputDispatchKeyEventTypeKeyDown, held))
	}
	for _, s := range slices.Backward(strokes) {
		held &^= s.modifier
		events = append(events, s.event(proto.InputDispatchKeyEventTypeKeyUp, held))
	}
	return events
}

// keystroke is the events of one key, or of one insertion.
type keystroke = []proto.Request

// keystrokesOf types a text. Line breaks and tabs are inserted: as keys they would submit, or leave the field.
func keystrokesOf(text string, plain bool) []keystroke {
	var keys []keystroke
	runes := []rune(text)
	if bulk := len(runes) - mostKeystrokes; bulk > 0 {
		keys, runes = append(keys, keystroke{proto.InputInsertText{Text: string(runes[:bulk])}}), runes[bulk:]
	}
	for _, r := range runes {
		switch s, shift := strokeOfRune(r), 0; {
		case r == '\n' && !plain: // inserted into rich text, it would leave the caret before it
			keys = append(keys, keystroke{proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Commands: []string{"insertParagraph"}}})
		case unicode.IsControl(r):
			keys = append(keys, keystroke{proto.InputInsertText{Text: string(r)}})
		default:
			if unicode.IsUpper(r) || strings.ContainsRune(`~!@#$%^&*()_+{}|:"<>?`, r) {
				shift = input.ModifierShift
			}
			keys = append(keys, keystroke{s.event(proto.InputDispatchKeyEventTypeKeyDown, shift), s.event(proto.InputDispatchKeyEventTypeKeyUp, shift)})
		}
	}
	return keys
}

// Press sends a key or a chord, such as "Enter" or "ctrl+a", to whatever has the focus.
func (k *Keyboard) Press(ctx context.Context, chord string) error {
	if _, err := parseChord(chord); err != nil {
		return err
	}
	act, err := k.tab.begin(ctx)
	if err == nil {
		err = k.tab.top().call(ctx, ping(), nil) // so that the action has begun in the page before the key arrives
	}
	if err != nil {
		return err
	}
	act.scrolled = true
	k.tab.report(ctx, page.PhasePress, "")
	return k.pressKey(ctx, chord)
}

func (d device) pressKey(ctx context.Context, chord string) error {
	return unwrapPermanent(delivered(d.send(ctx, keyEvents(chord)...)))
}
