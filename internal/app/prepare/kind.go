package prepare

import (
	"github.com/rolec/rolec/internal/shared/answers"
)

// A kind says how and when a kind of work is done.
type kind struct {
	// timeless work depends on no other, and is done as soon as it is asked for. All else is done in written order.
	timeless bool
	// fetches says that it only reads from elsewhere, so that a plain --update repeats it even if its answer is a secret.
	// It changes no file here.
	fetches bool
	// do sets Value or Failure, and Secret and Changed if they hold. An error says that the
	// work could not be tried, and ends the run. Calls never overlap.
	do func(*bench, answers.Request) (answers.Answer, error)
}

// kinds has all but answers.Look, which is never work.
var kinds = map[answers.Kind]kind{
	answers.Task:      {do: runErrand},
	answers.Inventory: {do: readInventory, timeless: true, fetches: true},
	answers.VaultKeys: {do: deriveVaultKeys, timeless: true},
	answers.Get:       {do: runErrand, fetches: true},

	answers.Filter: {do: callPlugin, timeless: true},
	answers.Test:   {do: callPlugin, timeless: true},
	answers.Plugin: {do: notePlugin, timeless: true},
	answers.Lookup: {do: callPlugin},
	answers.Pipe:   {do: runPipe},
	answers.URL:    {do: readURL, fetches: true},
}
