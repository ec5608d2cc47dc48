package ir

// PackageManager is the program that installs packages.
type PackageManager uint8

// The package managers.
const (
	AnyManager PackageManager = iota // whichever of the others the node has
	Apt
	Dnf
)

// PackageState is what a Package step does.
type PackageState uint8

// The values of Package.State.
const (
	PackagesPresent PackageState = iota
	PackagesLatest
	PackagesAbsent
	// PackagesUpgraded upgrades all that is installed. Under apt it removes nothing
	// for that, where PackagesFullyUpgraded may.
	PackagesUpgraded
	PackagesFullyUpgraded
	// PackagesNeeded removes the dependencies that nothing needs any more.
	PackagesNeeded
	// The rest are only for apt.
	PackagesBuildable // what it takes to build them is present
	PackagesRepaired  // present, with broken dependencies mended
	PackagesTidied    // obsolete downloads are deleted
)

// Package installs, upgrades or removes packages.
type Package struct {
	Manager PackageManager
	State   PackageState
	// Names is a List in the manager's notation, with versions and wildcards.
	Names Expr
	// Archive is the path or URL of a .deb file, in place of Names.
	Archive Expr
	Pin     Pin
	// Options is a List of further arguments for apt-get or dnf.
	Options Expr
	// OnlyInstalled skips the names that are not installed.
	OnlyInstalled bool
	// Downgrade lets a version in Names or Archive replace a newer one.
	Downgrade bool
	// Purge removes configuration files too.
	Purge bool
	// ServicePolicy, if set, is the status that policy-rc.d gives meanwhile.
	ServicePolicy Expr
	// Stdout and Stderr are Strings, and Status is an Int.
	Stdout, Stderr, Status *Var
}

// PackageIndex refreshes the list of the packages that are on offer.
type PackageIndex struct {
	Manager PackageManager
	// FreshSeconds is the age below which apt's list is left as it is.
	FreshSeconds int
	// Attempts and LongestPauseSeconds say how hard apt tries.
	Attempts, LongestPauseSeconds int
	// Counts makes a refresh of apt's list a change.
	Counts bool
	// Refreshed is a Bool.
	Refreshed *Var
}

// Footprint implements Action. A package runs programs.
func (*Package) Footprint() Footprint { return Footprint{Unbounded: true} }

// Footprint implements Action. A refresh runs hooks.
func (*PackageIndex) Footprint() Footprint { return Footprint{Unbounded: true} }

func (p *Package) operands(v *operandVisitor) {
	v.in(&p.Names, &p.Archive, &p.Options, &p.ServicePolicy)
	v.out(&p.Stdout, &p.Stderr, &p.Status)
}

func (p *PackageIndex) operands(v *operandVisitor) { v.out(&p.Refreshed) }
