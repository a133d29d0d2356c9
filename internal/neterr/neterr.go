// Package neterr tells the failures of a network that pass from those that don't.
//
// It doesn't import package net, which would have every program that retries link libc.
package neterr

import (
	"errors"
	"io"
	"net/url"
	"slices"

	"github.com/intervalok/intervalok/internal/errtree"
)

// Temporary reports whether anything in err calls itself temporary or a timeout,
// or says that a connection was refused or lost, or a response cut short.
func Temporary(err error) (found bool) {
	errtree.Walk(err, func(err error) {
		temporary, hasTemporary := err.(interface{ Temporary() bool })
		timeout, hasTimeout := err.(interface{ Timeout() bool })
		found = found || hasTemporary && temporary.Temporary() || hasTimeout && timeout.Timeout()
	})
	return found || err != nil && broken(err)
}

// broken knows the errors that have no method to say so.
func broken(err error) bool {
	request, ok := errors.AsType[*url.Error](err)
	return ok && LostInHTTP(request.Err) || cutOff(err)
}

// cutOff knows the errors that mean a lost connection wherever they come from.
func cutOff(err error) bool {
	if slices.ContainsFunc(systemErrors, func(known error) bool { return errors.Is(err, known) }) {
		return true
	}
	if socksRefusal.MatchString(err.Error()) || mangled.MatchString(err.Error()) {
		return true
	}
	_, isStream := errors.AsType[streamError](err)
	return (isStream || errors.Is(err, io.ErrUnexpectedEOF) || fromConnection.MatchString(err.Error())) && !Lasting(err)
}
