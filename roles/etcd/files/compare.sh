#!/bin/sh
# compare.sh NAME... reports the members that the inventory lacks. It ends with status 3 if
# one of them is among the names or IDs, and so is to be removed.
# shellcheck disable=SC1091,SC2086,SC2154

# A host that is only being checked may not have it yet.
[ -e /etc/etcd/members.sh ] || exit 0
. /etc/etcd/members.sh
has_data || exit 0
survey "$url" $others

status=0
# With no answer, any of them may still be a member.
[ "$members" ] || [ $# = 0 ] || status=3
while read -r id at _ _ member; do
	[ "$member" != - ] || member=$id
	case ,$group, in *",$member="* | *"=$at,"*) listed=1 ;; *) listed='' ;; esac
	case " $* " in
	*" $member "* | *" $id "*) status=3 ;;
	*) [ "$listed" ] || [ -z "$id" ] || echo "$member at $at is a member, but not in the inventory. To remove it, add it to etcd_removed_members." ;;
	esac
done <<END
$members
END
exit $status
