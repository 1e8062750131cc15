// Package clients says what each MCP client is. A client is one file, which holds one
// [Record] and no code. The package that meets a trait holds the code that finds it, and
// the program in tools/measure holds the measured records to the real clients.
package clients

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// Record holds all that dryfit knows of one client.
type Record struct {
	// Name is the name in reports, and Short another that --client takes.
	Name, Short string
	// Title is the name in sentences.
	Title string
	// Rank orders the clients of one evidence. Those without one follow, by name.
	Rank int

	// Version is the one that was run, and Date the day on which it was last measured or
	// its sources were read. Only .ci/refresh-client changes them in a measured record.
	Version, Date string
	// Evidence is [Measured] or [Read]. It is empty if dryfit knows only the client's
	// configuration or its arguments, and so does not judge servers for it.
	Evidence string
	// Package is where Version comes from.
	Package Package
	// Library tells a library from a program that people use.
	Library bool
	// OfficialSDK makes the loss of a server a review, whichever clients the user names.
	OfficialSDK bool
	// Modern says where the client speaks 2026-07-28 if the server does.
	Modern Transports
	// OwnStdio means that the client's stdio shares no code with its HTTP. See [Record.OnStdio].
	OwnStdio bool

	// List and Result say how the client takes a tool list, and the result of a call. How it
	// takes the requests around them, the login and a slow start is its column of exchange.txt.
	List, Result []Reaction

	// Config is set for a client that takes its servers from files.
	Config *Config

	// CLI is set for an agent CLI that runs against the stand-in model.
	CLI *CLI
	// Adapter is set for an agent CLI with a built-in adapter, whose id is Name.
	Adapter *Adapter
}

// The kinds of evidence for a [Record].
const (
	// Measured is a record that is held to a pinned version of the real client.
	Measured = "measured"
	// Read is a record made from source code and public reports.
	Read = "read"
)

// Package names a client in a registry.
type Package struct {
	// Registry is "npm" or "conda-forge".
	Registry string `json:"registry,omitempty"`
	Name     string `json:"name,omitempty"`
	// Program is the command that the package provides, if it is no library.
	Program string `json:"program,omitempty"`
	// Binary is the program's path under node_modules, if the package has only a stub in
	// .bin without its install scripts. {system} stands for a name such as linux-x64.
	Binary string `json:"binary,omitempty"`
}

// Transports is a set of transports.
type Transports int

// The sets of transports that occur.
const (
	Nowhere Transports = iota
	OnStdio
	Everywhere
)

// String answers whether something holds on the transports.
func (t Transports) String() string { return [...]string{"no", "on stdio", "yes"}[t] }

// Part holds a client's reactions to one part of a server.
type Part struct {
	Name      string
	Reactions []Reaction
}

// Parts returns all the reactions of a client.
func (r *Record) Parts() []Part {
	return []Part{{"tool list", r.List}, {"exchange", r.exchangeLosses()}, {"result of a call", r.Result}}
}

// SpeaksModern reports whether the client speaks 2026-07-28 on a transport.
func (r *Record) SpeaksModern(overHTTP bool) bool {
	return r.Modern == Everywhere || (r.Modern == OnStdio && !overHTTP)
}

// Trait is something about a server that some clients cannot take.
type Trait struct {
	ID string
	// Summary describes such a server, in Markdown. {limit} stands for a reaction's Limit.
	Summary string
	// Fixture names the case that shows the trait to the real clients.
	Fixture string
}

// Reaction is what a trait does to one client.
type Reaction struct {
	Trait Trait
	// Limit is the client's own number, for a trait that has one.
	Limit  int
	Effect check.Effect
	// Only restricts the reaction to one era of the protocol.
	Only Era
	// Over restricts it to one transport: [OverStdio] or [OverHTTP].
	Over string
	// Fixture replaces that of the trait, where the limit or the era needs another.
	Fixture string
}

// The transports that a [Reaction] can be restricted to.
const (
	OverStdio = "stdio"
	OverHTTP  = "HTTP"
)

// Era is a part of the protocol's history.
type Era int

// The handshake era starts a session with initialize, and the modern one with server/discover.
const (
	BothEras Era = iota
	HandshakeEra
	ModernEra
)

// Summary describes a server that the client reacts to.
func (r Reaction) Summary() string {
	summary := strings.ReplaceAll(r.Trait.Summary, "{limit}", strconv.Itoa(r.Limit))
	if r.Over != "" {
		summary += " (over " + r.Over + ")"
	}
	switch r.Only {
	case HandshakeEra:
		return summary + " (before 2026-07-28)"
	case ModernEra:
		return summary + " (under 2026-07-28)"
	}
	return summary
}

// FixtureName names the case that shows the reaction.
func (r Reaction) FixtureName() string { return cmp.Or(r.Fixture, r.Trait.Fixture) }
