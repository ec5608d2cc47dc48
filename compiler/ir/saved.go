package ir

// Expectation is what "rolec facts" has saved of a host, as far as a compilation
// may have relied on it. A run fails before it changes anything unless all of it holds.
type Expectation struct {
	// Platform and Arch say that those of the Host are the saved ones.
	Platform, Arch bool
	// Probes only look at the node, and set the variables that the Facts read.
	Probes []Step
	Facts  []ExpectedFact
}

// ExpectedFact is one value among a host's saved facts.
type ExpectedFact struct {
	// Name is as a playbook has it: ansible_default_ipv4.address.
	Name, Saved string
	// Found (String) is what the node has now, and empty if it lacks the fact.
	Found Expr
	// Optional says that the node may lack it, as it does an interface that a task sets up.
	Optional bool
}

// Inquiry asks a node for the facts to save. It changes nothing there.
type Inquiry struct {
	Probes []Step
	// Answer (String) has a line for each value: the fact, its field and its text, parted by tabs.
	// A target adds lines for the facts "uname" (machine), "release" (variant) and "ipv6" (temporary).
	Answer Expr
}
