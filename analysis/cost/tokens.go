// Package cost estimates how many tokens a catalog puts into an agent's context.
package cost

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// The vocabulary takes about 40 ms to load, so that waits for the first count.
var tokenizer = sync.OnceValue(codec.NewO200kBase)

// The tokenizer is quadratic on some texts, so it gets short pieces.
const chunkSize = 2048

// Tokens counts text in OpenAI's o200k vocabulary, which is an estimate for other models.
func Tokens(text string) (total int) {
	for text != "" {
		end := len(text)
		if end > chunkSize {
			if end = strings.LastIndexByte(text[:chunkSize], '\n') + 1; end == 0 {
				end = strings.LastIndexByte(text[:chunkSize], ' ')
			}
			if end <= 0 {
				for end = chunkSize; end > chunkSize-utf8.UTFMax && !utf8.RuneStart(text[end]); {
					end--
				}
			}
		}
		count, err := tokenizer().Count(text[:end])
		if err != nil {
			count = end / 4
		}
		total, text = total+count, text[end:]
	}
	return total
}
