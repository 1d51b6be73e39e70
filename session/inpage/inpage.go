// Package inpage holds the JavaScript that runs in pages, and the typed stubs by which Go calls it.
//
// The modules are in src, a folder a subject. Most run in an isolated world,
// where a page can neither see them nor break them, and Go reaches them through
// src/api.js alone. Those in src/main run beside the page's own scripts, for the
// few things that can only be seen from there. The bundles are committed, so
// that building needs only Go: `make generate` renews them.
package inpage

//go:generate go run ./generate

import (
	_ "embed" // for the directives
	"strconv"
)

var (
	//go:embed bundles/isolated.js
	isolated string
	//go:embed bundles/main.js
	mainWorld string
)

// Isolated returns the script for the isolated world. It defines the global
// `dowser`, which holds what api.js exports. channel names the events by which
// the two worlds talk; a page must not be able to guess it.
func Isolated(channel string) string {
	return "globalThis.dowser ??= ((channel) => {'use strict';\n" + isolated + "return api;\n})(" + strconv.Quote(channel) + ");"
}

// MainName is how the script of [Main] shows in a stack.
const MainName = "dowser-causes"

// Main returns the script for the page's own world. It defines no global.
func Main(channel string) string {
	return "((channel) => {'use strict';\n" + mainWorld + "})(" + strconv.Quote(channel) + ");\n//# sourceURL=" + MainName
}

// Call is a call of a function of api.js that answers with a T. Only the stubs in this package make one.
type Call[T any] struct {
	function string
	args     []any
}

// Command is a call that has no answer.
type Command = Call[struct{}]

// Invocation returns the function's name and its arguments, which cross to the page as JSON values.
func (c Call[T]) Invocation() (function string, args []any) { return c.function, c.args }

func call[T any](function string, args ...any) Call[T] {
	return Call[T]{function, append([]any{}, args...)}
}

func command(function string, args ...any) Command { return call[struct{}](function, args...) }
