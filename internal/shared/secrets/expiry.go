package secrets

import (
	"time"

	"github.com/rolec/rolec/compiler/diag"
)

// warningPeriod is how long before its end a certificate is warned of, unless it is short-lived.
const warningPeriod = 30 * day

// isDue reports whether a certificate that was asked for is near enough to its end.
func (r *run) isDue(found pair) bool {
	return r.Before.IsZero() || len(found.chain) == 0 || found.expiry().Before(r.Before)
}

// checkDates reports whether a certificate is valid now, and warns if it soon will not be.
func (r *run) checkDates(what string, found pair, pos diag.Pos, remedy string) bool {
	start, end := found.chain[0].NotBefore, found.expiry()
	switch {
	case r.now.After(end):
		r.lapsed.Add(diag.Errorf(pos, "%s expired on %s", what, date(end)).WithHint("%s", remedy))
		return false
	case r.now.Before(start):
		r.lapsed.Add(diag.Errorf(pos, "%s is not valid until %s", what, start.UTC().Format(time.RFC3339)).
			WithHint("check this machine's clock, and that of the one that made it"))
		return false
	case r.endsSoon(found):
		r.warnings = append(r.warnings, diag.Warnf(warnExpiry, pos, "%s expires on %s", what, date(end)).WithHint("%s", remedy))
	}
	return true
}

func (s *Store) endsSoon(found pair) bool {
	end := found.expiry()
	return end.Sub(s.now) < min(warningPeriod, end.Sub(found.chain[0].NotBefore)/3)
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }
