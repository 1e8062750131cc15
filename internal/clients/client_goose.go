package clients

var _ = add(Record{
	Name: "goose", Title: "Goose",

	Config: &gooseConfig,
})
