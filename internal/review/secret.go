package review

func (c *comparison) compareDeclarations() []string { return nil }
