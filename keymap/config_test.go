package keymap

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// defaults are a few of the TUI's bindings. Package ui checks its whole table against these rules.
func defaults() *Map {
	m := &Map{}
	for command, key := range map[Command]string{"hover": "h", "hover-click": "H", "drag": "d", "quit": "q"} {
		m.Bindings = append(m.Bindings, Binding{Command: command, Keys: []string{key}, Scope: InList})
	}
	m.Bindings = append(m.Bindings,
		Binding{Command: "accept", Keys: []string{"y"}, Scope: InDialog},
		Binding{Command: "submit", Keys: []string{"enter"}, Scope: InPrompt | InDialog},
		Binding{Command: "cancel", Keys: []string{"esc"}, Scope: InList | InPrompt})
	return m
}

func checkNoClash(m *Map, fail func(string, ...any)) {
	for _, binding := range m.Bindings {
		for _, key := range binding.Keys {
			if holders := m.holders(binding.Scope, key); len(holders) != 1 {
				fail("%q runs %v", key, holders)
			}
		}
	}
}

func TestTheFooterKeepsItsLastEntryAndLeavesOutUnboundKeys(t *testing.T) {
	m, err := defaults().parse("config.yaml", []byte("keys:\n  drag: []\n"))
	if err != nil {
		t.Fatal(err)
	}
	footer := ShowAs("hover", "point").And("drag", "hover", "quit", "cancel")
	for width, want := range map[int]string{28: "[{h point} {q quit} {esc cancel}]", 27: "[{h point} {esc cancel}]", 3: "[{esc cancel}]"} {
		if got := fmt.Sprint(m.Fit(footer, width)); got != want {
			t.Errorf("%d cells show %s, want %s", width, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	for _, c := range []struct {
		name, config, key string
		want              Command
	}{
		{"an empty file", "", "h", "hover"},
		{"only comments", "# keys:\n", "h", "hover"},
		{"no bindings", "keys:\n", "h", "hover"},
		{"a new key", "keys:\n  hover: u\n", "u", "hover"},
		{"the old key is freed", "keys:\n  hover: u\n", "h", ""},
		{"a list", "keys:\n  hover: [u, f2]\n", "f2", "hover"},
		{"no key", "keys:\n  quit: []\n", "q", ""},
		{"a swap", "keys:\n  hover: d\n  drag: h\n", "d", "hover"},
		{"a key of another scope", "keys:\n  accept: h\n", "h", "hover"},
		{"a BOM and CRLF", "\ufeffkeys:\r\n\r\n  hover: u\r\n", "u", "hover"},
		{"letter case", "Keys:\n  Hover_Click: Control-E\n", "ctrl+e", "hover-click"},
		{"shift and a letter", "keys:\n  hover: shift+u\n", "U", "hover"},
		{"alt and a capital", "keys:\n  hover: alt+U\n", "alt+shift+u", "hover"},
		{"a key that YAML takes for null", "keys:\n  hover: ~\n", "~", "hover"},
		{"a second document", "keys:\n---\nkeys:\n  hover: u\n", "u", "hover"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := defaults().parse("config.yaml", []byte(c.config))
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
		if _, err := defaults().parse("config.yaml", []byte(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", config, err, want)
		}
	}
}

func TestHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(strings.Repeat("#\n", maxConfig)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := defaults().Load(path); err == nil || !strings.Contains(err.Error(), "at most 1 MB") {
		t.Errorf("got %v", err)
	}
}

func TestAnyConfigIsRefusedOrFreeOfClashes(t *testing.T) {
	line := rapid.StringMatching(`  (hover|drag|accept|submit|quit|\PC{0,3}): (\[?[a-zA-Z](, [a-z])?\]?|ctrl\+[a-z]|enter|\PC{0,4})\n`)
	rapid.Check(t, func(t *rapid.T) {
		config := "keys:\n" + strings.Join(rapid.SliceOfN(line, 0, 4).Draw(t, "lines"), "")
		m, err := defaults().parse("config.yaml", []byte(config))
		if err == nil {
			checkNoClash(m, t.Fatalf)
		} else if !strings.HasPrefix(err.Error(), "config.yaml:") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
