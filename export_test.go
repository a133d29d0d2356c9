package intervalok

// Wait and Tick on a wall clock that a test can step.
var (
	WaitOn = wait
	TickOn = tick
)
