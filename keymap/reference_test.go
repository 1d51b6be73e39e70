package keymap

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/keys.md")

const generated = "<!-- The rest is generated: go test ./keymap -update -->\n"

func TestKeyReferenceMatchesTheTable(t *testing.T) {
	const path = "../docs/keys.md"
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(have), generated)
	var want strings.Builder
	want.WriteString(prose + generated)
	for _, section := range Default().Sections() {
		fmt.Fprintf(&want, "\n## %s\n\n| keys | command | does |\n| --- | --- | --- |\n", section.Title)
		for _, b := range section.Bindings {
			fmt.Fprintf(&want, "| `%s` | `%s` | %s |\n", strings.Join(b.Keys, "`, `"), b.Command, b.Summary)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(want.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if string(have) != want.String() {
		t.Errorf("%s is out of date: run go test ./keymap -update", path)
	}
}
