//go:build unix

package child

import "os"

// scratchFile returns a temporary file that has no name, and so ends with the process.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "intervalok-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
