package mcp

func scopeTools() toolSet { return toolSet{} }
