package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var hardwareFacts = finders{
	"processor":                  func(n *node) value.Value { return listOf(text)(n.document("processor", ir.NodeProcessorNames, nil)) },
	"processor_vcpus":            numberIn("processors", ir.NodeProcessors, "vcpus"),
	"processor_count":            numberIn("processors", ir.NodeProcessors, "count"),
	"processor_cores":            numberIn("processors", ir.NodeProcessors, "cores"),
	"processor_threads_per_core": numberIn("processors", ir.NodeProcessors, "threads_per_core"),
	"processor_nproc":            numberIn("processors", ir.NodeProcessors, "nproc"),
	"flags":                      processorFlags,
	"memtotal_mb":                numberIn("memory", ir.NodeMemory, "MemTotal"),
	"memfree_mb":                 numberIn("memory", ir.NodeMemory, "MemFree"),
	"swaptotal_mb":               numberIn("memory", ir.NodeMemory, "SwapTotal"),
	"swapfree_mb":                numberIn("memory", ir.NodeMemory, "SwapFree"),
	"memory_mb":                  memory,
	"mounts":                     func(n *node) value.Value { return listOf(mount.shape)(n.document("mounts", ir.NodeMounts, nil)) },
	"uptime_seconds":             func(n *node) value.Value { return n.file("/proc/uptime").number("first") },
}

// firmwareFacts are the files of /sys/class/dmi/id.
func firmwareFacts() finders {
	files := map[string]string{"system_vendor": "sys_vendor"}
	for name := range strings.FieldsSeq(`bios_date bios_vendor bios_version board_asset_tag board_name board_serial board_vendor
		board_version chassis_asset_tag chassis_serial chassis_vendor chassis_version product_name product_serial product_uuid product_version`) {
		files[name] = name
	}
	group := finders{}
	for name, file := range files {
		group[name] = func(n *node) value.Value {
			t := n.file("/sys/class/dmi/id/" + file)
			return t.ifHas("line", t.text("line"), value.String("NA"))
		}
	}
	return group
}

func processorFlags(n *node) value.Value {
	return n.document("flags", ir.NodeProcessorFlags, nil).find(ir.Text("flags"), listOf(text), value.Missing("this node's processor lists no flags"))
}

func memory(n *node) value.Value {
	t := n.table("memory", ir.NodeMemory)
	used := func(total, free ir.Expr) value.Value { return t.value(ir.OpSubtract.Of(total, free)) }
	total, free, swap := t.integer("MemTotal"), t.integer("MemFree"), t.integer("SwapTotal")
	available, swapFree := ir.OpAdd.Of(free, ir.OpAdd.Of(t.integer("Cached"), t.integer("Buffers"))), t.integer("SwapFree")
	return value.NewDict().
		With("real", value.NewDict().With("total", t.value(total)).With("used", used(total, free)).With("free", t.value(free))).
		With("nocache", value.NewDict().With("free", t.value(available)).With("used", used(total, available))).
		With("swap", value.NewDict().With("total", t.value(swap)).With("free", t.value(swapFree)).With("used", used(swap, swapFree)).With("cached", t.number("SwapCached")))
}

var mount = record{
	what:      "an item of ansible_mounts",
	always:    fields{"mount device fstype options uuid": text, "dump passno": integer},
	sometimes: fields{"size_total size_available block_size block_total block_available block_used inode_total inode_available inode_used": integer},
}
