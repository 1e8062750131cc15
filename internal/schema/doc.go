// Package schema reads an untrusted JSON Schema into a graph of its subschemas,
// within fixed limits, validates values against it, and compares two schemas. It
// resolves references inside the document and can load nothing from outside it.
//
// The syntax of a pattern is checked here in one pass. A regular expression engine
// will not do for untrusted patterns: regexp2 optimises as it parses, which takes
// exponential time on some short ones.
package schema
