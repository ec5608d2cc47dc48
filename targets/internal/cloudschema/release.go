package cloudschema

// release is a release of cloud-init: 2204 is 22.4.
type release int

// The releases that the description tells apart. What came or went between two
// of them is put down to the nearest that a platform stays with.
const (
	v22 release = 2204
	v25 release = 2501
	v26 release = 2602
)

// span is the releases that a machine may have. A value is sound if any of them takes it.
type span struct{ oldest, newest release }

// spanOf knows that Debian and Amazon Linux keep one release, while the other systems' images move on.
func spanOf(platform string) span {
	switch platform {
	case "debian-12", "amazon-2023":
		return span{v22, v22}
	case "debian-13":
		return span{v25, v25}
	}
	return span{v22, v26}
}

func (r span) has(s shape) bool { return s.first <= r.newest && (s.last == 0 || s.last >= r.oldest) }
