package session

import (
	"context"
	"runtime"
	"syscall"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Crash kills the tab's renderer.
func (t *Tab) Crash() { t.top().post(proto.PageCrash{}) }

// KillBrowser kills the browser's main process.
func (s *Session) KillBrowser() {
	s.SignalBrowser(syscall.SIGKILL)
	for syscall.Kill(s.connection().PID(), 0) == nil {
		runtime.Gosched()
	}
}

// ScratchPath is the session's temporary folder.
func (s *Session) ScratchPath() string { return s.scratch.Path }

// AccessibilityTree returns Chromium's own view of the tab's top document.
func (t *Tab) AccessibilityTree(ctx context.Context) ([]*proto.AccessibilityAXNode, error) {
	var tree proto.AccessibilityGetFullAXTreeResult
	err := t.top().askBrowser(ctx, proto.AccessibilityGetFullAXTree{}, &tree)
	return tree.Nodes, err
}

// RefOf returns the Ref of a node in the top document, or the zero Ref if no scan has numbered it.
func (t *Tab) RefOf(ctx context.Context, node proto.DOMBackendNodeID) (page.Ref, error) {
	w, err := t.topWorld(ctx)
	if err != nil {
		return page.Ref{}, err
	}
	var resolved proto.DOMResolveNodeResult
	if err := w.renderer.call(ctx, proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: w.context}, &resolved); err != nil {
		return page.Ref{}, err
	}
	ref := page.Ref{Doc: w.doc}
	var answer evaluation
	answer.Result.Value = &ref.Node
	ask := proto.RuntimeCallFunctionOn{FunctionDeclaration: "function () { return dowser.knownId(this) }", ObjectID: resolved.Object.ObjectID}
	return ref, w.evaluate(ctx, time.Minute, ask, &answer)
}

// Panic panics on one of the session's own goroutines.
func (s *Session) Panic() {
	c := s.connection()
	c.Go(func() { panic("on purpose") })
	<-c.Lost()
}

// SignalBrowser sends a signal to the browser's main process.
func (s *Session) SignalBrowser(signal syscall.Signal) {
	_ = syscall.Kill(s.connection().PID(), signal)
}
