# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# What is settled while jobs wait: their order, their groups and their hosts.

test_waiting_jobs_change_places() {
    later() { lsf -q night -W 9:00 -b 2099:1:1:0:0 -o /dev/null -J "place_$1" true; }
    order() { bjobs -q night -J 'place_*' -noheader -o job_name | sed 's/place_//' | xargs; }
    a=$(later a) b=$(later b) c=$(later c)
    is 'a b c' "$(order)"
    btop "$c"
    is 'c a b' "$(order)"
    bbot "$a"
    is 'c b a' "$(order)"
    # A new job does not pass those that were moved back.
    d=$(later d)
    is 'c b a d' "$(order)"
    qorder "$b" "$d"
    is 'c d a b' "$(order)"
    bkill "$a" "$b" "$c" "$d"
}

test_a_job_group_keeps_its_limit_and_its_jobs() {
    limit() { bjgroup | awk '$1 == "/kept" { print $2, $8 }'; }
    bgadd -L 2 /kept
    exits 255 bgadd /kept
    id=$(lsf -H -g /kept -o /dev/null true)
    is "$id" "$(bjobs -g /kept -noheader -o jobid)"
    is '1 2' "$(limit)"
    bgmod -L 3 /kept
    is '1 3' "$(limit)"
    bkill "$id"
    becomes EXIT field "$id" stat
    bgdel /kept
    # Its ended job still names it.
    is '1 -' "$(limit)"
}

test_unlike_nodes_of_one_job_each_get_their_own_kind() {
    id=$(pbs 'sort $PBS_NODEFILE | uniq -c | xargs' -l nodes=1:ppn=3:bigmem+1:ppn=1:spare -o out -e err)
    ends "$id"
    has '3 n03' "$(<out)"
    has ' n04' "$(<out)"
}
