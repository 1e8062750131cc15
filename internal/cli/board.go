package cli

func boardPart() part { return part{} }
