package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestEveryFlagIsPassedBySomeTest fails when the help of a command names a flag that no test's command line has.
func TestEveryFlagIsPassedBySomeTest(t *testing.T) {
	t.Parallel()
	var tests []byte
	for _, pattern := range []string{"*_test.go", "testdata/*.txtar", "../../cli/*_test.go"} {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			tests = append(tests, text...)
		}
	}
	// A flag in a comment, or in an expected message, has not been passed.
	tests = regexp.MustCompile(`(?m)^\s*(#|//|!? ?stdout|!? ?stderr).*`).ReplaceAll(tests, nil)

	flags := map[string]bool{}
	for _, command := range append(inHelp(t, `(?m)^  ([a-z]+)  `), "") {
		for _, flag := range inHelp(t, `(?m)^ +((?:-\w, )?--[a-z-]+)`, command) {
			flags[flag] = true
		}
	}
	if !flags["-k, --keep-going"] || !flags["--agent"] {
		t.Fatalf("the help was not read: %v", flags)
	}
	for flag := range flags {
		if !regexp.MustCompile(`[" ](` + strings.ReplaceAll(flag, ", ", "|") + `)["=\s]`).Match(tests) {
			t.Errorf("no test passes %s", flag)
		}
	}
}

// inHelp finds the pattern's group in the help of dowser, or of one command.
func inHelp(t *testing.T, pattern string, command ...string) (found []string) {
	t.Helper()
	help, err := exec.CommandContext(t.Context(), "dowser", append(command, "--help")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(help, -1) {
		found = append(found, string(match[1]))
	}
	return found
}
