package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"dowser/session/page"
)

// storage owns what a saved state needs between its loading and its saving. The session's lock guards it.
type storage struct {
	s *Session
	// origins are those that SaveState reads the storage of.
	origins map[string]bool
	// notLoaded is what the browser did not take of the options' State, and SaveState writes back.
	notLoaded *storageState
}

// load gives the current tab's browser context a state's cookies and storage.
func (st *storage) load(ctx context.Context, state *storageState) error {
	s := st.s
	for i, c := range state.Cookies {
		if err := s.callInContext(ctx, command{"Storage.setCookies", map[string]any{"cookies": []any{c.param()}}}, nil); err != nil {
			return fmt.Errorf("--state %s: the browser refuses cookie %d (%q): %w", s.opts.State, i+1, c.Name, err)
		}
	}
	origins := make([]string, len(state.Origins))
	for i, stored := range state.Origins {
		if origins[i] = webOrigin(stored.Origin); origins[i] == "" {
			return fmt.Errorf("--state %s: %q is not an http or https origin", s.opts.State, stored.Origin)
		}
		state.Origins[i].Origin = origins[i]
		s.update(func() { st.origins[origins[i]] = true })
	}
	err := st.inOrigins(ctx, origins, func(i int, tab storageTab) error {
		stored := state.Origins[i]
		state.Origins[i] = storedOrigin{Origin: stored.Origin, Other: stored.Other}
		return tab.write(ctx, stored)
	})
	if err != nil {
		return fmt.Errorf("--state %s: %w", s.opts.State, err)
	}
	s.update(func() { st.notLoaded = cmp.Or(st.notLoaded, state) })
	return nil
}

// webOrigin returns the origin of an http or https address, or else "".
func webOrigin(address string) string {
	at, err := url.Parse(address)
	if err != nil || at.Host == "" || (at.Scheme != "http" && at.Scheme != "https") {
		return ""
	}
	return at.Scheme + "://" + at.Host
}

// OmissionError says that a state was saved, but without some things that its format cannot hold.
type OmissionError struct{ Omitted []string }

func (e *OmissionError) Error() string { return "left out: " + strings.Join(e.Omitted, "; ") }

// SaveState writes the cookies of the current tab's browser context, and the local storage and
// IndexedDB of every origin that was visited, to a file that only the user can read.
// After an [*OmissionError] the file has all the rest.
func (s *Session) SaveState(ctx context.Context, path string) error {
	origins, err := s.storage.visitedOrigins(ctx)
	if err != nil {
		return err
	}
	state, omitted, err := s.storage.read(ctx, origins)
	if err != nil {
		return err
	}
	if err := writePrivately(path, state); err != nil {
		return page.Errorf(page.InvalidArgument, "cannot write %s: %v", page.Clean(path), err)
	}
	if len(omitted) > 0 {
		return &OmissionError{Omitted: omitted}
	}
	return nil
}

func (st *storage) visitedOrigins(ctx context.Context) ([]string, error) {
	origins := st.s.locked(func() map[string]bool { return maps.Clone(st.origins) })
	if st.s.attached() {
		addresses, err := st.earlierAddresses(ctx)
		if err != nil {
			return nil, err
		}
		for _, address := range addresses {
			origins[webOrigin(address)] = true
		}
		delete(origins, "")
	}
	return slices.Sorted(maps.Keys(origins)), nil
}

// read returns the cookies, and the storage of some origins.
func (st *storage) read(ctx context.Context, origins []string) (state storageState, omitted []string, err error) {
	if err := st.s.callInContext(ctx, command{"Storage.getCookies", map[string]any{}}, &state); err != nil {
		return state, nil, err
	}
	for i := range state.Cookies {
		state.Cookies[i].SameSite = cmp.Or(state.Cookies[i].SameSite, "Lax")
	}
	kept := st.s.locked(func() *storageState { return st.notLoaded })
	state.Origins, state.Other = make([]storedOrigin, len(origins)), kept.Other
	for i, origin := range origins {
		state.Origins[i] = kept.storageOf(origin)
	}
	err = st.inOrigins(ctx, origins, func(i int, tab storageTab) error {
		more, err := tab.read(ctx, &state.Origins[i])
		omitted = append(omitted, more...)
		return err
	})
	state.Origins = slices.DeleteFunc(state.Origins, storedOrigin.isEmpty)
	return state, omitted, err
}

// CarryState gives the origin to the cookies and the storage that --state has
// for from, where to has none of its own. It reports whether there were any to
// give that it held back, as a login must not go to another computer.
func (s *Session) CarryState(ctx context.Context, from, to *url.URL) (withheld bool, err error) {
	if s.opts.State == "" {
		return false, nil
	}
	state, _, err := s.storage.read(ctx, []string{from.String(), to.String()})
	if err != nil {
		return false, err
	}
	var carried storageState
	if len(state.cookiesOf(to)) == 0 {
		for _, c := range state.cookiesOf(from) {
			c.Domain = to.Hostname()
			carried.Cookies = append(carried.Cookies, c)
		}
	}
	if stored := state.storageOf(from.String()); !stored.isEmpty() && state.storageOf(to.String()).isEmpty() {
		stored.Origin = to.String()
		carried.Origins = []storedOrigin{stored}
	}
	if !sameComputer(from, to) {
		return carried.Cookies != nil || carried.Origins != nil, nil
	}
	return false, s.storage.load(ctx, &carried)
}

func (state *storageState) cookiesOf(site *url.URL) []cookie {
	return slices.DeleteFunc(slices.Clone(state.Cookies), func(c cookie) bool {
		return c.Domain != site.Hostname() && (!strings.HasPrefix(c.Domain, ".") || !strings.HasSuffix("."+site.Hostname(), c.Domain))
	})
}

func (state *storageState) storageOf(origin string) storedOrigin {
	for _, stored := range state.Origins {
		if stored.Origin == origin {
			return stored
		}
	}
	return storedOrigin{Origin: origin}
}

// sameComputer holds for two ports of a host, unless the move would drop TLS, and for any two loopback addresses.
func sameComputer(from, to *url.URL) bool {
	isLoopback := func(site *url.URL) bool {
		return site.Hostname() == "localhost" || net.ParseIP(site.Hostname()).IsLoopback()
	}
	return isLoopback(from) && isLoopback(to) || from.Hostname() == to.Hostname() && (from.Scheme == "http" || to.Scheme == "https")
}
