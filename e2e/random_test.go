//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

var (
	randomSeed  = flag.Uint64("seed", 1, "the seed of TestRandomImages")
	randomCases = flag.Int("cases", 20, "how many images and plays TestRandomImages makes")
)

// TestRandomImages runs random plays over random files and accounts. Each case has
// its own folder, accounts and unit, so that one boot serves them all.
func TestRandomImages(t *testing.T) {
	var image, plainTasks, plays strings.Builder
	for number := range *randomCases {
		c := randomCase{rand.New(rand.NewPCG(*randomSeed, uint64(number))), fmt.Sprint("case", number)}
		image.WriteString(c.image())
		plainTasks.WriteString(c.plainTasks())
		plays.WriteString(c.play())
	}
	project := t.TempDir()
	testkit.Write(t, filepath.Join(project, "site.yml"), "- hosts: node\n  gather_facts: false\n  tasks:\n"+plainTasks.String()+plays.String())
	states, out := compareEndStates(t), lab.Build(t, project, "-i", "node,")
	each(t, allTargets, func(t *testing.T, target target) {
		h := newNode(t)
		h.WriteFile("/run/image.sh", image.String(), 0o600)
		h.Run("sh -e /run/image.sh")
		target.configure(out, h)
		h.Run("grep ^case /etc/shadow | cut -d: -f1,2 >/srv/passwords")
		expectMention(t, "the tasks' outcomes", h.Run("cat /srv/*.log"), "changed", "ok", "failed", "handler")
		states.record(target.name, []*lab.Host{h})
	})
}

// randomCase makes an image and a play that meet in a few paths and accounts.
type randomCase struct {
	*rand.Rand
	name string
}

// expand is testkit.Expand, with the case's name for each @.
func (c randomCase) expand(templates ...string) string {
	return strings.ReplaceAll(testkit.Expand(c.Rand, templates...), "@", c.name)
}

const (
	anyPath  = "/srv/@/‹a¦a¦b¦b¦a/c¦b/c›"
	anyMode  = "‹0600¦0640¦0644¦0755¦2750›"
	anyOwner = "‹root¦mail¦@›"
	userTask = "user: {name: @‹¦, shell: /bin/bash›‹¦, groups: ‹uucp¦lp›‹¦, append: true››‹¦¦, password: new›‹¦¦, create_home: false›}"
	anyUnit  = `[Service]\nExecStart=/bin/sleep ‹1¦2›d\n[Install]\nWantedBy=multi-user.target\n`
)

// image returns the commands that make the case's part of the image.
func (c randomCase) image() string {
	commands := []string{
		"mkdir -p /srv/@/folder; printf one >/srv/@/file",
		"‹true¦ln -s /srv/@/‹file¦nothing› /etc/@.conf¦install -m " + anyMode + " -o mail /srv/@/file /etc/@.conf›",
		"‹true¦groupadd @¦useradd ‹-m¦-M› -G ‹lp¦news,lp› -p ‹old¦'!'› -s /bin/‹sh¦bash› @›",
		"‹true¦printf '" + anyUnit + "' >/usr/lib/systemd/system/@.service; " +
			"‹true¦systemctl enable @¦systemctl mask @¦ln -s /usr/lib/systemd/system/@.service /etc/systemd/system››",
	}
	for _, name := range []string{"a", "b"} {
		path := "/srv/@/" + name
		commands = append(commands, c.expand(
			"true",
			"install -m "+anyMode+" -o ‹root¦mail› -g ‹root¦mail› /srv/@/file "+path,
			"install -d -m "+anyMode+" -o ‹root¦mail› -g ‹root¦mail› "+path+"‹¦/c›",
			"ln -s ‹file¦folder¦nothing¦/srv/@/file› "+path,
			"ln /srv/@/file "+path))
	}
	return c.expand(strings.Join(commands, "\n")) + "\n"
}

// plainTasks returns tasks that cannot fail, and so need no keyword: what a format might be trusted with.
func (c randomCase) plainTasks() string {
	return c.expand(`    - copy: {dest: /etc/@.conf, content: ‹one¦two›‹¦, mode: '` + anyMode + `'›}
    - ‹group: {name: @}¦` + userTask + `›
`)
}

func (c randomCase) task() string {
	const attributes = "‹¦, mode: '" + anyMode + "'›‹¦¦, owner: " + anyOwner + "›‹¦¦, group: " + anyOwner + "›"
	return c.expand(
		"copy: {dest: "+anyPath+", content: ‹one¦two›"+attributes+"‹¦¦¦, force: false¦, follow: true›}",
		"copy: {dest: "+anyPath+", content: ‹one¦two›"+attributes+"}",
		"file: {path: "+anyPath+", state: ‹directory¦directory¦touch¦absent›"+attributes+"}",
		"file: {path: "+anyPath+", state: link, src: ‹file¦folder¦nothing›‹¦, force: true›}",
		"lineinfile: {path: "+anyPath+", line: ‹one¦two›, create: true}",
		"group: {name: @‹¦, system: true›}",
		userTask,
		`copy: {dest: /etc/systemd/system/@.service, content: "`+anyUnit+`"}`,
		"systemd: {name: @, ‹enabled: true¦enabled: false¦masked: false¦enabled: true, state: started›}")
}

// play logs how each task ends, and whether it has notified a handler.
func (c randomCase) play() string {
	play := c.expand(`- hosts: node
  gather_facts: false
  handlers: [{name: Log, lineinfile: {path: /srv/@.log, line: handler, create: true}}]
  tasks:
`)
	for number := range 6 {
		play += fmt.Sprintf(`    - {%s, register: result, ignore_errors: true, notify: Log}
    - lineinfile:
        path: /srv/%s.log
        line: "%d {{ 'failed' if result is failed else 'changed' if result is changed else 'ok' }}"
        create: true
`, c.task(), c.name, number)
	}
	return play
}
