package regex

import (
	"errors"
	"testing"
	"time"
)

func TestFindAllGivesUpAtItsDeadline(t *testing.T) {
	re, err := Compile("a", 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := re.findAllBy(time.Time{}, "aaa", 0); !errors.Is(err, ErrTooCostly) {
		t.Errorf("got %v", err)
	}
}
