package cli

func adapterPart() part { return part{} }
