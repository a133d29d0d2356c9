package jitter

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Splay returns a duration in [0, limit) that depends only on key and limit, or 0
// if limit isn't positive. Give it to [github.com/intervalok/intervalok.Offset], with a host's name as
// the key, to spread a fleet's runs. The value never changes between releases.
func Splay(key string, limit time.Duration) time.Duration {
	if limit <= 0 {
		return 0
	}
	sum := sha256.Sum256([]byte(key))
	return time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(limit))
}
