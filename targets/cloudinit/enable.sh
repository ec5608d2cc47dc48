# shellcheck shell=sh
# Enables the boot unit, once for each machine and revision. cloud-init may run its
# modules again, which must not undo a later apply.sh, and an image may have been
# made from a machine that has booted.
unit=$1 state=$2
id=$(cat /etc/machine-id /sys/class/dmi/id/product_uuid 2>/dev/null; echo "$3")
[ -e "$state/boot.sh" ] || exit 0
if [ "$id" != "$(cat "$state/boot-id" 2>/dev/null)" ]; then
	rm -f "$state/booted" && systemctl enable "$unit" && echo "$id" >"$state/boot-id"
elif [ -e "$state/booted" ] || ! systemctl -q is-enabled "$unit"; then
	rm -rf "$state/boot.sh" "$state/preload"
fi
