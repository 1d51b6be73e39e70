// Package inpage holds the JavaScript that runs in pages.
//
// The files in this folder run in an isolated world, where a page can neither
// see them nor break them. Those in main/ run beside the page's own scripts,
// for the few things that can only be seen from there. Both sets are ES modules,
// so that they can be type-checked, but there is no build step: each set is
// joined into one scope, so top-level names must be unique within it.
package inpage

import (
	"embed"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
)

//go:embed *.js main/*.js
var files embed.FS

// Isolated returns the script for the isolated world. It defines the global
// `dowser`, which holds every exported function. channel names the events by
// which the two worlds talk; a page must not be able to guess it.
func Isolated(channel string) string {
	body, functions := join("*.js")
	return "globalThis.dowser ??= ((channel) => {'use strict';\n" + body + "\nstart();\nreturn {" +
		strings.Join(functions, ",") + "};\n})(" + strconv.Quote(channel) + ");"
}

// Main returns the script for the page's own world. It defines no global.
func Main(channel string) string {
	body, _ := join("main/*.js")
	return "((channel) => {'use strict';\n" + body + "\nstart();\n})(" + strconv.Quote(channel) +
		");\n//# sourceURL=dowser-causes"
}

var (
	importStatement  = regexp.MustCompile(`(?m)^import [^;]*;$`)
	exportedFunction = regexp.MustCompile(`^(?:async )?function\*? (\w+)`)
)

// join concatenates the matching modules without their module syntax, and
// lists the functions that they export.
func join(pattern string) (body string, functions []string) {
	var out strings.Builder
	names, _ := fs.Glob(files, pattern) // the patterns are constant and valid
	for _, name := range names {
		source, _ := files.ReadFile(name) // embedded, so it cannot fail
		for line := range strings.Lines(importStatement.ReplaceAllString(string(source), "")) {
			line, exported := strings.CutPrefix(line, "export ")
			if exported {
				if match := exportedFunction.FindStringSubmatch(line); match != nil {
					functions = append(functions, match[1])
				}
			}
			out.WriteString(line)
		}
	}
	return out.String(), functions
}
