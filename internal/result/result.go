// Package result is the model that every checker fills: a run, its targets and
// their findings.
package result
