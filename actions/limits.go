package actions

import (
	"slices"
	"strings"

	"dowser/session/page"
)

func (a *Actor) keptFromFiles() bool { return a.agent && !a.x.config.AgentFiles }

// mayOpen goes by a list of what is allowed: browsers keep adding internal schemes.
func (a *Actor) mayOpen(address string) bool {
	scheme := urlSchemePattern.FindString(address)
	return !a.agent || address == BlankURL || scheme == "file:" && !a.keptFromFiles() ||
		slices.Contains([]string{"http:", "https:", "data:", PlaygroundScheme}, scheme)
}

// maySee is mayOpen for a tab that is open already. It may be one that the user
// opened, or one that a web page led to.
func (a *Actor) maySee(address string) bool {
	return address == "" || strings.HasPrefix(address, BlankURL) || strings.HasPrefix(address, "chrome-error:") ||
		a.mayOpen(strings.TrimPrefix(address, "blob:"))
}

func forbiddenURL(address string) *page.Error {
	scheme := page.Shorten(urlSchemePattern.FindString(address), maxName)
	fault := page.Errorf(page.Forbidden, "an agent may not use %s pages", scheme).Advise("visit an http or https URL")
	if scheme == "file:" {
		return fault.Or("ask the user to start dowser with --allow-files")
	}
	return fault
}

// permittedPage withholds a page that the actor may not see.
func (a *Actor) permittedPage(list *page.Snapshot) *page.Snapshot {
	if a.maySee(list.URL) {
		return list
	}
	return &page.Snapshot{Tab: list.Tab, URL: urlSchemePattern.FindString(list.URL), Blocked: forbiddenURL(list.URL), Seq: list.Seq}
}

// permittedEvents drops what happened in the tabs that the actor may not see.
func (c *call) permittedEvents(events []page.Event) []page.Event {
	for _, tab := range c.x.session.Tabs() {
		if !c.actor.maySee(tab.URL) {
			events = slices.DeleteFunc(slices.Clone(events), func(e page.Event) bool { return e.Tab == tab.Number })
		}
	}
	return events
}

// tabs lists the open tabs as the actor may see them.
func (c *call) tabs() []page.Tab {
	return mapped(c.x.session.Tabs(), func(tab page.Tab) page.Tab {
		if !c.actor.maySee(tab.URL) {
			tab.URL, tab.Title = urlSchemePattern.FindString(tab.URL), "withheld"
		}
		return tab
	})
}
