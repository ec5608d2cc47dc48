package answers

import (
	"encoding/json"

	"github.com/rolec/rolec/internal/shared/listing"
)

// The kinds of work that the plays cannot be read without.
const (
	// Inventory is a script or a plugin, and its answer a public [listing.Listing]. If that has
	// secrets, InventorySecrets is the whole of it. One piece of work answers both.
	Inventory        Kind = "inventory"
	InventorySecrets Kind = "inventory secrets"
	// VaultKeys are those that a password from a script gives for one vault, and that open no other.
	VaultKeys Kind = "vault keys"
)

// InventoryWork answers an Inventory. Its paths are absolute.
type InventoryWork struct {
	File string
	// Secrets is the question of the InventorySecrets.
	Secrets Question
	// Plugin is nil for a script.
	Plugin *InventoryPlugin
}

// InventoryPlugin is what Ansible needs to read a source.
type InventoryPlugin struct {
	Before    []EarlierSource
	ExtraVars listing.Vars
	// Passwords is empty unless the plugin can see a vault.
	Passwords []Password
	Recipe    listing.Recipe
}

// EarlierSource is a file or a list of hosts that Ansible is to read, unless Listing stands for it.
type EarlierSource struct {
	Name    string           `json:"name"`
	Listing *listing.Listing `json:"listing"`
	// IsScript says that the variables of a host go to a group of the same name, if there is one.
	IsScript bool `json:"is_script"`
}

// SecretsOf returns the request for the whole of a public listing.
func (w *InventoryWork) SecretsOf(public listing.Listing, beside Request) Request {
	return Request{Question: w.Secrets, Secret: true, OnlyRecorded: true, Pos: beside.Pos, Shown: beside.Shown, Holds: func(answer Answer) bool {
		var whole listing.Listing
		return json.Unmarshal(answer.Value, &whole) == nil && whole.Public().Equal(public)
	}}
}

// Password is one for Ansible Vault.
type Password struct {
	// Name is its file's, for messages, and ID its label.
	Name, ID string
	// Command prints it. If that is nil, Text is the password.
	Command []string
	Text    string
}

// VaultWork answers VaultKeys.
type VaultWork struct {
	// What is the vault, for a message that stands at its position.
	What string
	// Scripts are tried in turn.
	Scripts []Password
	// Keys returns the answer, or nil if the password is wrong.
	Keys func(password string) json.RawMessage
}
