package main

import (
	"regexp"
	"slices"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

// Most clients read a message with the same code on every transport, so most fixtures are
// served over HTTP alone. A client whose stdio shares no such code gets them on both.

// inMessage matches the traits that lie in a message, whatever carries it.
var inMessage = regexp.MustCompile(`^(/|revision\.|refuses\.20|list\.|any$)`)

// withStdioTwins adds a case on stdio for each one over HTTP that can have it, if one of
// the clients needs that.
func withStdioTwins(cases []mock.Case, names ...string) []mock.Case {
	if !slices.ContainsFunc(names, func(name string) bool { return clients.Find(name).OwnStdio }) {
		return cases
	}
	all := slices.Clone(cases)
	for _, c := range cases {
		needsHTTP := c.Status != 0 || c.Step == "get" || c.Step == "end"
		if c.Way == mock.JSON && c.Modern == "" && !needsHTTP && inMessage.MatchString(c.Trait) {
			c.ID, c.Way, c.Session = c.ID+"/twin", mock.Line, ""
			all = append(all, c)
		}
	}
	return all
}

// columnOf returns the record under which the table has a client's cell for a case.
func columnOf(client *clients.Record, c mock.Case) *clients.Record {
	if c.Way == mock.Line {
		return client.OnStdio()
	}
	return client
}

// tableColumns returns a record for each column of the table.
func tableColumns() []*clients.Record {
	var columns []*clients.Record
	for _, client := range measuredClients() {
		columns = append(columns, client)
		if client.OwnStdio {
			columns = append(columns, client.OnStdio())
		}
	}
	return columns
}
