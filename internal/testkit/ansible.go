package testkit

import (
	"os"
	"testing"
)

// WithoutAnsible is the TestMain of tests in which no task may fall back on an Ansible that happens to be installed.
func WithoutAnsible(m *testing.M) {
	os.Setenv("ROLEC_ANSIBLE", "none")
	m.Run()
}
