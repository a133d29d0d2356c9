package intervalok

// Wait, Each and Tick on a wall clock that a test can step.
var (
	WaitOn = wait
	EachOn = each
	TickOn = tick
)
