package compiler_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/ignition"
	"github.com/rolec/rolec/targets/shell"
)

// This compiles a project, and makes each host's script, Ignition config and user-data.
func Example() {
	programs, problems := compiler.Compile(compiler.Options{Dir: "testdata/web", Inventories: []string{"hosts.ini"}})
	for _, problem := range problems {
		fmt.Print(problem.Render())
	}
	if problems.HasErrors() {
		return
	}
	for _, program := range programs {
		if program.Redacted {
			log.Fatal("a secret is not at hand: make it with rolec secrets")
		}
		config, problems := ignition.Config(program)
		userData, more := cloudinit.UserData(program)
		script, err := shell.Apply(program)
		problems = append(problems, more...)
		problems.Add(err)
		for _, problem := range problems {
			// Unlike the compiler's, a target's diagnostics may quote a secret.
			fmt.Print(program.Conceal(problem).Render())
		}
		if problems.HasErrors() {
			return
		}

		var ign struct{ Ignition struct{ Version string } }
		if err := json.Unmarshal(config, &ign); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s, Ignition %s, %s\n", program.Host.Name, firstLine(script), ign.Ignition.Version, firstLine(userData))
	}
	// Output:
	// web1: #!/bin/sh, Ignition 3.3.0, #cloud-config
	// web2: #!/bin/sh, Ignition 3.3.0, #cloud-config
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

// This reads a program: its tasks, and the files that they write.
func ExampleCompile() {
	programs, problems := compiler.Compile(compiler.Options{Dir: "testdata/web", Inventories: []string{"hosts.ini"}, Limit: "web2"})
	if problems.HasErrors() {
		log.Fatal(problems)
	}
	programs[0].Walk(func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			fmt.Printf("%s: %s\n", step.Origin.Pos, step.Origin.Title())
		case *ir.File:
			path, _ := ir.Known(step.Path)
			if content, known := ir.Known(step.Content); known {
				fmt.Printf("  %s holds %q\n", path, content)
			}
		}
		return true
	})
	// Output:
	// site.yml:3:7: Write the greeting
	//   /etc/motd holds "Welcome to web2\n"
	// site.yml:8:7: Start the web server
}

// Problems are values, and come with a remedy.
func ExampleCompile_problems() {
	_, problems := compiler.Compile(compiler.Options{Dir: "testdata/web", Playbook: "stie.yml", Inventories: []string{"hosts.ini"}})
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			fmt.Printf("%s (%s)\n", problem.Message, problem.Hint)
		}
	}
	// Output: the playbook stie.yml does not exist (did you mean "site.yml"?)
}
