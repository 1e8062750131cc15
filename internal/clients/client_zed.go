package clients

var _ = add(Record{
	Name: "zed", Title: "Zed",

	Config: &zedConfig,
})
