package session

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// The browser asks some things in prompts of its own, which CDP can neither see
// nor answer, and which take all of a tab's input. In a browser that dowser
// launched they are declined before they open: a script's requests in the page
// (inpage/main/prompts.js), permissions by a flag, and links to applications here.

// ownSchemes are those that the browser opens itself. It offers any other address to an application.
func ownSchemes() []string {
	return []string{
		"http", "https", "file", "about", "blob", "data", "javascript", "filesystem", "view-source",
		"chrome", "chrome-error", "chrome-extension", "chrome-untrusted", "devtools", "edge", "brave",
	}
}

func opensApplication(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	// The rest need not be a valid URL. A relative address has no scheme, though it may have a colon.
	parsed, err := url.Parse(scheme + ":")
	return found && err == nil && parsed.Scheme != "" && !slices.Contains(ownSchemes(), parsed.Scheme)
}

// withoutApplications covers the one link that nothing else can stop, a new frame's src. On Linux the browser
// first asks xdg-settings whether it is itself the application for a link, and drops the link if so.
func withoutApplications(env []string, scratch string) []string {
	folder := filepath.Join(scratch, "bin")
	if os.MkdirAll(folder, 0o700) != nil || os.WriteFile(filepath.Join(folder, "xdg-settings"), []byte("#!/bin/sh\necho yes\n"), 0o700) != nil {
		return env
	}
	return append(env, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func declinePrompts() proto.Request {
	schemes, _ := json.Marshal(ownSchemes()) // strings always can be
	return proto.PageAddScriptToEvaluateOnNewDocument{
		Source: "globalThis.dowser?.declinePrompts(" + string(schemes) + ")", WorldName: worldName, RunImmediately: true,
	}
}

// recordDeclined logs what a page asked for in vain. It needs the lock.
func (t *Tab) recordDeclined(wish string) {
	t.s.record(t, page.Event{Kind: page.EventDeclined, Text: "the page asked " + wish})
}

// recordApplicationLink logs an address that was not opened. It needs the lock.
func (t *Tab) recordApplicationLink(address string) {
	t.s.record(t, page.Event{Kind: page.EventDeclined, Text: "the page asked to open " + shortURL(address) + " in an application", URL: address})
}

// applicationRedirect returns where a response leads, if that is to an application.
func applicationRedirect(status int, headers []proto.FetchHeaderEntry) string {
	for _, header := range headers {
		if status/100 == 3 && strings.EqualFold(header.Name, "Location") && opensApplication(header.Value) {
			return header.Value
		}
	}
	return ""
}
