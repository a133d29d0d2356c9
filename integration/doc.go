// Package integration holds the tests that run intervalok inside real hosts,
// install it as a user would, and keep the manual's snippets compiling. It is
// a module of its own, so that the hosts stay out of users' builds.
package integration
