package sys

import (
	"context"
	"fmt"

	"github.com/dryfit/dryfit/check"
)

// Await returns what read does, unless ctx ends first. A user's file can be a pipe
// or a terminal, where opening and reading wait without end and cannot be
// cancelled, so read is then left behind. It must hold nothing that needs cleaning up.
func Await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var got outcome
		defer func() {
			if cause := recover(); cause != nil { // the caller could not recover it here
				got.err = fmt.Errorf("internal error, which is a bug in dryfit: %s", check.Line(fmt.Sprint(cause)))
			}
			done <- got
		}()
		got.value, got.err = read()
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
