# shellcheck shell=bash
# The home's disk fills up, with jobs running and waiting, and later has room again.
# shellcheck source=test-scripts/faults/checks.sh
. "${0%/*}/checks.sh"

site=${QFERRY_HOME%/*}/site
qferry stop
mkdir disk
mount -t tmpfs -o size=32m,mode=755 tmpfs disk || exit
export QFERRY_HOME=$PWD/disk/home
qferry start --shared --site "$site" >/dev/null

fill() { cat /dev/zero >>disk/filler 2>/dev/null; }
submit() { as user1 sbatch --parsable "$@"; }

submit -n 4 --wrap './gate ends; echo ends >>runs; exit 7' >/dev/null
submit -n 4 --wrap './gate cancelled' >/dev/null
as user1 qsub -N spooled -l nodes=1:ppn=4 <<<"echo early; $PWD/gate spooled; exit 9" >/dev/null
submit -n 8 --wrap 'echo waited >>runs' >/dev/null
submit -H --wrap 'echo held >>runs' >/dev/null
await test -e up.ends -a -e up.cancelled -a -e up.spooled

fill
for command in 'sbatch --wrap true' qsub bsub; do
    # shellcheck disable=SC2086  # a command and its options
    said=$(as user1 $command <<<true 2>&1) && fail "$command took a job"
    has "$command on a full disk" "the disk of $QFERRY_HOME is full" "$said"
done
same "the queue on a full disk" 'RUNNING RUNNING RUNNING PENDING PENDING' "$(squeue -h -S i -o %T | xargs)"

as user1 scancel 2
same "the status of a cancel on a full disk" 0 $?
await is_in 2 CANCELLED

# Now the reserve has gone too, so nothing at all can be stored.
fill
touch go.ends go.spooled
await test -s spooled.o3
kill -KILL "$(server_pid)"
await qferry start
said=$(submit --wrap true 2>&1) && fail "the new server took a job"
has "a new server on a full disk" 'is full' "$said"

# Room for the ends to be stored, and too little for a job to start.
truncate -s -3M disk/filler
await is_in 1 FAILED
await grep 'job 4 waits to start' "$QFERRY_HOME/server.log"
same "the jobs that have run" ends "$(cat runs)"

rm disk/filler
as user1 scontrol release 5
await is_idle
same "how each job ended" 'FAILED|7:0 FAILED|9:0 COMPLETED|0:0 COMPLETED|0:0' "$(sacct -a -nXP -j 1,3,4,5 -o State,ExitCode | xargs)"
same "the jobs that have run" 'ends held waited' "$(sort runs | xargs)"
has "output from before the disk filled" early "$(cat spooled.o3)"
same "the next number" 6 "$(submit -H --wrap true)"
finish
