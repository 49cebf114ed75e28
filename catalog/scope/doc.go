// Package scope models scope rules: an ordered [List] whose first matching
// [Rule] decides whether an [Agent] receives the chain of instruction files.
//
// [List.Decide] gives the verdict for one agent. Questions about all agents at
// once belong to package reach. Rules and conditions are named by their index,
// so a reader keeps source positions in slices of its own.
package scope
