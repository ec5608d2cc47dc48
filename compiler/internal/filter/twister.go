package filter

import (
	"crypto/sha512"
	"math/big"
	"math/bits"

	"github.com/rolec/rolec/compiler/internal/value"
)

const (
	twisterSize  = 624
	twisterShift = 397
)

// twister is the Mersenne Twister MT19937, seeded and read as Python's
// random.Random does, so that a host keeps the minute of its cron jobs.
type twister struct {
	state [twisterSize]uint32
	next  int
}

func newTwister(seed value.Value) (*twister, error) {
	number := new(big.Int)
	if text, ok := seed.(value.String); ok {
		digest := sha512.Sum512([]byte(text))
		number.SetBytes(append([]byte(text), digest[:]...))
	} else if n, ok := value.KnownInt(seed); ok {
		number.Abs(big.NewInt(n))
	} else {
		return nil, value.Refuse("a seed of type %s is not supported", seed.TypeName()).WithHint("use a string or an integer")
	}
	bytes := number.Bytes()
	key := make([]uint32, max(1, (len(bytes)+3)/4))
	for i := range bytes {
		key[i/4] |= uint32(bytes[len(bytes)-1-i]) << (8 * (i % 4))
	}
	t := new(twister)
	t.seed(key)
	return t, nil
}

func (t *twister) seed(key []uint32) {
	s, i := &t.state, 1
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	advance := func() {
		i++
		if i == twisterSize {
			s[0], i = s[twisterSize-1], 1
		}
	}
	s[0] = 19650218
	for i := 1; i < twisterSize; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	for k := range max(twisterSize, len(key)) {
		s[i] = (s[i] ^ spread(i)*1664525) + key[k%len(key)] + uint32(k%len(key))
		advance()
	}
	for range twisterSize - 1 {
		s[i] = (s[i] ^ spread(i)*1566083941) - uint32(i)
		advance()
	}
	s[0] = 1 << 31
}

func (t *twister) word() uint32 {
	s, i := &t.state, t.next
	t.next = (i + 1) % twisterSize
	y := s[i]&(1<<31) | s[t.next]&(1<<31-1)
	s[i] = s[(i+twisterShift)%twisterSize] ^ y>>1 ^ (y&1)*0x9908b0df
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// below returns a number from 0 to limit-1, for a positive limit.
func (t *twister) below(limit uint64) uint64 {
	for width := bits.Len64(limit); ; {
		drawn := uint64(t.word() >> max(0, 32-width))
		if width > 32 {
			drawn |= uint64(t.word()>>(64-width)) << 32
		}
		if drawn < limit {
			return drawn
		}
	}
}
