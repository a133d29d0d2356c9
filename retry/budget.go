package retry

import (
	"fmt"
	"math"
	"sync"
)

// oneToken is the unit of account. Whole numbers keep ten times 0.1 equal to 1.
const oneToken = 1e6

// A Budget holds back retries while most calls fail, so that they don't add to
// an outage. Share one between all calls to a server, through [WithBudget].
//
// It follows gRPC's throttling rule. It starts full; a failure that could be
// retried costs one token, a success earns a ratio of one, and retries run
// only above half of the tokens. First attempts always run.
type Budget struct {
	tokens int
	ratio  float64

	mu    sync.Mutex
	spent int64 // in millionths of a token
}

// NewBudget returns a budget of 1 to a billion tokens, in which a success earns
// ratio tokens, at least a millionth. NewBudget(10, 0.1) is a usual choice.
//
// With 1 or 2 tokens it never allows a retry: the first failure already leaves
// no more than half. That is gRPC's rule.
func NewBudget(tokens int, ratio float64) *Budget { return &Budget{tokens: tokens, ratio: ratio} }

func (b *Budget) check() error {
	if b.tokens < 1 || b.tokens > 1e9 {
		return fmt.Errorf("retry: budget of %d tokens: must be 1 to a billion", b.tokens)
	}
	if b.ratio < 1/oneToken || math.IsNaN(b.ratio) {
		return fmt.Errorf("retry: budget ratio %v: must be at least 0.000001", b.ratio)
	}
	return nil
}

// spend pays for a failure, and reports whether it may be retried.
func (b *Budget) spend() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	full := int64(b.tokens) * oneToken
	b.spent = min(b.spent+oneToken, full)
	return b.spent < full/2
}

func (b *Budget) earn() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent -= int64(min(math.Round(b.ratio*oneToken), float64(b.spent)))
}
