package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// sink is this program under the name ssh. It speaks the host's end of a rollout's session, and
// runs nothing: it checks each script against its digest, and answers that nothing has changed.
func sink() {
	requests := bufio.NewReader(os.Stdin)
	var mark string
	for {
		line, err := requests.ReadString('\n')
		if err != nil {
			return
		}
		switch words := strings.Fields(line); {
		case strings.HasPrefix(line, "serve rolec-"):
			mark = words[1]
			fmt.Println(mark, "ready")
		case mark == "" || len(words) == 0: // The session's own script, or a heartbeat.
		case words[0] != "apply" && words[0] != "converse":
			check(fmt.Errorf("the stand-in for ssh has no answer to %q", line))
		default:
			size, digest := must(strconv.ParseInt(words[1], 10, 64)), words[2]
			fmt.Println(mark, "send")
			sum := sha256.New()
			if must(io.CopyN(sum, requests, size)); fmt.Sprintf("%x", sum.Sum(nil)) != digest {
				check(fmt.Errorf("a script lacks its digest, %s", digest))
			}
			fmt.Printf("ok=1 changed=0 failed=0\n%s exit 0\n", mark)
		}
	}
}
