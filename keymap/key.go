package keymap

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	namedKey = regexp.MustCompile(
		`^(enter|esc|tab|space|backspace|delete|insert|up|down|left|right|home|end|pgup|pgdown|f([1-9]|1[0-9]|20))$`)
	modifier = regexp.MustCompile(`(?i)^(ctrl|control|alt|option|shift)\s*[+-]\s*(.+)$`)
)

// normalize spells a key from a config file as Bubble Tea reports it, so that
// "Ctrl-R" is "ctrl+r" and "shift+h" is "H".
func normalize(written string) (string, error) {
	if written == " " {
		return "space", nil
	}
	held := map[string]bool{}
	key := strings.TrimSpace(written)
	for parts := modifier.FindStringSubmatch(key); parts != nil; parts = modifier.FindStringSubmatch(key) {
		held[usualName(parts[1])], key = true, parts[2]
	}
	char, _ := utf8.DecodeRuneInString(key)
	switch {
	case !isCharacter(key):
		if key = usualName(key); !namedKey.MatchString(key) {
			return "", fmt.Errorf("unknown key %q: write a character, a name such as enter, pgdown or f2, or a chord such as ctrl+r", written)
		}
	case held["shift"] && !unicode.IsLetter(char):
		return "", fmt.Errorf("%q depends on the keyboard: write the character that it types", written)
	case held["ctrl"]:
		key = strings.ToLower(key)
	case held["alt"]:
		held["shift"], key = held["shift"] || unicode.IsUpper(char), strings.ToLower(key)
	case held["shift"]:
		held["shift"], key = false, strings.ToUpper(key)
	}
	chord := slices.DeleteFunc([]string{"ctrl", "alt", "shift"}, func(name string) bool { return !held[name] })
	return strings.Join(append(chord, key), "+"), nil
}

func usualName(name string) string {
	name = strings.ToLower(name)
	usual := map[string]string{
		"control": "ctrl", "option": "alt", "escape": "esc", "return": "enter", "del": "delete",
		"pageup": "pgup", "pagedown": "pgdown", "pgdn": "pgdown",
	}
	return cmp.Or(usual[name], name)
}

func isCharacter(key string) bool {
	char, size := utf8.DecodeRuneInString(key)
	return size > 0 && size == len(key) && unicode.IsPrint(char)
}

// checkUsable says why a binding could never receive the key.
func checkUsable(key string, binding *Binding) error {
	sentAs := map[string]string{"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "esc"}[key]
	switch {
	case len(key) == 1 && unicode.IsDigit(rune(key[0])):
		return fmt.Errorf("%q cannot be bound: digits choose an element by its number", key)
	case key == "ctrl+c" && binding.Command != "quit":
		return fmt.Errorf("%q cannot be bound: it always quits", key)
	case sentAs != "":
		return fmt.Errorf("%q cannot be bound: terminals send it as %s", key, sentAs)
	case binding.Scope&InPrompt != 0 && (isCharacter(key) || key == "space"):
		return fmt.Errorf("%s works in prompts, where %q is text: choose a named key or a chord", binding.Command, key)
	}
	return nil
}
