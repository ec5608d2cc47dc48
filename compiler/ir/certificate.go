package ir

// ExpiryDays is how long before its end a certificate on a host is reported.
const ExpiryDays = 30

// CertificatePlace is where a host has certificates that its program does not write itself.
type CertificatePlace struct {
	// Pattern is absolute, and has the shell's wildcards. A folder stands for all files below it.
	Pattern string
	// Renewal tells the operator what to do about one that expires. It may be empty.
	Renewal string
}
