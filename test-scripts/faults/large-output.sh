# shellcheck shell=bash
# One job writes far more than the server's disk holds, beside another user's small job.
# shellcheck source=test-scripts/faults/checks.sh
. "${0%/*}/checks.sh"

site=${QFERRY_HOME%/*}/site
qferry stop
mkdir disk
mount -t tmpfs -o size=64m,mode=755 tmpfs disk || exit
export QFERRY_HOME=$PWD/disk/home
qferry start --shared --site "$site" >/dev/null
install -d -m 1777 disk/work
size=$((150 << 20))

# beside_a_small_job NAME COMMAND...: the large job is read from stdin, and ends at the gate NAME.
beside_a_small_job() {
    as user1 "${@:2}" <<<"head -c $size /dev/zero; $PWD/gate $1" >/dev/null
    await test -e "up.$1"
    (cd disk/work && as user2 bsub -K -N -oo "small.$1" seq 20000 >/dev/null 2>&1)
    same "the small job's status, beside $1" 0 $?
    same "the small job's output, beside $1" "$(seq 20000 | cksum)" "$(cksum <"disk/work/small.$1")"
    touch "go.$1"
    await is_idle
}
kept() { qstat -f -1 "$1" | sed -n 's/.*stdout is kept in \([^ ;]*\).*/\1/p'; }

beside_a_small_job delivered qsub -j oe -o large
same "the large output" $size "$(stat -c %s large)"
rm large

beside_a_small_job unmailed bsub
same "the large output that has no file" $size "$(stat -c %s "$(kept 3)")"
rm "$(kept 3)"

beside_a_small_job moved qsub -j oe -o disk/work/large
same "the large output that its disk has no room for" $size "$(stat -c %s "$(kept 5)")"
has "its file" "kept in $(kept 5)" "$(<disk/work/large)"
rm "$(kept 5)"

# With no room anywhere, the rest is lost, and both the file and the job say so.
for folder in /home/user1 /var/tmp /tmp; do
    # What is mounted below them stays in sight, and takes no new file.
    mount --rbind $folder $folder && mount -o remount,bind,ro $folder
done
cd disk/work || exit
id=$(as user1 qsub -j oe -o cut <<<"head -c $size /dev/zero; exit 3")
await is_idle
has "a file that is cut short" 'cut short' "$(tail -c 200 cut | tr -d '\0')"
has "its job" 'cut short' "$(qstat -f -1 "$id")"
has "its status" 'exit_status = 3' "$(qstat -f -1 "$id")"
as user2 bsub -K -o /dev/null true >/dev/null 2>&1
same "the next job's status" 0 $?
finish
