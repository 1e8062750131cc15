package external

import (
	"context"
	"os"
)

// surroundings are what an adapter's process starts with.
type surroundings struct {
	env  []string
	node string
}

type surroundingsKey struct{}

// Isolate returns a context in which an adapter starts with env as its whole environment.
// node is the path of Node.js, for a module: a version manager's shim may need the user's home.
func Isolate(ctx context.Context, env []string, node string) context.Context {
	return context.WithValue(ctx, surroundingsKey{}, surroundings{env, node})
}

func surroundingsOf(ctx context.Context) surroundings {
	if isolated, ok := ctx.Value(surroundingsKey{}).(surroundings); ok {
		return isolated
	}
	return surroundings{os.Environ(), "node"}
}
