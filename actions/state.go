package actions

import (
	"context"
	"errors"

	"dowser/session"
)

// notingOmissions lets a step that saved a state succeed without what the format cannot hold, and say what that is.
func notingOmissions(save runFunc) runFunc {
	return func(ctx context.Context, c *call) error {
		err := save(ctx, c)
		if omission, ok := errors.AsType[*session.OmissionError](err); ok {
			c.result.Message += "; " + omission.Error()
			return nil
		}
		return err
	}
}
