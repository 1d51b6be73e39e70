package session

import (
	"context"
	"syscall"

	"github.com/go-rod/rod/lib/proto"
)

// Crash kills the tab's renderer.
func (t *Tab) Crash() { t.top().post(proto.PageCrash{}) }

// KillBrowser kills the browser's main process.
func (s *Session) KillBrowser() {
	p := s.connection().process
	_ = syscall.Kill(p.cmd.Process.Pid, syscall.SIGKILL)
	<-p.exited
}

// ScratchPath is the session's temporary folder.
func (s *Session) ScratchPath() string { return s.scratch.path }

// AccessibilityTree returns Chromium's own view of the tab's top document.
func (t *Tab) AccessibilityTree(ctx context.Context) ([]*proto.AccessibilityAXNode, error) {
	var tree proto.AccessibilityGetFullAXTreeResult
	err := t.top().order(ctx, proto.AccessibilityGetFullAXTree{}, &tree)
	return tree.Nodes, err
}
