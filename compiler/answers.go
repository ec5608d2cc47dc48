package compiler

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/answers"
)

// openAnswers finds what "rolec prepare" has recorded, and reports whether that can be read.
func (c *compilation) openAnswers() bool {
	c.Answers, c.AllowUnprepared = c.options.Answers, c.options.AllowUnprepared || c.Redact
	if c.Answers == nil {
		store, err := c.readAnswers()
		c.ofOpening.Add(err)
		if c.Answers = store; err == nil {
			c.SideFiles = store.SideFiles()
		}
		return err == nil
	}
	if maker, ok := c.Answers.(answers.Maker); ok {
		c.SideFiles = maker.SideFiles()
	}
	if c.Redact {
		c.Answers = answers.OnlyPublic{Source: c.Answers}
	} else if worker, works := c.Answers.(answers.Worker); works {
		worker.Begin()
	}
	return true
}

// abandonAnswers tells a Source that does work what a round with errors has asked.
func (c *compilation) abandonAnswers() {
	if worker, works := c.Answers.(answers.Worker); works {
		worker.Abandon(c.playbook.Asked())
	}
}

func (c *compilation) readAnswers() (*answers.Store, error) {
	home := c.Secrets.Home
	places := answers.Places{Project: home.Abs()}
	if user, err := os.UserHomeDir(); err == nil && !home.IsConfined() {
		places.Home = filepath.Clean(user)
	}
	var states memo.Values[string, answers.FileState]
	stateOf := func(path string) answers.FileState {
		return states.Get(path, func() answers.FileState { return stateOfFile(home.Join(path)) })
	}
	if !c.Redact {
		return answers.Read(c.Root.Abs(), places, stateOf)
	}
	var public *diag.Source
	if file := home.Join(answers.PublicFile); file.IsFile() {
		var err error
		if public, err = file.Read(); err != nil {
			return nil, err
		}
	}
	return answers.Open(public, nil, places, stateOf)
}

func stateOfFile(file project.Path) answers.FileState {
	if !file.IsConfined() && !file.IsWithheld() {
		return answers.StateOnDisk(file.Abs()) // It may be too large to hold.
	} else if _, exists := file.Type(); !exists {
		return answers.Absent
	} else if file.IsDir() {
		return answers.Folder
	} else if source, err := file.Read(); err == nil {
		return answers.StateOfContent(strings.NewReader(source.Text))
	}
	return answers.Other
}
