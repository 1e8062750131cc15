// Package mcp holds what every part of the MCP check shares: the protocol's
// revisions, and what was seen of a server.
package mcp
