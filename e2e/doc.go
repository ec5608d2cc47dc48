// Package e2e tests rolec's output on real systemd hosts, with the real
// Ignition, cloud-init and ansible-playbook. Run it with "make e2e", as root.
package e2e
