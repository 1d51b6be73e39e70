package session

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// StopServiceWorkers ends the running ones, as the browser does when they are idle.
func (t *Tab) StopServiceWorkers(ctx context.Context) error {
	t.top().post(proto.ServiceWorkerEnable{})
	return t.top().askBrowser(ctx, proto.ServiceWorkerStopAllWorkers{}, nil)
}
