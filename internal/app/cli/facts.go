package cli

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/targets/shell"
)

func (a *app) factsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "facts",
		Short: "Save the platforms, names and addresses of running hosts, for compiling",
		Long: "Ask the inventory's hosts over ssh for their platform, architecture, names and addresses, and save those beside the inventory, " +
			"in a file to commit. Compiling then needs no --platform, and hosts can read each other's facts. It changes nothing on the hosts.",
		Example: "  rolec facts\n  rolec facts -i production.ini -l web3",
		Args:    cobra.NoArgs,
	}
	project := addInventoryFlags(command)
	forks := command.Flags().IntP("forks", "f", 20, "connect to at most `N` hosts at once")
	command.RunE = func(*cobra.Command, []string) error {
		if *forks < 1 {
			return errors.New("--forks must be at least 1")
		}
		census, problems := compiler.NewCensus(project.options(a.dir, nil))
		if err := a.report(problems, false); err != nil {
			return err
		}
		replies, err := a.inquire(census, *forks)
		if err != nil {
			return a.fail(err)
		}
		return a.saveFacts(census, replies)
	}
	return command
}

func (a *app) inquire(census *compiler.Census, forks int) ([]rollout.Reply, error) {
	script, err := shell.Inquiry(census.Inquiry)
	if err != nil {
		return nil, err
	}
	ctx, stop := untilInterrupted()
	defer stop()
	progress := rollout.NewProgress(a.stdout, isTerminal(a.stdout), lists.Map(census.Hosts, func(host compiler.CensusHost) string { return host.Name }))
	defer progress.Close()
	hosts := lists.Map(census.Hosts, func(host compiler.CensusHost) rollout.Respondent {
		return rollout.Respondent{Name: host.Name, Connection: host.Connection}
	})
	return rollout.Inquire(ctx, a.dir, script, hosts, forks, progress), nil
}

func (a *app) saveFacts(census *compiler.Census, replies []rollout.Reply) error {
	rows := [][]string{{"HOST", "STATUS", "PLATFORM", "ARCH", "ADDRESS", "NOTE"}}
	var failed int
	for i, host := range census.Hosts {
		found, err := record(census, host, replies[i])
		status, note := "unchanged", ""
		switch {
		case err != nil:
			rows, failed = append(rows, []string{host.Name, "failed", "", "", "", err.Error()}), failed+1
			continue
		case found.New:
			status = "new"
		case len(found.Changes) > 0:
			status = "changed"
		}
		if found.Platform == "" {
			note = "its system is none of rolec's platforms"
		}
		for _, change := range found.Changes {
			a.say("%s: %s", wording.Printable(host.Name), change)
		}
		rows = append(rows, []string{host.Name, status, cmp.Or(found.Platform, platform.Default), found.Arch, found.Address, note})
	}
	files, problems := census.Files()
	var written []string
	for _, file := range files {
		err := replace.File(file.Path, 0o644, func(to io.Writer) error {
			_, err := io.WriteString(to, file.Text)
			return err
		})
		if err != nil {
			problems.Add(diag.Errorf(diag.Pos{}, "cannot write %s: %s", file.Name, err).WithHint("keep the inventory in a folder that you can write to"))
		} else {
			written = append(written, file.Name)
		}
	}
	if err := a.table(rows); err != nil {
		return err
	}
	for _, name := range written {
		a.say("wrote %s: commit it", name)
	}
	if failed > 0 {
		problems.Add(diag.Errorf(diag.Pos{}, "%s gave no facts; any that were saved before are kept", count(failed, "host")).
			WithHint("mend what the table says and run it again, or leave hosts out with -l"))
	}
	return a.report(problems, false)
}

func record(census *compiler.Census, host compiler.CensusHost, reply rollout.Reply) (compiler.HostFacts, error) {
	if reply.Failure != nil {
		return compiler.HostFacts{}, reply.Failure
	}
	return census.Record(host, reply.Lines)
}
