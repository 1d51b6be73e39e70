package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dowser/session/page"
)

const (
	// storagePageURL marks the tab in which dowser reads and writes local storage.
	storagePageURL = "about:blank#dowser-storage"
	largestState   = 256 << 20
)

// storageState is Playwright's storageState file.
type storageState struct {
	Cookies []cookie       `json:"cookies"`
	Origins []storedOrigin `json:"origins"`
}

type cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
}

type storedOrigin struct {
	Origin       string       `json:"origin"`
	LocalStorage []storedItem `json:"localStorage"`
}

type storedItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func readState(path string) (*storageState, error) {
	state := &storageState{}
	if path == "" {
		return state, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read --state: %w; `save-state FILE` writes one", err)
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, largestState+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("cannot read --state %s: %w", path, err)
	}
	if len(data) > largestState {
		return nil, fmt.Errorf("--state %s is over the limit of 256 MB", path)
	}
	err = json.Unmarshal(data, state)
	// A syntax error's own text quotes the file, which holds secrets.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("it is not valid JSON at line %d", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	} else if err == nil && state.Cookies == nil && state.Origins == nil {
		err = errors.New(`it has neither "cookies" nor "origins"`)
	}
	if err != nil {
		return nil, fmt.Errorf("--state %s is not a storage state in Playwright's format: %w", path, err)
	}
	return state, nil
}

func (s *Session) loadState(ctx context.Context, state *storageState) error {
	for i, c := range state.Cookies {
		param := &proto.NetworkCookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, Expires: proto.TimeSinceEpoch(max(c.Expires, 0)),
		}
		// Chromium drops SameSite=None on a cookie that is not secure, and other browsers save it so.
		if c.SameSite != "None" || c.Secure {
			param.SameSite = proto.NetworkCookieSameSite(c.SameSite)
		}
		if err := s.callBrowser(ctx, proto.StorageSetCookies{Cookies: []*proto.NetworkCookieParam{param}}, nil); err != nil {
			return fmt.Errorf("--state %s: the browser refuses cookie %d (%q): %w", s.opts.State, i+1, c.Name, err)
		}
	}
	origins := make([]string, len(state.Origins))
	for i, stored := range state.Origins {
		at, err := url.Parse(stored.Origin)
		if err != nil || at.Host == "" || (at.Scheme != "http" && at.Scheme != "https") {
			return fmt.Errorf("--state %s: %q is not an http or https origin", s.opts.State, stored.Origin)
		}
		origins[i] = at.Scheme + "://" + at.Host
		s.update(func() { s.origins[origins[i]] = true })
	}
	return s.inOrigins(ctx, origins, func(i int, run storageCall) error {
		return run("items => { for (const {name, value} of items ?? []) localStorage.setItem(name, value) }", state.Origins[i].LocalStorage, nil)
	})
}

// SaveState writes the cookies, and the local storage of every origin that was
// visited, to a file that only the user can read.
func (s *Session) SaveState(ctx context.Context, path string) error {
	state, err := s.currentState(ctx)
	if err != nil {
		return err
	}
	if err := writePrivately(path, state); err != nil {
		return page.Errorf(page.InvalidArgument, "cannot write %s: %v", page.Clean(path), err)
	}
	return nil
}

func (s *Session) currentState(ctx context.Context) (storageState, error) {
	state := storageState{Origins: []storedOrigin{}}
	if err := s.callBrowser(ctx, proto.StorageGetCookies{}, &state); err != nil {
		return state, err
	}
	for i := range state.Cookies {
		state.Cookies[i].SameSite = cmp.Or(state.Cookies[i].SameSite, "Lax")
	}
	origins := locked(s, func() []string { return slices.Sorted(maps.Keys(s.origins)) })
	err := s.inOrigins(ctx, origins, func(i int, run storageCall) error {
		stored := storedOrigin{Origin: origins[i]}
		err := run("() => Object.keys(localStorage).sort().map(name => ({name, value: localStorage.getItem(name)}))", nil, &stored.LocalStorage)
		if len(stored.LocalStorage) > 0 {
			state.Origins = append(state.Origins, stored)
		}
		return err
	})
	return state, err
}

// CarryState gives the origin to the cookies and the storage that --state has
// for from, where to has none of its own. It reports whether there were any to
// give that it held back, as a login must not go to another computer.
func (s *Session) CarryState(ctx context.Context, from, to *url.URL) (withheld bool, err error) {
	if s.opts.State == "" {
		return false, nil
	}
	state, err := s.currentState(ctx)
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
	if items := state.storageOf(from); items != nil && state.storageOf(to) == nil {
		carried.Origins = []storedOrigin{{Origin: to.String(), LocalStorage: items}}
	}
	if !sameComputer(from, to) {
		return carried.Cookies != nil || carried.Origins != nil, nil
	}
	return false, s.loadState(ctx, &carried)
}

func (state *storageState) cookiesOf(site *url.URL) []cookie {
	return slices.DeleteFunc(slices.Clone(state.Cookies), func(c cookie) bool {
		return c.Domain != site.Hostname() && (!strings.HasPrefix(c.Domain, ".") || !strings.HasSuffix("."+site.Hostname(), c.Domain))
	})
}

func (state *storageState) storageOf(site *url.URL) []storedItem {
	for _, stored := range state.Origins {
		if stored.Origin == site.String() {
			return stored.LocalStorage
		}
	}
	return nil
}

// sameComputer holds for two ports of a host, unless the move would drop TLS, and for any two loopback addresses.
func sameComputer(from, to *url.URL) bool {
	isLoopback := func(site *url.URL) bool {
		return site.Hostname() == "localhost" || net.ParseIP(site.Hostname()).IsLoopback()
	}
	return isLoopback(from) && isLoopback(to) || from.Hostname() == to.Hostname() && (from.Scheme == "http" || to.Scheme == "https")
}

// writePrivately replaces a file at once, so that a failure leaves the old login whole.
func writePrivately(path string, state storageState) error {
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := readState(path); err != nil {
			return errors.New("it exists and is not a saved state; choose another name")
		}
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".dowser-state-")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(append(data, '\n'))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// storageCall runs a function in an origin.
type storageCall func(function string, argument, out any) error

// inOrigins calls use in each origin in turn. Storage can only be reached from a
// page of its origin, so a tab of dowser's own goes there, and its requests are
// answered with an empty page: nothing reaches the network.
func (s *Session) inOrigins(ctx context.Context, origins []string, use func(i int, run storageCall) error) error {
	if len(origins) == 0 {
		return nil
	}
	tg, err := s.createTarget(ctx, proto.TargetCreateTarget{URL: storagePageURL, Background: true})
	if err != nil {
		return err
	}
	defer tg.conn.post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(tg.frame)})
	tg.post(proto.NetworkSetBypassServiceWorker{Bypass: true})
	tg.post(proto.PageEnable{})
	if err := tg.order(ctx, proto.FetchEnable{}, nil); err != nil {
		return err
	}
	for i, origin := range origins {
		var result proto.PageNavigateResult
		if err := tg.order(ctx, proto.PageNavigate{URL: origin + "/"}, &result); err != nil {
			return err
		}
		if result.ErrorText != "" {
			continue // the browser will not go there at all, so it has no storage there either
		}
		if _, err := s.await(ctx, time.Now().Add(s.opts.LoadTimeout), func() bool { return !tg.tab.load.navigating }); err != nil {
			return err
		}
		if err := use(i, func(function string, argument, out any) error { return tg.callGlobal(ctx, function, argument, out) }); err != nil {
			return fmt.Errorf("cannot reach the storage of %s: %w", origin, err)
		}
	}
	return nil
}

// callGlobal runs a function in the main world of a target's top document.
func (tg *target) callGlobal(ctx context.Context, function string, argument, out any) error {
	var global, answer evaluation
	if err := tg.order(ctx, proto.RuntimeEvaluate{Expression: "globalThis"}, &global); err != nil {
		return err
	}
	answer.Result.Value = out
	err := tg.order(ctx, command{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": function, "objectId": global.Result.ObjectID,
		"arguments": []map[string]any{{"value": argument}}, "returnByValue": true,
	}}, &answer)
	if err == nil && answer.ExceptionDetails != nil {
		err = errors.New(page.Clean(describeValue(answer.ExceptionDetails.Exception)))
	}
	return err
}

func emptyPage(request proto.FetchRequestID) proto.Request {
	return proto.FetchFulfillRequest{RequestID: request, ResponseCode: 200, Body: []byte("<!doctype html>")}
}
