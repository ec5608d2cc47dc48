package answers

// Python says how to run the user's Ansible as a library. Its paths are absolute.
type Python struct {
	// Program is the interpreter, and Site the folder that holds the package "ansible".
	Program, Site string
	// Dir is the project's folder, in which Ansible looks for its settings.
	Dir string
	// PlaybookDir is the folder beside which it looks for collections.
	PlaybookDir string
}
