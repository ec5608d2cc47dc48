//go:build e2e

package testkit

// Thorough says that this is "make e2e", which has time for the repeats that "make test" leaves out.
const Thorough = true
