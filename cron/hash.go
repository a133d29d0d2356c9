package cron

import (
	"crypto/sha256"
	"encoding/binary"
)

// Users' schedules rest on these values, so nothing here may ever change.

func hashKey(key string) uint64 {
	sum := sha256.Sum256([]byte(key))
	return binary.BigEndian.Uint64(sum[:])
}

// hashPick returns the number in [0, n) that a key's hash gives a field.
// Each field gets a draw of its own, so that a minute says nothing of the hour.
func hashPick(hash uint64, f place, n int) int {
	seed := append(binary.BigEndian.AppendUint64(nil, hash), byte(f))
	return int(hashKey(string(seed)) % uint64(n))
}
