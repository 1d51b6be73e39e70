package session

import (
	"context"

	"dowser/session/chrome"
	"dowser/session/internal/parallel"
)

// SHIM: each of these stands for a name that has moved. The file goes once nothing uses them.

type connection struct {
	*chrome.Conn
	lost <-chan struct{} // SHIM: Lost()
}

func (c connection) spawn(work func())                                     { c.Go(work) }                   // SHIM
func (c connection) catchUp()                                              { c.CatchUp() }                  // SHIM
func (c connection) lostError() error                                      { return c.Obstacle() }          // SHIM
func isRefusal(err error) bool                                             { return chrome.IsRefusal(err) } // SHIM
func (s *Session) rest(ctx context.Context, act *action) ([]string, error) { return act.settle(ctx) }       // SHIM
func (s *Session) stillSince() (uint64, bool)                              { return s.changes.version() }   // SHIM

func each[T any](items []T, do func(int, T)) { parallel.Each(items, do) } // SHIM
