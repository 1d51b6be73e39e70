package ui

import (
	"os"
	"strings"
)

// fromHome writes a path in the home folder with ~, so that it is less likely to wrap.
func fromHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, home+"/") {
		return "~" + path[len(home):]
	}
	return path
}
