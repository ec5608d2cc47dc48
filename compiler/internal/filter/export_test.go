package filter

// The node has its own copies of these tables, which tests compare with them.
var (
	AddressQueries = addressQueries
	SpecialRanges  = append(prefixes("224.0.0.0/4 ff00::/8"), append(localRanges, globalWithin...)...)
)
