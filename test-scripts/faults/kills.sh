# shellcheck shell=bash disable=SC2317  # Functions are also called through await, and by name.
# SIGKILL for the server, a hundred times, while three users submit and cancel.
# shellcheck source=test-scripts/faults/checks.sh
. "${0%/*}/checks.sh"
RANDOM=${SEED:=$$}
echo "seed $SEED"
install -m 666 /dev/null runs
touch acknowledged cancelled

# A job's name is a letter, a serial number, and the status that it is to exit with.
cat >job <<'END'
#!/bin/sh
echo "$1" >>"${0%/*}/runs"
sleep "$2"
exit "${1##*-}"
END
chmod 755 job

# Each prints the job's number. No user can start the shared server, so they fail while there is none.
submit_s() { as user1 sbatch --parsable -J "$1" -o /dev/null --wrap "exec $PWD/job $1 $2"; }
submit_p() { as user2 qsub -N "$1" -j oe -o /dev/null -S /bin/sh <<<"exec $PWD/job $1 $2" | sed 's/\..*//'; }
submit_l() { as user3 bsub -J "$1" -o /dev/null "exec $PWD/job $1 $2" | sed -n 's/^Job <\([0-9]*\)>.*/\1/p'; }

# Most jobs end at once, and some outlast a few servers.
keep_submitting() {
    local serial=0 name number
    until [[ -e enough ]]; do
        name=$1$((++serial))-$((serial * 7 % 120))
        number=$("submit_$1" "$name" $((serial % 5 ? 0 : 3)))
        if [[ -n $number ]]; then echo "$number $name" >>acknowledged; else sleep 0.1; fi
    done 2>/dev/null
}

# These would run for an hour, so one whose cancel is lost keeps the queue from ever emptying.
keep_cancelling() {
    local serial=0 name number
    until [[ -e enough ]]; do
        name=c$((++serial))-0
        number=$(submit_s "$name" 4000)
        sleep 0.1
        if [[ -n $number ]]; then
            echo "$number $name" >>acknowledged
            until as user1 scancel "$number" || [[ -e enough ]]; do sleep 0.1; done
            [[ -e enough ]] || echo "$number" >>cancelled
        fi
    done 2>/dev/null
}

serve() {
    qferry serve --detached >>"$QFERRY_HOME/server.log" 2>&1 &
    server=$!
}

count() { wc -l <"$1"; }
has_acknowledged() { (($(count acknowledged) >= $1)); }
has_no_processes() { ! pgrep -x qferry-supervis && ! pgrep -u user1,user2,user3; }

qferry stop
load=()
for dialect in s p l; do
    keep_submitting $dialect &
    load+=($!)
done
keep_cancelling &
load+=($!)

for ((kill = 0; kill < ${KILLS:-100}; kill++)); do
    wanted=$(($(count acknowledged) + 4 + RANDOM % 8))
    serve
    # A third die at some point of their start: reading the database, or taking jobs up.
    if ((kill % 3 == 2)); then sleep "0.$((RANDOM % 9))$((RANDOM % 10))"; else await has_acknowledged $wanted; fi
    kill -KILL "$server"
    wait "$server" 2>/dev/null
    same "how server $kill ended" 137 $?
done

touch enough
wait "${load[@]}"
serve
await as user1 squeue
# Only those whose cancel was not acknowledged: the others must end with no more help.
squeue -h -o '%i %j' | awk 'FILENAME == "cancelled" { done[$1]; next } $2 ~ /^c/ && !($1 in done) { print $1 }' cancelled - |
    xargs -r scancel
await is_idle

sacct -a -nXP -o JobID,JobName%30,State,ExitCode | tr '|' ' ' | sed 's/ by [0-9]*//' | sort >records
same "numbers given out twice" '' "$(cut -d' ' -f1 acknowledged | sort | uniq -d)"
same "acknowledged jobs that were lost" '' "$(comm -23 <(sort acknowledged) <(cut -d' ' -f1,2 records))"
same "jobs stored twice" '' "$(cut -d' ' -f2 records | sort | uniq -d)"
same "jobs that ran twice" '' "$(sort runs | uniq -d)"
same "jobs that never ran" '' "$(comm -23 <(awk '$2 !~ /^c/ { print $2 }' records | sort) <(sort runs))"
same "jobs that ran with no record" '' "$(comm -13 <(cut -d' ' -f2 records | sort) <(sort runs))"
same "jobs with the wrong status" '' "$(awk '{ split($2, name, "-") }
    $2 ~ /^c/ ? $3 != "CANCELLED" : $4 != name[2] ":0"' records)"
same "CPUs in use, idle, other and in all" 0/12/0/12 "$(sinfo -h -o %C)"
await is_empty "$QFERRY_HOME/spool"
await has_no_processes
echo "$kill kills; $(count acknowledged) jobs acknowledged, $(count records) stored, $(count cancelled) cancelled"
finish
