package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/go-rod/rod/lib/launcher"
)

// Find returns the path of the given browser or, with none given, of an
// installed Chrome, Chromium, Edge or Brave.
func Find(given string) (string, error) {
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser that --browser or DOWSER_BROWSER names: %w", err)
		}
		return path, nil
	}
	if path, ok := launcher.LookPath(); ok {
		return path, nil
	}
	home, _ := os.UserHomeDir() // without a home, those candidates are just not found
	const brave = "Applications/Brave Browser.app/Contents/MacOS/Brave Browser"
	for _, name := range []string{
		"google-chrome-stable", "chromium", "microsoft-edge-stable", "brave-browser", "brave",
		"/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave", "/snap/bin/brave",
		"/" + brave, filepath.Join(home, brave),
		filepath.Join(home, "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("found no Chrome, Chromium, Edge or Brave. Install one, or name it with --browser:\n\n    %s",
		installCommand())
}

func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install --cask google-chrome"
	}
	for _, manager := range [][2]string{
		{"snap", "install chromium"},
		{"apt-get", "install chromium"},
		{"dnf", "install chromium"},
		{"pacman", "-S chromium"},
		{"zypper", "install chromium"},
		{"apk", "add chromium"},
	} {
		if _, err := exec.LookPath(manager[0]); err == nil {
			return "sudo " + manager[0] + " " + manager[1]
		}
	}
	return "sudo apt-get install chromium    (or your system's equivalent)"
}
