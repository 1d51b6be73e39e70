package actions

import (
	"context"
	"net/url"
	"strings"
	"sync"

	"dowser/actions/secret"
	"dowser/session/page"
)

// sites maps the addresses in steps to the ones that the browser gets. mu guards the fields below it.
type sites struct {
	base            string
	servePlayground func() (string, error)

	mu sync.Mutex
	// first is the origin that base replaces. Other sites, such as a sign-in
	// provider's, stay where they are.
	first string
	// carried is set once the login for first has been offered to base.
	carried bool
	// playground is its origin, once it runs.
	playground string
}

// live turns a full URL into the one to load.
func (s *sites) live(address string) (string, error) {
	origin, rest := SplitOrigin(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.first == "" {
		s.first = origin
	}
	if origin != "" && origin == s.first && s.base != "" {
		origin, rest = SplitOrigin(JoinBase(s.base, rest))
	}
	if origin != PlaygroundScheme {
		return origin + rest, nil
	}
	if s.servePlayground == nil {
		return "", page.Errorf(page.InvalidArgument, "there is no playground here")
	}
	var err error
	s.playground, err = s.servePlayground()
	return s.playground + rest, err
}

// newMove returns the origin that base replaces, and base's, the first time that both are known.
func (s *sites) newMove() (from, to *url.URL, moved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.carried || s.first == "" || s.base == "" {
		return nil, nil, false
	}
	s.carried = true
	parse := func(address string) *url.URL {
		origin, _ := SplitOrigin(normalURL(address))
		parsed, _ := url.Parse(origin) // nil if it is no address, which the visit will say
		return parsed
	}
	from, to = parse(s.first), parse(s.base)
	return from, to, from != nil && to != nil && from.Host != "" && to.Host != "" && *from != *to
}

// carryLogin lets a script that --base-url has moved start with the login of --state.
func (c *call) carryLogin(ctx context.Context) error {
	from, to, moved := c.x.sites.newMove()
	if !moved {
		return nil
	}
	withheld, err := c.x.session.CarryState(ctx, from, to)
	if withheld {
		fault := page.Errorf(page.Forbidden, "--state has a login for %s, which is not handed to %s", from, to)
		c.detail("%s", fault.Advise("run %s there", page.Step("save-state")).For(page.Audience{Name: c.actor.NameStep}).Message)
	}
	return err
}

// JoinBase puts a path under base, unless it starts with base's own path already.
func JoinBase(base, path string) string {
	origin, prefix := SplitOrigin(base)
	prefix = strings.TrimRight(prefix, "/")
	if rest, ok := strings.CutPrefix(path, prefix); ok && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
		return origin + path
	}
	return origin + prefix + path
}

// ShortURL gives a page of the playground its playground: address, which outlives
// the port that it is served on. Other URLs stay as they are.
func (x *Executor) ShortURL(live string) string {
	x.sites.mu.Lock()
	defer x.sites.mu.Unlock()
	if origin, rest := SplitOrigin(live); origin != "" && origin == x.sites.playground {
		return PlaygroundScheme + rest
	}
	return live
}

// address turns a step's URL into the one to load, if the actor may.
func (c *call) address(text Text) (string, error) {
	typed, err := c.masker.value(text)
	if err != nil {
		return "", err
	}
	typed = strings.TrimSpace(typed)
	var full string
	switch {
	case c.x.sites.base != "" && strings.HasPrefix(typed, "/"):
		origin, rest := SplitOrigin(JoinBase(c.x.sites.base, typed))
		if origin != PlaygroundScheme {
			return origin + rest, nil
		}
		full = origin + rest
	case c.actor.keptFromFiles() && !HasScheme(typed):
		// An agent is not told which files exist.
		if looksLikeFile(typed) {
			return "", forbiddenURL("file:")
		}
		full, err = hostURL(typed)
	default:
		full, err = FullURL(typed)
	}
	if err != nil {
		return "", err
	}
	if !c.actor.mayOpen(full) {
		return "", forbiddenURL(full)
	}
	return c.x.sites.live(full)
}

// sameURL allows for what a browser does to a URL that it is given.
func sameURL(a, b string) bool { return normalURL(a) == normalURL(b) }

func normalURL(address string) string {
	origin, rest := SplitOrigin(address)
	if origin == "" {
		return secret.Unescape(address)
	}
	if strings.HasPrefix(origin, "https:") {
		origin = strings.TrimSuffix(origin, ":443")
	} else {
		origin = strings.TrimSuffix(origin, ":80")
	}
	return strings.ToLower(origin) + "/" + secret.Unescape(strings.TrimPrefix(rest, "/"))
}
