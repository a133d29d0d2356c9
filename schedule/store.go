package schedule

import "context"

// A Store keeps the states of a [Runner]'s jobs. [Dir] is one, and a table is a few lines more.
//
// A store is for one process: nothing in this interface stops two runners from both running a job.
//
// An implementation owes a Runner this:
//   - Save is all or nothing, and returns nil only once the state would survive a crash.
//   - Load returns an error, and never the zero State, for a state that is there and can't be read.
//   - Deleting a name that has no state is no error.
//   - Calls may overlap, though a Runner makes only one at a time for each name.
//   - A call returns soon after its context has ended.
type Store interface {
	// Load returns the zero State if there is none.
	Load(ctx context.Context, name string) (State, error)
	Save(ctx context.Context, name string, s State) error
	Delete(ctx context.Context, name string) error
}
