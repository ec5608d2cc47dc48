package ignition

import (
	"path"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/targets/internal/node"
)

// Ignition does all its work before the machine has booted, and the tasks come
// after. These checks find snippets that count on another order.

// checkMounts makes sure that the boot finds its script where Ignition has put it.
// A filesystem's path mounts it only for Ignition, and a mount unit only for the boot.
func checkMounts(fragments []fragment) (problems diag.List) {
	forIgnition, forBoot := map[string]diag.Pos{}, map[string]diag.Pos{}
	note := func(mounts map[string]diag.Pos, point string, pos diag.Pos) {
		if point = path.Clean(point); point != "/" && filetree.Overlap(point, node.StateDir) {
			mounts[point] = pos
		}
	}
	for _, f := range fragments {
		for _, filesystem := range f.config.Storage.Filesystems {
			if filesystem.Path != nil {
				note(forIgnition, *filesystem.Path, f.pos)
			}
		}
		for _, unit := range f.config.Systemd.Units {
			if unit.Contents != nil && strings.HasSuffix(unit.Name, ".mount") {
				for _, point := range unitfile.Parse(unit.Name, *unit.Contents).Values("Mount", "Where") {
					note(forBoot, point, f.pos)
				}
			}
		}
	}
	const hint = "give the filesystem both path and with_mount_unit: true"
	for point, pos := range forIgnition {
		if _, both := forBoot[point]; !both {
			problems.Add(diag.Errorf(pos, "%s is not mounted at boot, so what Ignition puts in %s is lost, and no role would run", point, node.StateDir).WithHint(hint))
		}
	}
	for point, pos := range forBoot {
		if _, both := forIgnition[point]; !both {
			problems.Add(diag.Errorf(pos, "the mount at %s would hide what Ignition puts in %s, and no role would run", point, node.StateDir).WithHint(hint))
		}
	}
	return problems
}

// checkOrder finds the accounts and units that snippets use, and only tasks make.
func checkOrder(p *ir.Program, fragments []fragment) (problems diag.List) {
	accounts, unitFiles := neededAccounts(fragments), neededUnitFiles(fragments)
	if len(accounts)+len(unitFiles) == 0 {
		return nil
	}
	var task diag.Pos
	makesAccount := func(account ir.Expr) {
		name, _ := ir.Known(account)
		if pos, needed := accounts[name]; needed {
			problems.Add(diag.Warnf("butane-account", pos, "Ignition needs the account %s before any task runs", name).WithNote(task, "this task makes it").
				WithHint("unless the image has it, make it under passwd in a snippet, or Ignition stops the boot"))
			delete(accounts, name)
		}
	}
	p.Walk(func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			task = step.Origin.Pos
		case *ir.User:
			makesAccount(step.Name)
		case *ir.Group:
			makesAccount(step.Name)
		case *ir.File:
			name, _ := ir.Known(step.Path)
			if pos, needed := unitFiles[name]; needed {
				problems.Add(diag.Errorf(pos, "this snippet cannot enable %s, which is not there yet", path.Base(name)).
					WithNote(task, "this task writes it").WithHint("enable it in a task"))
			}
		}
		return true
	})
	return problems
}

// neededAccounts returns the users and groups that snippets name, and do not make.
func neededAccounts(fragments []fragment) map[string]diag.Pos {
	needed := map[string]diag.Pos{}
	for _, f := range fragments {
		names := ownersIn(f.config.Storage)
		for _, user := range f.config.Passwd.Users {
			names = append(names, user.PrimaryGroup)
			for _, group := range user.Groups {
				names = append(names, new(string(group)))
			}
		}
		for _, name := range names {
			if name != nil && *name != "" && *name != "root" {
				needed[*name] = f.pos
			}
		}
	}
	for _, f := range fragments {
		for _, user := range f.config.Passwd.Users {
			delete(needed, user.Name)
		}
		for _, group := range f.config.Passwd.Groups {
			delete(needed, group.Name)
		}
	}
	return needed
}

func ownersIn(storage types.Storage) (names []*string) {
	for _, file := range storage.Files {
		names = append(names, file.User.Name, file.Group.Name)
	}
	for _, folder := range storage.Directories {
		names = append(names, folder.User.Name, folder.Group.Name)
	}
	for _, link := range storage.Links {
		names = append(names, link.User.Name, link.Group.Name)
	}
	return names
}

// neededUnitFiles returns the paths of the units that snippets enable with no contents.
func neededUnitFiles(fragments []fragment) map[string]diag.Pos {
	needed := map[string]diag.Pos{}
	for _, f := range fragments {
		for _, unit := range f.config.Systemd.Units {
			if unit.Enabled != nil && *unit.Enabled && unit.Contents == nil {
				needed[unitfile.Place{Folder: unitfile.AdminFolder, Unit: unit.Name}.Path()] = f.pos
			}
		}
	}
	return needed
}
