package mcp

import "slices"

// The published revisions. They are dates, so a later one compares as the greater string.
const (
	V20241105 = "2024-11-05"
	V20250326 = "2025-03-26"
	V20250618 = "2025-06-18"
	V20251125 = "2025-11-25"
	V20260728 = "2026-07-28"
)

// Revisions returns every revision, oldest first.
func Revisions() []string { return []string{V20241105, V20250326, V20250618, V20251125, V20260728} }

// Since returns first and the revisions after it.
func Since(first string) []string { return Revisions()[slices.Index(Revisions(), first):] }

// Range returns the revisions from first to last.
func Range(first, last string) []string {
	revisions := Since(first)
	return revisions[:slices.Index(revisions, last)+1]
}
