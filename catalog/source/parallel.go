package source

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// soloTime is how long the caller works alone.
const soloTime = 300 * time.Microsecond

// Map applies convert to all items on every core, and keeps their order. A
// panic in convert is raised again in the caller.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(&cause)
			}
		}()
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = convert(items[i])
		}
	}
	var helpers sync.WaitGroup
	if len(items) > 1 {
		// When all is computed already, waking another core takes longer than the work.
		helpers.Add(1)
		timer := time.AfterFunc(soloTime, func() {
			defer helpers.Done()
			for range min(runtime.GOMAXPROCS(0), len(items)) - 2 {
				helpers.Go(work)
			}
			work()
		})
		if work(); timer.Stop() {
			helpers.Done()
		}
	} else {
		work()
	}
	helpers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	return results
}
