package actions

import (
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
		c.detail("%s", fault.Advise("run %s there", page.Step(new(SaveState).row().Name)).For(page.Audience{Name: c.actor.NameStep}).Message)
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
func (c *call) address(text Text) (full string, err error) {
	if err := c.masker.checkSecrets(&text); err != nil {
		return "", err
	}
	typed := strings.TrimSpace(c.masker.value(text))
	switch {
	case c.x.sites.base != "" && strings.HasPrefix(typed, "/"):
		if full = JoinBase(c.x.sites.base, typed); !strings.HasPrefix(full, PlaygroundScheme) {
			return full, nil
		}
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

// PlaygroundScheme starts the address of a page of the embedded playground.
const PlaygroundScheme = "playground:"

var (
	urlSchemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	originPattern    = regexp.MustCompile(`^https?://[^/?#]*`)
	portPattern      = regexp.MustCompile(`^[^:/]+:\d+([/?#]|$)`)
)

// FullURL turns what a person types into a URL: example.com, localhost:3000, or
// the path of a file. A URL that has a scheme, playground: included, stays as it is.
func FullURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if HasScheme(typed) {
		scheme := urlSchemePattern.FindString(typed)
		return strings.ToLower(scheme) + typed[len(scheme):], nil
	}
	if address, ok := fileURL(typed); ok {
		return address, nil
	}
	if looksLikeFile(typed) {
		return "", page.Errorf(page.InvalidArgument, "there is no file %s", page.Clean(typed))
	}
	return hostURL(typed)
}

// hostURL gives a scheme to an address that starts with its host.
func hostURL(typed string) (string, error) {
	address, err := url.Parse("//" + typed[:strings.IndexAny(typed+"/", "/?#")])
	if err != nil || address.Host == "" {
		return "", page.Errorf(page.InvalidArgument, "%q is no URL, host or file", page.Clean(typed)).
			Advise("try https://example.com or localhost:3000")
	}
	if strings.HasPrefix(typed, ":") {
		return "http://localhost" + typed, nil
	}
	if isLocal(address) {
		return "http://" + typed, nil
	}
	return "https://" + typed, nil
}

// HasScheme tells https://example.com from localhost:3000.
func HasScheme(typed string) bool {
	scheme := urlSchemePattern.FindString(typed)
	return scheme != "" && !portPattern.MatchString(typed)
}

// fileURL finds the file that typed names, with or without a query and a fragment.
// A folder must look like a path, or one that is named after a site would hide the site.
func fileURL(typed string) (string, bool) {
	for _, cut := range []int{len(typed), strings.IndexAny(typed+"?", "?#")} {
		path := absolute(typed[:cut])
		if info, err := os.Stat(path); err == nil && cut > 0 && (!info.IsDir() || looksLikeFile(typed)) {
			return (&url.URL{Scheme: "file", Path: path}).String() + typed[cut:], true
		}
	}
	return "", false
}

func looksLikeFile(typed string) bool {
	first, _, _ := strings.Cut(typed, "/")
	name := first
	if !strings.ContainsAny(first, ".:") && first != "localhost" {
		name = typed // docs/index.html is likelier a path than a page of the host "docs"
	}
	return typed != "" && slices.Contains([]string{"", ".", "..", "~"}, first) ||
		slices.Contains([]string{".html", ".htm", ".xhtml", ".svg"}, strings.ToLower(filepath.Ext(name)))
}

// isLocal picks the hosts that seldom have a certificate, as a browser's address bar does.
func isLocal(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	if port := address.Port(); port != "" {
		return !strings.HasSuffix(port, "443")
	}
	return net.ParseIP(host) != nil || !strings.Contains(host, ".") ||
		slices.Contains([]string{".localhost", ".local", ".test", ".internal"}, filepath.Ext(host))
}

// SplitOrigin cuts a full URL after its scheme and host. The origin of a
// playground page is "playground:"; a URL that is not on a site has none.
func SplitOrigin(address string) (origin, rest string) {
	if path, ok := strings.CutPrefix(address, PlaygroundScheme); ok {
		return PlaygroundScheme, "/" + strings.TrimLeft(path, "/")
	}
	origin = originPattern.FindString(address)
	return origin, address[len(origin):]
}
