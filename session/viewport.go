package session

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/page"
)

// viewport is the size that tabs are given. The session's lock guards it.
type viewport struct {
	width, height int
	// given is set if the options named the size to start at.
	given bool
}

// ParseViewport reads a size such as "1280x720".
func ParseViewport(text string) (width, height int, err error) {
	const least, most = 100, 10000
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	width, badWidth := strconv.Atoi(strings.TrimSpace(w))
	height, badHeight := strconv.Atoi(strings.TrimSpace(h))
	if badWidth != nil || badHeight != nil || min(width, height) < least || max(width, height) > most {
		return 0, 0, page.Errorf(page.InvalidArgument, "write a width and a height from %d to %d, as in 1280x720", least, most)
	}
	return width, height, nil
}

// Viewport returns the size that tabs are now given, in CSS pixels.
func (s *Session) Viewport() (width, height int) {
	size := s.locked(func() viewport { return s.viewport })
	return size.width, size.height
}

// ViewportIsChosen reports whether the user has chosen the size to start at, by
// an option or by attaching, and no page has been loaded since. That choice
// outranks the size that a script starts with.
func (s *Session) ViewportIsChosen() bool {
	return s.locked(func() bool {
		loaded := slices.ContainsFunc(s.tabs.open, func(t *Tab) bool { return t.load.count > 0 && t.url != blankURL })
		return !loaded && (s.viewport.given || s.attached())
	})
}

// SetViewport resizes every tab, and those that open later. It is an action in the current tab.
func (s *Session) SetViewport(ctx context.Context, width, height int) error {
	if s.attached() {
		// A tab has one emulated size: the owner's would be replaced, and be gone when dowser leaves.
		return page.Errorf(page.InvalidArgument, "an attached browser keeps the size that its owner gave it").
			Advise("resize it there")
	}
	t := s.Current()
	act, err := t.begin(ctx)
	if err != nil {
		return err
	}
	act.scrolled = true // a page learns of its size as of a scroll, on its next frame
	var request proto.Request
	s.update(func() {
		s.viewport = viewport{width: width, height: height}
		request = s.viewport.request()
		for _, other := range s.tabs.open {
			if other != t {
				other.renderer.post(request)
			}
		}
	})
	if s.opts.Headed {
		t.fitWindow(ctx, width, height)
	}
	return delivered(t.top().call(ctx, request, nil))
}

// fitWindow makes the tab's window show the whole viewport, as far as the screen and the window manager allow.
func (t *Tab) fitWindow(ctx context.Context, width, height int) {
	width, height = chrome.WindowSize(width, height)
	var window proto.BrowserGetWindowForTargetResult
	if t.top().askBrowser(ctx, proto.BrowserGetWindowForTarget{}, &window) == nil {
		bounds := &proto.BrowserBounds{Width: new(width), Height: new(height)}
		t.s.connection().Post("", proto.BrowserSetWindowBounds{WindowID: window.WindowID, Bounds: bounds})
	}
}

// request gives a tab this size.
func (v viewport) request() proto.Request {
	return proto.EmulationSetDeviceMetricsOverride{Width: v.width, Height: v.height, DeviceScaleFactor: 1}
}
