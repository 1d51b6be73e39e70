package actions_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"dowser/actions"
)

var updateReference = flag.Bool("update", false, "rewrite the tables of docs/steps.md and docs/agents.md")

func stepTable() string {
	table := "| step | does |\n| --- | --- |\n"
	for _, verb := range actions.Verbs() {
		if !verb.Tool {
			usage := strings.ReplaceAll(strings.Join(verb.Usage(), "`<br>`"), "|", `\|`)
			table += fmt.Sprintf("| `%s` | %s |\n", usage, verb.Summary)
		}
	}
	return table
}

func toolTable() string {
	table := "| tool | arguments (* required) | does |\n| --- | --- | --- |\n"
	for _, verb := range actions.Verbs() {
		if !verb.Tool {
			continue
		}
		var params []string
		for _, param := range verb.Forms[0] {
			word := "`" + param.Name + "`"
			if !param.Optional {
				word += `\*`
			}
			if param.Default != nil {
				word += fmt.Sprintf(" (%v)", param.Default)
			}
			params = append(params, word)
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", verb.Name, strings.Join(params, ", "), verb.Summary)
	}
	return table
}

func TestTheManualsReferenceMatchesTheTable(t *testing.T) {
	const start, end = "<!-- generated: go test ./actions -run Reference -update -->\n", "<!-- end -->\n"
	for path, table := range map[string]string{"../docs/steps.md": stepTable(), "../docs/agents.md": toolTable()} {
		text, err := os.ReadFile(path)
		before, rest, _ := strings.Cut(string(text), start)
		have, after, marked := strings.Cut(rest, end)
		switch {
		case err != nil || !marked:
			t.Errorf("%s has no place for its table: %v", path, err)
		case *updateReference:
			wantEqual(t, os.WriteFile(path, []byte(before+start+table+end+after), 0o600), nil)
		case have != table:
			t.Errorf("%s is out of date: run go test ./actions -run Reference -update", path)
		}
	}
}
