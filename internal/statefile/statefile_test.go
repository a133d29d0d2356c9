package statefile

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// The tests of schedule.Dir and of the command cover the rest.

func TestAMountedFileGetsAdvice(t *testing.T) {
	if err := new(File[int]).fault(&os.LinkError{Op: "rename", Err: syscall.EBUSY}); !strings.Contains(err.Error(), "mount its directory") {
		t.Error(err)
	}
}
