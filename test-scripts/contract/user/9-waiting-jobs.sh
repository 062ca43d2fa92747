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

test_many_waiting_jobs_are_changed_with_one_call() {
    ids=()
    for _ in 1 2 3; do ids+=("$(lsf -b 2099:1:1:0:0 -J many -o /dev/null true)"); done
    states() { bjobs -noheader -o stat "${ids[@]}" | xargs; }
    ! on_slurm || spy_on scancel
    bstop "${ids[@]}"
    is 'PSUSP PSUSP PSUSP' "$(states)"
    qrls "${ids[@]}"
    is 'PEND PEND PEND' "$(states)"
    exits 153 qdel "${ids[0]}" 9999999 "${ids[@]:1}"
    is 'qdel: nonexistent job id: 9999999' "$said"
    becomes 'EXIT EXIT EXIT' states
    ! on_slurm || is 'scancel 0' "$(<calls)"
}

test_a_groups_new_limit_reaches_the_jobs_that_wait() {
    bgadd -L 1 /raised
    first=$(lsf -g /raised -o /dev/null ./gate first)
    started first
    second=$(lsf -g /raised -o /dev/null ./gate second)
    third=$(lsf -g /raised -o /dev/null ./gate third)
    exits 0 bgmod -L 2 /raised
    lacks qferry "$said"
    started second
    is PEND "$(field "$third" stat)"
    touch go
    for id in "$first" "$second" "$third"; do becomes DONE field "$id" stat; done
    bgdel /raised
}

test_a_job_whose_limit_reaches_past_its_termination_time_runs() {
    # Needs real Slurm: it goes by the clock.
    id=$(lsf -W 50 -t "$(date -d '+30 minutes' +%Y:%m:%d:%H:%M)" -o /dev/null true)
    becomes DONE field "$id" stat
}

test_a_job_ends_at_its_termination_time() {
    # Needs real Slurm: it goes by the clock.
    end=$(($(date +%s) + 70))
    id=$(lsf -t "$(date -d "@$end" +%Y:%m:%d:%H:%M)" -o /dev/null ./gate timed)
    becomes EXIT field "$id" stat
    (($(date +%s) >= end / 60 * 60)) || fail 'it ended too soon'
}
