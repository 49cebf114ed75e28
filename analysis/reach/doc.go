// Package reach works out which agents reach which scope rule, exactly over
// the model of package scope. [CheckAll] gives the order verdict of every rule,
// [Explain] tells about one rule, and [Diff] compares two lists.
//
// All three put one question to the solver: is there an agent that these rules
// match and those do not? The solver takes the plainest agent that the first
// allow. While one of the others matches it, the solver tries each way to break
// a condition of that rule. Only the globs that got in the way are ever
// combined, which keeps long lists cheap.
//
// An unknown rule may take any of the agents that meet its sound conditions. It
// blocks nothing, and an answer holds whatever it does, unless marked Unsure.
//
// The question is hard in general, so each call has a budget that counts work,
// not time, and bounds memory too. The same input always gets the same answer,
// and past the budget that answer is "too complex". Calls share no state.
package reach
