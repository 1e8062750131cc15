package cli

func runtimePart() part { return part{} }
