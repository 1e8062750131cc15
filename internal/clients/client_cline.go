package clients

var _ = add(Record{
	Name: "cline", Title: "Cline",

	Config: &clineConfig,
})
