package controller

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

type noFiles struct{}

func (noFiles) Exists(string) bool { return false }

func (noFiles) Resolve(dir, name string) (string, bool) {
	if path.IsAbs(name) {
		return name, true
	} else if rest, ok := strings.CutPrefix(name, "~"); ok {
		return "/home" + rest, true
	} else if dir == "" {
		dir = "/play"
	}
	return path.Join(dir, name), true
}

func effectsOfLine(line string) Effects {
	return EffectsOf([]ir.Step{&ir.Run{Argv: ir.Texts("/bin/sh", "-c", line)}}, nil, noFiles{})
}

func TestWhatACommandWrites(t *testing.T) {
	for line, want := range map[string]string{
		`echo a >key 2>/dev/null`:                               "/play/key",
		`openssl req -key in.key | openssl x509 -out "a b.crt"`: "/play/a b.crt",
		`cd pki && tool --output=ca.pem ca.json`:                "/play/pki/ca.pem",
		`ssh-keygen -q -f "$HOME/id" -N ''`:                     "/home/id",
		`ssh-keygen -y -f id`:                                   "",
		`sudo A=b cp one two`:                                   "/play/two",
		`date | tee -a /var/log/x`:                              "/var/log/x",
		`kubectl get nodes -o name`:                             "",
		`echo a >"$OTHER/key" >$(mktemp)`:                       "",
		`curl -o - https://example.org/a.tar`:                   "",
		`echo 'unclosed >key`:                                   "",
	} {
		if got := strings.Join(effectsOfLine(line).Writes, ", "); got != want {
			t.Errorf("%s writes %q, want %q", line, got, want)
		}
	}
	if names := effectsOfLine(`./gen.sh --config=etc/a.yml word <in.txt`).Names; !slices.Equal(names, []string{"/play/etc/a.yml", "/play/gen.sh", "/play/in.txt"}) {
		t.Errorf("it names %q", names)
	}
}

func TestWhichCommandsAct(t *testing.T) {
	for line, want := range map[string]bool{
		`kubectl --kubeconfig a.conf drain node1`:        true,
		`echo $(helm upgrade x y)`:                       true,
		`aws ec2 terminate-instances`:                    true,
		`sleep 5`:                                        true,
		`curl -XPOST https://lb/x`:                       true,
		`curl -X DELETE https://lb/x`:                    true,
		`curl --data=a https://lb/x`:                     true,
		`curl -fsS -X GET https://example.org`:           false,
		`kubectl apply --dry-run=client -f a.yml -oyaml`: false,
		`kubectl config view`:                            false,
		`sudo -u deploy ssh one uptime`:                  true,
		`timeout 5 kubectl drain one`:                    true,
		`echo a | xargs -n1 kubectl delete pod`:          true,
		`bash -euo pipefail -c "kubectl drain one"`:      true,
		`curl -sdkey=1 https://lb/x`:                     true,
		`curl -sXPUT https://lb/x`:                       true,
		`git push origin`:                                true,
		`rsync -a site/ one:/srv`:                        true,
		`rsync -a one:/srv site/`:                        false,
		`wget -T 10 https://example.org`:                 false,
		`sudo echo ssh`:                                  false,
		`git describe`:                                   false,
	} {
		if got := effectsOfLine(line).Acts; got != want {
			t.Errorf("%s: acts is %v", line, got)
		}
	}
}
