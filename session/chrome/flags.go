package chrome

import (
	"fmt"
	"os"
)

// WindowSize returns the size of a window that shows a whole viewport, under the tabs and the address bar.
func WindowSize(viewportWidth, viewportHeight int) (width, height int) {
	const border, toolbars = 10, 150
	return viewportWidth + border, viewportHeight + toolbars
}

// browserFlags returns the browser's command line. rod's launcher is not used because
// it opens a debugging port, turns off site isolation and deletes profiles.
func browserFlags(o Options, profile string) []string {
	flags := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		"--no-first-run",
		"--no-default-browser-check",
		"--no-startup-window",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-component-extensions-with-background-pages",
		"--disable-default-apps",
		"--disable-sync",
		"--disable-breakpad",
		"--disable-search-engine-choice-screen",
		"--disable-auto-reload",
		"--disable-smooth-scrolling",
		"--disable-hang-monitor",
		"--deny-permission-prompts", // as a headless browser does anyway
		"--disable-prompt-on-repost",
		"--disable-ipc-flooding-protection",
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,HttpsUpgrades,DeferRendererTasksAfterInput," +
			"PasswordLeakDetection,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
		// The parser would pause six times to show the top of a page, and each time all of it is laid out again.
		"--enable-features=TimedHTMLParserBudget:num-yields-with-default-budget/0",
		// Headless Chromium reports (hover: none), which switches off many sites' hover styles.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	}
	if o.Profile == "" {
		// A keyring would prompt, and guards nothing in a profile that is about to be deleted.
		flags = append(flags, "--password-store=basic", "--use-mock-keychain", "--disable-extensions")
	}
	if o.Headed {
		width, height := WindowSize(o.Width, o.Height)
		flags = append(flags, fmt.Sprintf("--window-size=%d,%d", width, height))
	} else {
		flags = append(flags, "--headless", "--mute-audio")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium will not start as root with its sandbox
	}
	return flags
}
