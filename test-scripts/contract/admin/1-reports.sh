# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# The reporting commands, and the accounting logs.

# records ID: its lines of Torque's log. ID is a pattern for the id without its server.
records() { cat "$QFERRY_HOME"/server_priv/accounting/2* | grep -E "^[^;]*;.;$1\.head;" || true; }

# logged ID: the types of those records, once the logs are up to date.
logged() {
    qferry write-logs
    records "$1" | cut -d';' -f2 | tr -d '\n'
}

# finishes NUMBER: how many lines lsb.acct has for the job or array.
finishes() { awk -v number="$1" '$4 == number { count++ } END { print count + 0 }' "$QFERRY_HOME/logdir/lsb.acct"; }

# sbatch_as USER OPTION...: submits with sbatch, and prints the id.
sbatch_as() {
    chmod 777 .
    as "$1" sbatch --parsable -p short -o /dev/null "${@:2}"
}

logs_each_job_once() {
    printf 'exit 3\n' >failing
    old=$(submit -N 'a=b' -l nodes=2:ppn=3 failing)
    forger=$(sbatch_as user2 -J $'x user=root;\n01/01/2030 00:00:00;E;9999.head;user=root' --wrap true)
    array=$(sbatch_as user1 -a 1-2 --wrap true)
    deleted=$(sbatch_as user1 -H --wrap true)
    again=$(sbatch_as user1 --wrap './gate again')
    started again
    becomes QS logged "$again"
    as user1 scancel "$deleted"
    qrerun "$again"
    becomes QSRS logged "$again"
    touch go
    becomes QSRSE logged "$again"
    for id in "${old%.*}" "$forger" "$array\[1]" "$array\[2]"; do becomes QSE logged "$id"; done
    becomes QD logged "$deleted"
    is '1 1 2 1 1' "$(for id in "${old%.*}" "$forger" "$array" "$deleted" "$again"; do finishes "$id"; done | xargs)"

    end=$(records "${old%.*}" | tail -n 1)
    for part in ';user=user1 ' ' jobname=a_b ' ' Resource_List.nodes=2:ppn=3 ' ' total_execution_slots=6 ' ' Exit_status=3 '; do
        has "$part" "$end"
    done
    has ' start_count=2 ' "$(records "$again" | tail -n 1)"
    is '' "$(records 9999)"
    lacks user=root "$(records "$forger")"
    lacks resources_used.cput "$(records "$forger")"

    exits 0 as user1 bacct -l "${old%.*}"
    has 'Status<EXIT>' "$(tr -d ' \n' <<<"$said")"
    exits 0 as user1 bacct "$array" "$again"
    has 'done jobs: 3 ' "$(tr -s ' ' <<<"$said")"
    has 'CPU time consumed: - ' "$(tr -s ' ' <<<"$said")"
    has 'did not measure' "$said"
    has 'Exit_status=0' "$(as user1 tracejob -s "$again")"
    has "$again " "$(as user1 bhist -d)"
}

test_the_logs_are_written_from_the_controller() {
    only_on_slurm
    only_on slurm
    logs_each_job_once
    has 'user=user2' "$(as user1 tracejob -s "$forger")"
    exits 1 diagnose -f
    has 'Slurm keeps no account of past use' "$said"
    exits 1 diagnose -p
    has 'its PriorityType is priority/basic' "$said"
}

test_the_logs_are_written_from_slurmdbd() {
    only_on_slurm
    only_on slurmdbd
    logs_each_job_once
    has requestor=user1@ "$(records "$deleted")"
    is 2 "$(as user1 tracejob -a "$again" | grep -c 'Job Run')"
    exits 1 as user1 tracejob -s "$forger"
}

test_showstats_counts_what_has_run() {
    printf 'true\n' >short
    for id in "$(submit -A counted -l nodes=1:ppn=3,walltime=1:00:00 short)" "$(submit -A counted -l walltime=30:00 short)"; do
        ends "$id"
    done
    running=$(submit -A counted -l nodes=1:ppn=2 -F job gate)
    started job
    # Active jobs and processors; then the jobs that have ended, and the hours that they asked for.
    becomes 'counted 1 2 2 3.5' eval 'showstats -a counted | awk "/^counted/ { print \$1, \$2, \$3, \$5, \$7 }"'
    has $'\nuser1 ' "$(showstats -u)"
    is 'no user statistics available' "$(showstats -u nobody)"
    [[ $(showstats -v) =~ Successful/Completed\ Jobs:\ +[1-9].*Active/Total\ Procs:\ +[1-9].*Active/Total\ Nodes ]] || fail "$(showstats -v)"
    exits 1 as user2 showstats
    has 'not authorized' "$said"
    touch go
    ends "$running"
}

test_reservations_plans_and_load_are_slurms() {
    only_on_slurm
    scontrol create reservation ReservationName=nightly StartTime=now+10hours Duration=60 Nodes=n02 Users=user3 Flags=DAILY,IGNORE_JOBS
    scontrol create reservation ReservationName=part.0 StartTime=now+20hours Duration=30 Nodes=n01 CoreCnt=3 Users=user3 Flags=IGNORE_JOBS
    first=$(sbatch_as user1 -w n04 -N 1 -n 2 -t 30 --wrap './gate first')
    started first
    second=$(sbatch_as user1 -w n04 -N 1 -n 2 -t 10 --wrap true)
    becomes "$second Job I 00:10:00 1/2" eval 'showres "$second" | awk "/ Job / { print \$1, \$2, \$3, \$6, \$7 }"'
    has "$second*" "$(showq -i)"
    has 'Earliest start in' "$(showstart "$second")"
    is $'nightly.0.0 1:00:00 1/32\npart.0 00:30:00 1/3' "$(showres | awk '$2 == "User" { print $1, $6, $7 }')"
    has 'ACL: USER==user3' "$(showres -v nightly)"
    # Slurm knows of no node's swap, and this machine's must not stand in for it.
    [[ $(lsload -I r1m:swp:mem n01 | tail -n 1) =~ ^n01\ +ok\ +[0-9.]+\ +-\ +[0-9]+[MG]$ ]] || fail "$(lsload)"
    is - "$(lshosts n01 | awk 'NR == 2 { print $7 }')"
    for name in nightly part.0; do scontrol delete ReservationName=$name; done
    touch go
    ends "$first"
    ends "$second"
}

test_shares_priorities_and_limits_are_slurmdbds() {
    only_on_slurm
    only_on slurmdbd
    # It restarts Slurm twice, so it meets a real one only while it is recorded.
    [[ ${RECORDING-} ]] || exit "$NOT_HERE"
    reconfigure PriorityType=priority/multifactor PriorityWeightFairshare=100000 PriorityWeightTRES=CPU=98 \
        AccountingStorageEnforce=limits
    trap 'touch go; reconfigure undo' EXIT
    sacctmgr -i modify user user2 set MaxJobs=1 >/dev/null
    used=$(sbatch_as user3 -w n03 -N 1 -n 32 --wrap 'sleep 2')
    first=$(sbatch_as user2 -w n04 -N 1 -n 2 --wrap './gate first')
    started first
    limited=$(sbatch_as user2 --wrap true)
    nice=$(sbatch_as user1 -w n04 --nice=7 --wrap true)
    pushed=$(sbatch_as user1 -w n04 --wrap true)
    scontrol update JobId="$pushed" Priority=7654321
    becomes "$limited user2 violates active HARD MAXJOB limit of 1 for user user2 (R: 1, U: 1)" eval 'showq -b -u user2 | tail -n +3 | tr -s " " | cut -c2-'
    has "$nice Idle" "$(showq -i | tr -d '*' | awk '{ print $1, "Idle" }')"
    table=$(diagnose -p | tr -s ' ')
    has "$pushed 7654321* " "$table"
    has "$nice $(sprio -h -j "$nice" -o %Y) " "$table"
    [[ $(grep "^$nice " <<<"$table") =~ \(\ -7\.0\)\ +[0-9.]+\([1-9][0-9.]+\) ]] || fail "$table"
    ends "$used"
    eventually eval 'diagnose -f | awk "/^user3/ && \$2 > 0 && \$3 > 0 { found = 1 } END { exit !found }"'
    sacctmgr -i modify user user2 set MaxJobs=-1 >/dev/null
    touch go
    for id in "$first" "$limited" "$nice" "$pushed"; do ends "$id"; done
}

test_logs_outlast_kills_and_slurms_memory_with_two_servers() {
    # Needs root: it starts and kills shared servers.
    only_on_slurm
    reconfigure MinJobAge=2 PrivateData=jobs
    trap 'touch go; qferry start; reconfigure undo' EXIT
    printf './gate old; exit 5\n' >failing
    old=$(submit -d "$PWD" failing)
    waiting=$(submit -W "depend=afterany:$old" failing)
    running=$(sbatch_as user2 --wrap './gate native')
    started old
    started native
    for id in "${old%.*}" "$running"; do becomes QS logged "$id"; done
    kill_server
    touch go
    unseen=$(sbatch_as user2 --wrap true)
    for id in "${old%.*}" "${waiting%.*}" "$running" "$unseen"; do eventually is_forgotten "$id"; done

    # Another login node's, with the same folders for its logs.
    other=$SITE/other
    mkdir -p "$other/server_priv"
    ln -s "$QFERRY_HOME/logdir" "$other"
    ln -s "$QFERRY_HOME/server_priv/accounting" "$other/server_priv"
    qferry start
    QFERRY_HOME=$other qferry start --shared --backend slurm --site "$SITE/site"
    trap 'QFERRY_HOME=$other qferry stop; reconfigure undo' EXIT
    # Nobody asks, so the servers' own timers must do it.
    becomes 1 finishes "$running"
    QFERRY_HOME=$other qferry write-logs
    for id in "${old%.*}" "${waiting%.*}" "$running"; do becomes QSE logged "$id"; done
    for id in "$old" "$waiting"; do has ' Exit_status=5 ' "$(records "${id%.*}")"; done
    if [[ $CLUSTER == slurmdbd ]]; then
        becomes QSE logged "$unseen"
        has ' Exit_status=0 ' "$(records "$running")"
    else
        has ' Exit_status=-4 ' "$(records "$running")"
        has 'may lack jobs that ended between' "$(cat "$QFERRY_HOME/server.log" "$other/server.log")"
    fi
    exits 255 as user1 bacct "$running"
    exits 1 as user1 tracejob "$running"
    has "$running " "$(as user2 bhist "$running")"
    exits 1 as user1 cat "$QFERRY_HOME/logdir/lsb.acct"
    is '' "$(records '.*' | grep ';[QSE];' | cut -d';' -f2- | sed 's/;user=.* start=\([0-9]*\).*/ \1/' | sort | uniq -d)"

    # Every line of both logs, those of all the other cases too.
    for log in server_priv/accounting logdir; do
        qferry rehearse "$QFERRY_HOME/$log" -o "${log%/*}" >/dev/null 2>&1 || (($? == 1))
        has '"unreadable":0' "$(tr -d ' \n' <"${log%/*}/summary.json")"
    done
}
