package session

import (
	"cmp"
	"time"

	"github.com/adrg/xdg"

	"dowser/session/chrome"
)

// The viewport's size, unless the options give one.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// Options say which browser to drive and how long to wait. A zero value means the default.
type Options struct {
	chrome.Options
	// State is a file of cookies and storage to start with, in Playwright's format.
	State string
	// Insecure accepts bad certificates.
	Insecure bool
	// Downloads is the folder that downloads are saved in.
	Downloads string
	// Timeout is the wait for an element, LoadTimeout that for a page to load,
	// and SettleTimeout that for the work that an action causes.
	Timeout, LoadTimeout, SettleTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Downloads = cmp.Or(o.Downloads, xdg.UserDirs.Download)
	o.Width = cmp.Or(o.Width, DefaultWidth)
	o.Height = cmp.Or(o.Height, DefaultHeight)
	o.Timeout = cmp.Or(o.Timeout, 5*time.Second)
	o.LoadTimeout = cmp.Or(o.LoadTimeout, 30*time.Second)
	o.SettleTimeout = cmp.Or(o.SettleTimeout, 3*time.Second)
	return o
}

// answerTimeout is how long a page may take to answer before it is called
// unresponsive. It has a floor because a short Timeout is about
// elements, and a healthy page can be busy for a second or two.
func (o Options) answerTimeout() time.Duration { return max(o.Timeout, 3*time.Second) }
