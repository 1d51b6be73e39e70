package sessiontest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// head starts every page. log is synchronous so that entries keep their order,
// and are at the server by the time that the handler which made them is over.
const head = `<!doctype html><meta charset="utf-8"><title>Test</title><link rel="icon" href="data:,">
<script>function log(entry) {
  const request = new XMLHttpRequest();
  request.open('POST', '/log', false);
  request.send(String(entry));
}</script><body>`

// Site is a server on loopback. Besides its pages it has /slow?ms=N, which answers
// "{}" after a delay, and /hang, which never answers.
type Site struct {
	// URL is the first page's. It ends with a slash.
	URL string
	// Mux takes further handlers.
	Mux *http.ServeMux

	mu      sync.Mutex
	pages   int
	entries []string
	logged  chan struct{}
	poked   chan struct{}
}

// Serve serves a scrap of HTML until the test ends. The page has log(entry), for [Site.Expect].
func Serve(t testing.TB, html string) *Site {
	t.Helper()
	site := &Site{Mux: http.NewServeMux(), logged: make(chan struct{}, 1), poked: make(chan struct{})}
	server := httptest.NewServer(site.Mux)
	ended := make(chan struct{})
	t.Cleanup(func() {
		close(ended)
		server.CloseClientConnections()
		server.Close()
	})
	site.URL = server.URL + "/"
	site.Mux.Handle("/{$}", pageHandler(html))
	site.Mux.HandleFunc("/log", site.takeEntry)
	site.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-ended:
		case <-r.Context().Done():
		}
	})
	site.Mux.HandleFunc("/poke", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-site.poked:
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: poke\n\n")
		case <-ended:
		}
	})
	site.Mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.FormValue("ms")) // no number, no delay
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-ended:
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, "{}")
	})
	return site
}

func pageHandler(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, head, html)
	}
}

// Page serves another scrap, and returns its URL.
func (s *Site) Page(html string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	path := "page/" + strconv.Itoa(s.pages)
	s.Mux.Handle("/"+path, pageHandler(html))
	return s.URL + path
}

// CrossPage is [Site.Page] on another site, so that the page gets a process of its own.
func (s *Site) CrossPage(html string) string {
	return strings.Replace(s.Page(html), "127.0.0.1", "localhost", 1)
}

// Poke sends a message to a page's `new EventSource('/poke')`, so that the page can change outside any step.
func (s *Site) Poke() { close(s.poked) }

func (s *Site) takeEntry(_ http.ResponseWriter, r *http.Request) {
	entry, _ := io.ReadAll(r.Body) // a cut entry fails the test that expects it
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, string(entry))
	select {
	case s.logged <- struct{}{}:
	default:
	}
}

// Logged returns the entries that no Expect has taken yet, without waiting.
func (s *Site) Logged() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.entries)
}

// Expect waits for that many entries, fails unless they are exactly those, and forgets them.
func (s *Site) Expect(t testing.TB, want ...string) {
	t.Helper()
	limit := time.After(15 * time.Second)
	for waiting := true; waiting && len(s.Logged()) < len(want); {
		select {
		case <-s.logged:
		case <-limit:
			waiting = false
		}
	}
	s.mu.Lock()
	got := s.entries
	s.entries = nil
	s.mu.Unlock()
	if !slices.Equal(got, want) {
		t.Fatalf("the page logged %q, want %q", got, want)
	}
}
