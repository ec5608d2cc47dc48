package ir

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Rollout says how a play reaches one running host. No target reads it.
type Rollout struct {
	// Position is the host's place in the play's order, from 0.
	Position int
	// Serial has the sizes of the batches, of which the last repeats.
	Serial []BatchSize
	// MaxFailPercentage is the share of a batch that may fail. It is 0 under any_errors_fatal.
	MaxFailPercentage float64
	// StopsWaiting says that the play sets one of those two, so that more failures also end the hosts that wait at an exchange.
	StopsWaiting bool
	// Throttle and HandlerThrottle are the lowest throttle of the play's tasks
	// and of its handlers, or 0.
	Throttle, HandlerThrottle int
	// Forks is Ansible's setting, or 0 if that is not set.
	Forks      int
	Connection Connection
}

// Connection is the way to a host. An empty field is left to ssh, but the
// program of a group has no Address.
type Connection struct {
	// Local is for the machine that rolec runs on, and leaves the rest empty but for Dir.
	Local bool
	// Dir is where the controller's tasks start: the playbook's folder, as an absolute path.
	Dir                          string
	Address, User, Port, KeyFile string
	// Options are further options of ssh, a word each.
	Options []string
	// Secret lists those of the above values that no report may show.
	Secret []string
}

var address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_:][\pL\pN_.:%+-]*$`) })

// IsAddress reports whether a text can be a Connection's Address. It cannot then pass
// for an option of ssh, or mean anything to the shell that runs a ProxyCommand.
func IsAddress(text string) bool { return address().MatchString(text) }

// BatchSize is a number of hosts, or a percentage of them. One that is not
// positive stands for all.
type BatchSize struct {
	Count   int
	Percent bool
}

// ParseBatchSize reads N or N%.
func ParseBatchSize(text string) (BatchSize, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	count, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return BatchSize{}, errors.New("it is neither a whole number nor a whole percentage")
	}
	return BatchSize{int(count), percent}, nil
}

// Of returns the size of the batch in a play with so many hosts.
func (b BatchSize) Of(hosts int) int {
	size := b.Count
	if b.Percent {
		// Ansible rounds down in floating point, and makes 1 of 0.
		size = int(float64(b.Count) / 100 * float64(hosts))
		if size == 0 {
			size = 1
		}
	}
	if size <= 0 {
		return hosts
	}
	return size
}
