package keymap

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func checkNoClash(m *Map, fail func(string, ...any)) {
	for _, binding := range m.byCommand {
		for _, key := range binding.Keys {
			if holders := m.holders(binding.Scope, key); len(holders) != 1 {
				fail("%q runs %v", key, holders)
			}
		}
	}
}

func TestDefaultsKeepTheRulesForOverrides(t *testing.T) {
	m := Default()
	checkNoClash(m, t.Errorf)
	for _, binding := range m.byCommand {
		for _, key := range binding.Keys {
			if spelled, err := normalize(key); spelled != key || err != nil || checkUsable(key, binding) != nil {
				t.Errorf("%s has the key %q, which a user could not write", binding.Command, key)
			}
		}
	}
}

func TestOverrides(t *testing.T) {
	for _, c := range []struct {
		name, config, key string
		want              Command
	}{
		{"an empty file", "", "h", Hover},
		{"only comments", "# keys:\n", "h", Hover},
		{"no bindings", "keys:\n", "h", Hover},
		{"a new key", "keys:\n  hover: u\n", "u", Hover},
		{"the old key is freed", "keys:\n  hover: u\n", "h", ""},
		{"a list", "keys:\n  hover: [u, f2]\n", "f2", Hover},
		{"no key", "keys:\n  quit: []\n", "q", ""},
		{"a swap", "keys:\n  hover: d\n  drag: h\n", "d", Hover},
		{"a key of another scope", "keys:\n  accept: h\n", "h", Hover},
		{"a BOM and CRLF", "\ufeffkeys:\r\n\r\n  hover: u\r\n", "u", Hover},
		{"letter case", "Keys:\n  Hover_Click: Control-E\n", "ctrl+e", HoverClick},
		{"shift and a letter", "keys:\n  hover: shift+u\n", "U", Hover},
		{"alt and a capital", "keys:\n  hover: alt+U\n", "alt+shift+u", Hover},
		{"a key that YAML takes for null", "keys:\n  hover: ~\n", "~", Hover},
		{"a second document", "keys:\n---\nkeys:\n  hover: u\n", "u", Hover},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := parse("config.yaml", []byte(c.config))
			if err != nil {
				t.Fatal(err)
			}
			if got := m.Lookup(InList, c.key); got != c.want {
				t.Errorf("%q runs %q, want %q", c.key, got, c.want)
			}
		})
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for config, want := range map[string]string{
		"keys:\n  hover: u\n  clik: v\n":  `config.yaml:3: unknown command "clik"`,
		"hover: u\n":                      `config.yaml:1: unknown setting "hover"`,
		"keys:\n\n  hover: d\n":           `config.yaml:3: "d" for hover clashes with drag: give drag another key`,
		"keys:\n  hover: u\n  drag: u\n":  `config.yaml:3: "u" for drag clashes with hover on line 2`,
		"keys:\n  hover: u\n  hover: U\n": `config.yaml:3: hover is already set on line 2`,
		"keys:\n  hover: entr\n":          `config.yaml:2: unknown key "entr"`,
		"keys:\n  hover: 5\n":             `config.yaml:2: "5" cannot be bound`,
		"keys:\n  hover: ctrl+c\n":        `config.yaml:2: "ctrl+c" cannot be bound`,
		"keys:\n  hover: ctrl+i\n":        `terminals send it as tab`,
		"keys:\n  hover: shift+1\n":       `depends on the keyboard`,
		"keys:\n  cancel: u\n":            `config.yaml:2: cancel works in prompts`,
		"keys:\n  hover: #\n":             `config.yaml:2: hover needs a key`,
		"keys:\n  - hover\n":              `config.yaml:2: expected lines such as`,
		"keys:\n\thover: u\n":             `config.yaml: line 2:`,
	} {
		if _, err := parse("config.yaml", []byte(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", config, err, want)
		}
	}
}

func TestHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(strings.Repeat("#\n", maxConfig)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "at most 1 MB") {
		t.Errorf("got %v", err)
	}
}

func TestAnyConfigIsRefusedOrFreeOfClashes(t *testing.T) {
	line := rapid.StringMatching(`  (hover|drag|accept|submit|quit|\PC{0,3}): (\[?[a-zA-Z](, [a-z])?\]?|ctrl\+[a-z]|enter|\PC{0,4})\n`)
	rapid.Check(t, func(t *rapid.T) {
		config := "keys:\n" + strings.Join(rapid.SliceOfN(line, 0, 4).Draw(t, "lines"), "")
		m, err := parse("config.yaml", []byte(config))
		if err == nil {
			checkNoClash(m, t.Fatalf)
		} else if !strings.HasPrefix(err.Error(), "config.yaml:") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
