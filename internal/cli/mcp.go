package cli

func mcpPart() part { return part{} }
