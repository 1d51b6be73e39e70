package session

import "github.com/go-rod/rod/lib/proto"

// Viewport returns the size that tabs are given, in CSS pixels.
func (s *Session) Viewport() (width, height int) { return s.opts.Width, s.opts.Height }

// viewportRequest gives a tab that size. It needs the lock.
func (s *Session) viewportRequest() proto.Request {
	return proto.EmulationSetDeviceMetricsOverride{Width: s.opts.Width, Height: s.opts.Height, DeviceScaleFactor: 1}
}
