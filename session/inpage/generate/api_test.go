package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// A stub names its function in a string, which neither compiler checks.
func TestStubsAndExportsMatch(t *testing.T) {
	t.Chdir("..")
	called := regexp.MustCompile(`(?:call\[.*\]|command)\("(\w+)"|dowser\??\.(\w+)\(|outer\?\.(\w+)\(`)
	stubs, _ := filepath.Glob("*.go")
	var used []string
	// The guard asks the copy of the API that is in its parent frame, and the list's tests ask for a node's number.
	for _, path := range append(stubs, "src/input/guard.js", "../export_test.go") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range called.FindAllStringSubmatch(string(text), -1) {
			used = append(used, slices.Max(match[1:]))
		}
	}
	exported := exportsOf(t, "src/api.js")
	for _, name := range exported {
		if !slices.Contains(used, name) {
			t.Errorf("api.js exports %s, which nothing calls", name)
		}
	}
	exported = append(exported, exportsOf(t, "src/storage/storage.js")...)
	for _, name := range used {
		if !slices.Contains(exported, name) {
			t.Errorf("%s is called, but not exported", name)
		}
	}
}

func exportsOf(t *testing.T, entry string) []string {
	t.Helper()
	result := api.Build(api.BuildOptions{EntryPoints: []string{entry}, Outfile: "out.js", Bundle: true, Format: api.FormatESModule, Metafile: true})
	var built struct {
		Outputs map[string]struct{ Exports []string }
	}
	if err := json.Unmarshal([]byte(result.Metafile), &built); err != nil {
		t.Fatal(err, result.Errors)
	}
	return built.Outputs["out.js"].Exports
}
