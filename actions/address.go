package actions

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dowser/session/page"
)

// PlaygroundScheme starts the address of a page of the embedded playground.
const PlaygroundScheme = "playground:"

var (
	urlSchemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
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
		path, err := filepath.Abs(ExpandHome(typed[:cut]))
		if err != nil || cut == 0 {
			continue
		}
		if info, err := os.Stat(path); err == nil && (!info.IsDir() || looksLikeFile(typed)) {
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
	for _, scheme := range []string{"http://", "https://"} {
		if host, ok := strings.CutPrefix(address, scheme); ok {
			end := len(scheme) + strings.IndexAny(host+"/", "/?#")
			return address[:end], address[end:]
		}
	}
	return "", address
}
