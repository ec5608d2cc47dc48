package controller

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file reads what a command line shows of its purpose. It errs towards seeing no file
// written, since a command that seems to make nothing is never run before its time.

// commandLine is what was found in one.
type commandLine struct {
	paths []pathWord
	acts  bool
	// dir is where the last cd has led.
	dir string
}

// pathWord is a word that may be a path, as seen from dir.
type pathWord struct {
	text, dir string
	role      role
}

type role uint8

const (
	named role = iota
	written
	touched
	removed
	// bare is for a word that names a file only if there is one.
	bare
)

var (
	shells = strings.Fields("sh bash dash zsh ksh")
	// wrappers run the rest of their words.
	wrappers = strings.Fields("sudo doas env command exec nice nohup time timeout xargs flock sshpass")
	// outputFlags come before a path that is written.
	outputFlags = strings.Fields("-o -out --out --output --output-file --out-file --outfile -keyout --output-document")
	// actingPrograms wait, or reach another machine.
	actingPrograms = strings.Fields("sleep ssh scp ping nc ncat telnet systemctl service reboot shutdown kill pkill mail sendmail ansible ansible-playbook")
	// managers change some other system, if they are given one of actingVerbs.
	managers    = strings.Fields("kubectl oc helm kubeadm etcdctl consul nomad docker podman virsh terraform tofu aws az gcloud")
	actingVerbs = strings.Fields(`drain cordon uncordon taint label annotate apply patch replace delete destroy scale rollout rollback wait
		install upgrade uninstall start stop restart reboot terminate register deregister push`)
	// clients act or not by their arguments.
	clients = strings.Fields("curl wget git rsync")

	sendingFlag = regexp.MustCompile(`^--(data|json|form|upload-file|post-data|post-file)`)
	// Short flags may be joined, to each other and to a value.
	sendingCurlFlag = regexp.MustCompile(`^-[fgiIkLsSv]*[dFT]`)
	sendingMethod   = regexp.MustCompile(`^(-[fgiIkLsSv]*X|--request=|--method=)?(POST|PUT|PATCH|DELETE)$`)
	scriptFlag      = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	remotePath      = regexp.MustCompile(`^[^/]+:`)
)

func isActingVerb(word string) bool { return slices.Contains(actingVerbs, word) }

func isKnownProgram(word string) bool {
	return slices.Contains(slices.Concat(shells, actingPrograms, managers, clients), path.Base(word))
}

// PathsIn lists the words of a line of shell that may be paths which it reads, as seen from where it starts.
func PathsIn(script string) (paths []string) {
	var line commandLine
	line.script(script)
	for _, word := range line.paths {
		isWritten := func(other pathWord) bool { return other.text == word.text && other.role != named && other.role != bare }
		if !slices.ContainsFunc(line.paths, isWritten) {
			paths = append(paths, joined(word.dir, word.text))
		}
	}
	return paths
}

func readCommand(argv []string) commandLine {
	var line commandLine
	line.command(argv)
	return line
}

func (c *commandLine) note(role role, words ...string) {
	for _, word := range words {
		if word != "-" && !strings.Contains(word, "://") {
			c.paths = append(c.paths, pathWord{word, c.dir, role})
		}
	}
}

func (c *commandLine) command(argv []string) {
	for len(argv) > 0 && (slices.Contains(wrappers, path.Base(argv[0])) || strings.Contains(argv[0], "=")) {
		// A wrapper's own arguments come before the program.
		argv = argv[1:]
		if known := slices.IndexFunc(argv, isKnownProgram); known > 0 && !strings.Contains(argv[0], "=") && strings.ContainsAny(argv[0][:min(1, len(argv[0]))], "-/0123456789") {
			argv = argv[known:]
		}
	}
	if len(argv) == 0 {
		return
	}
	program, args := path.Base(argv[0]), argv[1:]
	if flag := slices.IndexFunc(args, scriptFlag.MatchString); slices.Contains(shells, program) && flag >= 0 && flag+1 < len(args) && strings.HasPrefix(args[0], "-") {
		c.script(args[flag+1])
		return
	} else if program == "cd" && len(args) == 1 {
		c.dir = joined(c.dir, args[0])
		return
	} else if strings.Contains(argv[0], "/") {
		c.note(named, argv[0])
	}
	c.acts = c.acts || acts(program, args)
	c.arguments(program, args)
}

func joined(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(dir, name)
}

func acts(program string, args []string) bool {
	switch {
	case slices.Contains(managers, program):
		isDryRun := func(arg string) bool { return strings.HasPrefix(arg, "--dry-run") }
		startsWithVerb := func(arg string) bool { return isActingVerb(strings.Split(arg, "-")[0]) }
		return slices.ContainsFunc(args, startsWithVerb) && !slices.ContainsFunc(args, isDryRun)
	case program == "curl" || program == "wget":
		return slices.ContainsFunc(args, func(arg string) bool {
			return sendingFlag.MatchString(arg) || sendingMethod.MatchString(arg) || program == "curl" && sendingCurlFlag.MatchString(arg)
		})
	case program == "git":
		return slices.Contains(args, "push")
	case program == "rsync":
		return len(args) > 0 && remotePath.MatchString(args[len(args)-1])
	}
	return slices.Contains(actingPrograms, program)
}

func (c *commandLine) arguments(program string, args []string) {
	var operands []string
	for i := 0; i < len(args); i++ {
		flag, attached, hasValue := strings.Cut(args[i], "=")
		// For the managers, -o names a format.
		isOutput := slices.Contains(outputFlags, flag) && !slices.Contains(managers, program) ||
			program == "ssh-keygen" && flag == "-f" && !slices.Contains(args, "-y") || program == "wget" && flag == "-O"
		switch {
		case isOutput && hasValue:
			c.note(written, attached)
		case isOutput && i+1 < len(args):
			i++
			c.note(written, args[i])
		case hasValue && looksLikePath(attached):
			c.note(named, attached)
		case hasValue && strings.HasPrefix(flag, "-") && couldBePath(attached):
			c.note(bare, attached)
		case !strings.HasPrefix(flag, "-"):
			operands = append(operands, args[i])
		}
	}
	switch {
	case program == "tee" || program == "touch":
		c.note(written, operands...)
	case program == "mkdir":
		c.note(touched, operands...)
	case slices.Contains([]string{"cp", "mv", "ln", "install"}, program) && len(operands) > 1:
		c.note(written, operands[len(operands)-1])
	}
	for _, word := range operands {
		switch {
		case program == "rm" && couldBePath(word):
			c.note(removed, word)
		case looksLikePath(word):
			c.note(named, word)
		case couldBePath(word):
			c.note(bare, word)
		}
	}
}

func looksLikePath(word string) bool { return strings.ContainsAny(word, "/.") && couldBePath(word) }

func couldBePath(word string) bool {
	const longest = 1024
	return word != "" && len(word) < longest && !strings.ContainsAny(word, "\n\x00") && !strings.Contains(word, "://")
}

func (c *commandLine) script(text string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil { // The shell will say what is wrong with it.
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			argv := make([]string, len(node.Args))
			for i, word := range node.Args {
				argv[i] = literal(word)
			}
			c.command(argv)
		case *syntax.Redirect:
			if slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, node.Op) {
				c.note(written, literal(node.Word))
			} else if node.Op == syntax.RdrIn {
				c.note(named, literal(node.Word))
			}
		}
		return true
	})
}

// literal returns a word without its quotes. Of variables, it knows only HOME, and keeps the one for an unknown part.
func literal(word *syntax.Word) string {
	isPlain := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			isPlain = false
		case *syntax.ParamExp:
			isPlain = isPlain && node.Param != nil && (node.Param.Value == "HOME" || node.Param.Value == unknownName)
		}
		return isPlain
	})
	if !isPlain {
		return unknown
	}
	text, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("HOME=~", unknownName+"="+unknown)}, word)
	if err != nil {
		return unknown
	}
	return text
}
