package mcp

import (
	"cmp"
	"slices"
	"strings"
)

// suggest returns up to three names near a request, as Compass ranks them. It never returns nil.
func suggest(request string, pool []string) []string {
	request = strings.ToLower(request)
	distances, near := map[string]int{}, []string{}
	for _, name := range pool {
		lower := strings.ToLower(name)
		distances[name] = distance([]rune(request), []rune(lower))
		if distances[name] <= max(2, len(request)/3) || len(request) >= 3 && (strings.Contains(lower, request) || strings.Contains(request, lower)) {
			near = append(near, name)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return near[:min(len(near), 3)]
}

// distance is Levenshtein's.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
