package actions

import (
	"runtime/debug"
	"strings"
)

// Version is dowser's, which is what the Go tool stamped on the binary: a tag, or a date and a commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}
