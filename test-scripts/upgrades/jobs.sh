# shellcheck shell=bash disable=SC2016  # Jobs expand their own lines.
# Runs as root, on a site that the last release has started. The new package is in ../../new.
set -Eeuo pipefail
trap 'echo "jobs.sh:$LINENO: status $?: $BASH_COMMAND" >&2' ERR
# shellcheck source=test-scripts/contract/checks.sh
. "${0%/*}/checks.sh"
write_gate

submit() { printf '#!/bin/bash\n%s\n' "$1" | as user1 qsub -d "$PWD" -j oe "${@:2}"; }
# All but what changes as time passes.
listing() { as user1 qstat -f -1 -t | grep -vE 'resources_used|Walltime.Remaining|mtime|total_runtime'; }

finished=$(submit 'exit 4' -o finished)
running=$(submit 'echo before; ./gate running; echo after' -o running)
doomed=$(submit 'echo so far; ./gate doomed' -o doomed)
held=$(submit 'echo "$WORD $1 $PBS_JOBNAME"' -h -v WORD=kept -F argument -l nodes=1:ppn=2,walltime=600 -o held)
array=$(submit 'echo $PBS_ARRAYID' -h -t 1-3%2 -o array)
dependent=$(submit 'cat running' -W "depend=afterok:$running" -o dependent)
lsf=$(as user1 bsub -H -J 'lsf[1-2]' -o lsf.%I 'echo index $LSB_JOBINDEX' | tr -dc 0-9)
as user1 qalter -N renamed "$held"
altered=$(submit 'echo $PBS_JOBNAME' -h -o altered)
qmgr -c 'set queue short max_user_queuable = 77'
qmgr -c 'set queue night resources_max.walltime = 20:00:00'
qmgr -c 'set queue long acl_users += user2'
qmgr -c 'create queue extra queue_type = Execution, enabled = True, started = True'
started running; started doomed; ends "$finished"
becomes before as user1 qpeek "$running"
becomes 'so far' as user1 qpeek "$doomed"
before=$(listing)

# As a package manager does it: in place, under the running jobs.
mv ../qferry ../qferry.old
cp -a ../../new ../qferry
qferry start >/dev/null 2>started

diff <(echo "$before") - <<<"$(listing)"
if on_slurm; then
    # The release's job_submit.lua cannot count jobs, so this one is kept, named and not shown.
    has "max_user_queuable = 77' in $QFERRY_HOME/site-commands.json is not in force" "$(<started)"
    is 1 "$(grep -o 'set queue' "$QFERRY_HOME/site-commands.json" | wc -l)"
    scontrol reconfigure
    has MaxTime=20:00:00 "$(scontrol show partition night)"
    for queue in long extra; do has " in partition $queue" "$(as user2 sbatch --test-only -p $queue --wrap true 2>&1)"; done
else
    has 'max_user_queuable = 77' "$(qstat -Qf short)"
fi
has 'resources_max.walltime = 20:00:00' "$(qstat -Qf night)"
has user2 "$(qstat -Qf long extra)"
has 'Job Modified' "$(as user1 tracejob "$held")"
is before "$(as user1 qpeek "$running")"
as user1 qdel "$doomed"
as user1 qalter -N afterwards "$altered"
as user1 qrls "$held" "$array" "$altered"
as user1 bresume "$lsf" >/dev/null
touch go.running
for id in "$running" "$held" "$altered" "$dependent" "${array/[]/[3]}" "${array/[]/[2]}" "${array/[]/[1]}"; do
    becomes 'C 0' attribute "$id" job_state exit_status
done
becomes 'C 271' attribute "$doomed" job_state exit_status
becomes $'DONE\nDONE' field "$lsf" stat
is 4 "$(attribute "$finished" exit_status)"
is 'before after before after so far kept argument renamed afterwards 1 2 3' \
    "$(cat running dependent doomed held altered array-{1,2,3} | xargs)"
has 'index 2' "$(<lsf.2)"
