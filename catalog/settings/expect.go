package settings

import "github.com/packls/packls/catalog/fields"

var expectField = &fields.Field{Name: "expect", Type: fields.List, Nullable: true, Item: &fields.Field{}, Example: "[]",
	Doc: "Agents, and the scope policy that each must get."}
