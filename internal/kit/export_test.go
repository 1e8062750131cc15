package kit

// RealRules lets the tests of the check against the real CLI list its rules.
var RealRules = realRules
