package lint

import "github.com/dryfit/dryfit/check"

// ToolLimit is the most tools that a client takes from all of its servers
// together, and what happens past that.
type ToolLimit struct {
	check.Harm
	Max int
}

// ToolLimits returns the limit of each client that has one.
func ToolLimits() (limits []ToolLimit) {
	for _, rule := range clientRules {
		if rule.maxTools > 0 {
			limits = append(limits, ToolLimit{harmsOf(check.Finding{Rule: rule.ID}).List()[0], rule.maxTools})
		}
	}
	return limits
}
