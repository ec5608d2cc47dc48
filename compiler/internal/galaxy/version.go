package galaxy

import (
	"regexp"
	"strings"

	"github.com/coreos/go-semver/semver"
)

// plainRange gives one spelling to a collection's versions. Any version is the empty range.
func plainRange(versions string) string {
	versions = strings.ReplaceAll(versions, " ", "")
	if versions == "*" {
		return ""
	}
	return strings.TrimPrefix(versions, "==")
}

// inRange reports whether a version meets all of a list such as ">=1.2.0,<2.0.0,!=1.4.0".
func inRange(version, versions string) bool {
	for limit := range strings.SplitSeq(versions, ",") {
		bound := strings.TrimLeft(limit, "<>=!")
		if bound == "" || bound == "*" {
			continue
		}
		for strings.Count(bound, ".") < 2 {
			bound += ".0"
		}
		have, haveErr := semver.NewVersion(version)
		want, wantErr := semver.NewVersion(bound)
		if haveErr != nil || wantErr != nil {
			return false
		}
		order := have.Compare(*want)
		operator := limit[:len(limit)-len(strings.TrimLeft(limit, "<>=!"))]
		if !map[string]bool{"": order == 0, "=": order == 0, "==": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[operator] {
			return false
		}
	}
	return true
}

// allows reports whether a copy that records a version may be this. A collection records no branch or tag.
func (w wanted) allows(version string) bool {
	if w.kind == Role {
		return w.version == "" || w.version == version
	}
	return w.isGitCollection() || inRange(version, w.version)
}

// isSurely reports whether a copy that records a version is this, and not what the other side
// requires. A copy does not record its source, so only its version can tell.
func (w wanted) isSurely(version string, other *requirement) bool {
	switch {
	case !w.allows(version):
		return false
	case other == nil:
		return true
	case w.isGitCollection() || other.isGitCollection():
		return false
	}
	return version == w.version && version != other.version || w.origin == other.origin && !other.allows(version)
}

var releaseOrCommit = regexp.MustCompile(`^(v?\d+\.\d+\.\d+([-+][\w.+-]+)?|[0-9a-f]{7,64})$`)

// canMove reports whether installing it on another day may give something else.
func (w wanted) canMove() bool { return w.digest == "" && !releaseOrCommit.MatchString(w.version) }
