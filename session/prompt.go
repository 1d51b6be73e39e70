package session

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// The browser asks some things in prompts of its own, which CDP can neither see
// nor answer, and which take all of a tab's input. In a browser that dowser
// launched they are declined before they open: a script's requests in the page
// (inpage/src/main/prompts.js), permissions by a flag, and links to applications here.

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

// recordDeclined logs what a page asked for in vain. It needs the lock.
func (t *Tab) recordDeclined(what string) {
	t.record(page.Event{Kind: page.EventDeclined, Text: "the page asked " + what})
}

// recordApplicationLink logs an address that was not opened. It needs the lock.
func (t *Tab) recordApplicationLink(address string) {
	t.record(page.Event{Kind: page.EventDeclined, Text: "the page asked to open " + shortURL(address) + " in an application", URL: address})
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
