package clients

var _ = add(Record{
	Name: "antigravity-cli", Title: "Antigravity CLI",
	Package: Package{Program: "agy"},

	Adapter: &Adapter{
		OneShot: []string{"--print={prompt}"},
		Session: []string{"--prompt-interactive={prompt}"},
	},
})
