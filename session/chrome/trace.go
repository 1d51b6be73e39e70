package chrome

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"sync"
	"time"
)

// Trace writes protocol messages, waits and steps, one JSON object a line. A nil Trace writes nothing.
//
// It keeps secrets out by leaving payloads out, not by searching them:
//   - Of a message it writes only the fields of [traceLine]. Keys, arguments, results,
//     headers, cookies, bodies and images have no field there.
//   - The one field that holds a page's text is Detail. An address in it loses its login and query, and the rest is masked.
//   - From a typed character until the next step there is no Detail at all: the text may not be
//     known for a secret yet, and a page may send it off a letter at a time.
type Trace struct {
	file *os.File

	mu     sync.Mutex // guards the rest
	mask   func(string) string
	typing bool
	// open holds the calls and the network requests that have not ended, by their ids.
	open map[string]traceLine
}

type traceLine struct {
	Time time.Time `json:"time"`
	// Kind is send, reply, event, wait or step.
	Kind    string  `json:"kind"`
	MS      float64 `json:"ms,omitzero"`
	Method  string  `json:"method,omitzero"`
	Cause   string  `json:"cause,omitzero"`
	Type    string  `json:"type,omitzero"`
	Detail  string  `json:"detail,omitzero"`
	Outcome string  `json:"outcome,omitzero"`
	Status  int     `json:"status,omitzero"`
	// Function is dowser's own source text: values cross to a page only as arguments.
	Function string  `json:"function,omitzero"`
	X        float64 `json:"x,omitzero"`
	Y        float64 `json:"y,omitzero"`
	ID       string  `json:"id,omitzero"`
	Session  string  `json:"session,omitzero"`
}

// privateParts are an address's login and query, and the content of one that is its own content.
var privateParts = regexp.MustCompile(`(?is)(//)[^/]*@|(\?)[^\s"]+|\b(data:|javascript:).*`)

// CreateTrace makes a file that only the user can read. It replaces an earlier trace, but no other file.
func CreateTrace(path string) (*Trace, error) {
	const start = `{"time":`
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write --trace: %w", err)
	}
	first := make([]byte, len(start))
	n, _ := file.ReadAt(first, 0) // a new file has nothing to read
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || (n > 0 && string(first) != start) {
		return nil, errors.Join(fmt.Errorf("--trace %s exists and is not a trace; choose another name", path), file.Close())
	}
	return &Trace{file: file, open: map[string]traceLine{}}, errors.Join(file.Chmod(0o600), file.Truncate(0))
}

// Close closes the file.
func (t *Trace) Close() error { return t.file.Close() }

// MaskWith gives the trace a function that replaces secrets. Until it has one, it writes no Detail.
func (t *Trace) MaskWith(mask func(string) string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.mask = mask
}

// Step notes that a step begins, or with an outcome that it has ended.
func (t *Trace) Step(verb string, took time.Duration, outcome string) {
	t.write(traceLine{Kind: "step", Type: verb, MS: milliseconds(took), Outcome: outcome})
}

// Wait notes a wait that has ended. Text from a page or a step may only be in detail.
func (t *Trace) Wait(took time.Duration, cause, detail, outcome string) {
	t.write(traceLine{Kind: "wait", MS: milliseconds(took), Cause: cause, Detail: detail, Outcome: outcome})
}

func (t *Trace) message(data []byte, sent bool) {
	if t == nil || len(data) == 0 {
		return
	}
	var m struct {
		ID                int
		SessionID, Method string
		Error             struct{ Message string }
		Params            struct {
			RequestID, Type, Text, FunctionDeclaration, ErrorText string
			X, Y                                                  float64
			Request                                               struct{ URL string }
			Response                                              struct{ Status int }
		}
	}
	_ = json.Unmarshal(data, &m) // a field of another type stays empty
	p := m.Params
	line := traceLine{
		Time: time.Now(), Kind: "event", Method: m.Method, Session: m.SessionID, ID: p.RequestID, Type: p.Type, X: p.X, Y: p.Y,
		Detail: cmp.Or(m.Error.Message, p.Request.URL), Outcome: p.ErrorText, Status: p.Response.Status, Function: p.FunctionDeclaration,
	}
	if m.ID != 0 {
		line.ID = strconv.Itoa(m.ID)
	}
	if m.Method == "Input.dispatchKeyEvent" {
		line.Type = "" // it would tell a shift from a letter
	}
	t.mu.Lock()
	first, isOpen := t.open[line.ID]
	switch {
	case sent:
		line.Kind, t.open[line.ID] = "send", line
		t.typing = t.typing || (p.Text != "" && p.Text != "\r")
	case m.ID != 0:
		line.Kind, line.Method, line.Function, line.Outcome = "reply", first.Method, first.Function, "done"
		if delete(t.open, line.ID); m.Error.Message != "" {
			line.Outcome = "refused"
		}
	case m.Method == "Network.requestWillBeSent":
		if t.typing {
			line.Detail = "" // also for its end, which may come in a later step
		}
		t.open[line.ID] = line
	case m.Method == "Network.loadingFinished" || m.Method == "Network.loadingFailed":
		line.Detail = first.Detail
		delete(t.open, line.ID)
	}
	t.mu.Unlock()
	if isOpen && !sent {
		line.MS = milliseconds(line.Time.Sub(first.Time))
	}
	t.write(line)
}

func (t *Trace) write(line traceLine) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.typing = t.typing && (line.Kind != "step" || line.Outcome != "")
	if t.typing || t.mask == nil {
		line.Detail = ""
	} else if line.Detail != "" {
		line.Detail = privateParts.ReplaceAllString(t.mask(line.Detail), "$1$2$3")
	}
	line.Time = time.Now()
	out := json.NewEncoder(t.file)
	out.SetEscapeHTML(false)
	_ = out.Encode(line) // a full disk must not fail the steps
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e3 }
