package clients

var _ = add(Record{
	Name: "continue", Title: "Continue",
	Version: "1.5.47", Date: "2026-12-25",
	Package: Package{Registry: "npm", Name: "@continuedev/cli", Program: "cn"},

	Config: &continueConfig,
})
