package ignition

import (
	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/node"
)

func fromPayload(payload *boot.Payload, encode encoder) types.Config {
	var config types.Config
	if payload == nil {
		return config
	}
	storage := &config.Storage
	storage.Directories = []types.Directory{{
		Node:               types.Node{Path: node.StateDir},
		DirectoryEmbedded1: types.DirectoryEmbedded1{Mode: new(node.StateDirMode)},
	}}
	for _, file := range payload.Files {
		entry := types.FileEmbedded1{Contents: encode(file.Content)}
		if file.Private {
			entry.Mode = new(node.StateFileMode)
		}
		storage.Files = append(storage.Files, types.File{Node: replacing(file.Path), FileEmbedded1: entry})
	}
	// An image that was made from a booted machine has the stamp. Ignition cannot
	// delete a file, but a link to what cannot exist counts as absent.
	// When it relabels, Ignition follows the link, and forgives only ENOENT.
	storage.Links = []types.Link{{Node: replacing(node.BootStamp), LinkEmbedded1: types.LinkEmbedded1{Target: new("/proc/not-yet")}}}
	config.Systemd.Units = []types.Unit{{Name: node.BootUnit, Enabled: new(true), Contents: &payload.Unit}}
	return config
}

func replacing(path string) types.Node { return types.Node{Path: path, Overwrite: new(true)} }
