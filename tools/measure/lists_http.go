package main

import (
	"slices"

	"github.com/dryfit/dryfit/internal/clients"
)

// listRound is a set of samples, and the clients that get them.
type listRound struct {
	clients []string
	samples []sample
}

// listRounds serves every sample on stdio, and then over HTTP to the clients that judge a
// list differently there. None of those speaks 2026-07-28.
func listRounds(names []string, samples []sample) []listRound {
	var overHTTP listRound
	for _, name := range names {
		if cli := clients.Find(name).CLI; cli != nil && cli.Replay.Remote != "" {
			overHTTP.clients = append(overHTTP.clients, name)
		}
	}
	for _, s := range samples {
		if s.Modern == nil {
			s.name, s.HTTP = s.name+" over HTTP", true
			overHTTP.samples = append(overHTTP.samples, s)
		}
	}
	isEmpty := func(r listRound) bool { return len(r.clients) == 0 || len(r.samples) == 0 }
	return slices.DeleteFunc([]listRound{{names, samples}, overHTTP}, isEmpty)
}
