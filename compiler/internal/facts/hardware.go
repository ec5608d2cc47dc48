package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var hardwareFacts = finders{
	"processor":                  func(n *node) value.Value { return n.table("processors", ir.NodeProcessors).texts("words") },
	"processor_vcpus":            numberIn("processors", ir.NodeProcessors, "vcpus"),
	"processor_count":            numberIn("processors", ir.NodeProcessors, "count"),
	"processor_cores":            numberIn("processors", ir.NodeProcessors, "cores"),
	"processor_threads_per_core": numberIn("processors", ir.NodeProcessors, "threads_per_core"),
	"processor_nproc":            numberIn("processors", ir.NodeProcessors, "nproc"),
	"memtotal_mb":                numberIn("memory", ir.NodeMemory, "MemTotal"),
	"memfree_mb":                 numberIn("memory", ir.NodeMemory, "MemFree"),
	"swaptotal_mb":               numberIn("memory", ir.NodeMemory, "SwapTotal"),
	"swapfree_mb":                numberIn("memory", ir.NodeMemory, "SwapFree"),
	"memory_mb":                  memory,
	"mounts":                     mounts,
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

func memory(n *node) value.Value {
	t := n.table("memory", ir.NodeMemory)
	usage := func(total, free ir.Expr) *value.Dict {
		return value.NewDict().With("free", t.value(free)).With("used", t.value(ir.OpSubtract.Of(total, free)))
	}
	total, free, swap := t.integer("MemTotal"), t.integer("MemFree"), t.integer("SwapTotal")
	reclaimable := ir.OpAdd.Of(t.integer("Cached"), t.integer("Buffers"))
	return value.NewDict().
		With("real", value.NewDict().With("total", t.value(total)).Update(usage(total, free))).
		With("nocache", usage(total, ir.OpAdd.Of(free, reclaimable))).
		With("swap", value.NewDict().With("total", t.value(swap)).Update(usage(swap, t.integer("SwapFree"))).With("cached", t.number("SwapCached")))
}

func mounts(n *node) value.Value {
	t := n.table("mounts", ir.NodeMounts)
	return t.series(t.entries("index"), func(mount table) value.Value {
		fields := mount.dict("mount device fstype options")
		for _, size := range []string{"size_total", "size_available"} {
			fields.With(size, mount.ifHas(size, mount.number(size), absent(size)))
		}
		return partial("an item of ansible_mounts", fields,
			"uuid dump passno block_size block_total block_available block_used inode_total inode_available inode_used")
	})
}
