package ir

// Transfer says how to download.
type Transfer struct {
	// Headers is a List of lines such as "Accept: text/plain".
	Headers Expr
	// TimeoutSeconds bounds each silence of the server. 0 stands for 10, as in Ansible.
	TimeoutSeconds int
	// User and Password are sent when the server asks, or with SendCredentials at once.
	User, Password  Expr
	SendCredentials bool
	// ClientCert and ClientKey are paths.
	ClientCert, ClientKey Expr
	// Insecure accepts any certificate.
	Insecure bool
	// NoProxy and NoNetrc ignore the environment's proxy and ~/.netrc.
	NoProxy, NoNetrc bool
	// KeepEncoding does not undo a Content-Encoding of gzip.
	KeepEncoding bool
}

// Fetch downloads a file. If Path is a directory, the server names the file.
type Fetch struct {
	URL, Path Expr
	// Checksum is ALGORITHM:HEX, or ALGORITHM:URL of a list of digests. A file
	// that matches it is not downloaded again, and a download that does not match
	// it fails. With none, a file is downloaded again if the server has a newer one.
	Checksum Expr
	// Force downloads whatever is at Path.
	Force bool
	Pin   Pin
	Transfer
	Attributes
	Backup bool
	// Written and BackupPath (String) receive the paths of the file and of its
	// backup, and Summary (String) what happened, in Ansible's words. Status (Int)
	// is the HTTP status: 0 with no request, and -1 with no answer.
	Written, BackupPath, Summary, Status *Var
}

// Unpack extracts a tar or zip archive into an existing directory, unless all
// of its members are there already.
type Unpack struct {
	// The archive is at the path Archive or at URL, or Content is its bytes.
	Archive, URL, Content Expr
	// Stocked says that Archive is in the stock, which the call's user cannot read.
	Stocked bool
	Pin     Pin
	Transfer
	Into Expr
	// Creates skips the step if this path exists.
	Creates Expr
	// Options are further arguments for tar or unzip. Include and Exclude select
	// members. All are Lists.
	Options, Include, Exclude Expr
	// KeepNewer leaves alone a file that is newer than its member of a tar archive.
	KeepNewer bool
	// Attributes go to every member.
	Attributes
	// Members (List) receives the members' names.
	Members *Var
}

// Footprint implements Action.
func (f *Fetch) Footprint() Footprint {
	return Footprint{Reads: paths(f.ClientCert, f.ClientKey), Writes: paths(f.Path)}
}

// Footprint implements Action.
func (u *Unpack) Footprint() Footprint {
	return Footprint{Reads: paths(u.Archive, u.Creates), Writes: paths(u.Into)}
}

func (t *Transfer) visit(v *operandVisitor) {
	v.in(&t.Headers, &t.User, &t.Password, &t.ClientCert, &t.ClientKey)
}

func (f *Fetch) operands(v *operandVisitor) {
	v.in(&f.URL, &f.Path, &f.Checksum)
	f.Transfer.visit(v)
	f.Attributes.visit(v)
	v.out(&f.Written, &f.BackupPath, &f.Summary, &f.Status)
}

func (u *Unpack) operands(v *operandVisitor) {
	v.in(&u.Archive, &u.URL, &u.Content, &u.Into, &u.Creates, &u.Options, &u.Include, &u.Exclude)
	u.Transfer.visit(v)
	u.Attributes.visit(v)
	v.out(&u.Members)
}
