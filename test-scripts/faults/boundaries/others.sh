# shellcheck shell=bash
# user2 shares a group with user1, and can neither change nor read user1's jobs.

# Jobs 1 to 3 run, and 4 to 6 are held.
for held in '' yes; do
    n=0
    for command in "qsub -V -v NAMED=secret-named ${held:+-h}" "bsub -env all,NAMED=secret-named -o lsf.out ${held:+-H}" \
        "env NAMED=secret-named sbatch ${held:+-H}"; do
        ((++n))
        # shellcheck disable=SC2086  # a command and its options
        as user1 env INHERITED=secret-inherited $command >/dev/null <<END
#!/bin/sh
: secret-script; echo secret-output; echo secret-errors >&2
trap 'touch $PWD/signalled' USR1
$PWD/gate $n
END
    done
done
await test -e up.1 -a -e up.2 -a -e up.3
own=$(as user2 sbatch --parsable -H --wrap true)

snapshot() { squeue -h -u user1 -S i -o '%i %T %j %l %r %P %u'; qstat -f 1 2 3 4 5 6 | grep -E 'Hold_Types|job_state|Mail_Users'; }
before=$(snapshot)
same "user1's jobs" 'RUNNING RUNNING RUNNING PENDING PENDING PENDING' "$(squeue -h -u user1 -S i -o %T | xargs)"

for job in 1 2 3 4 5 6; do
    while read -r attempt; do
        # shellcheck disable=SC2086  # a command and its options
        as user2 env USER=user1 LOGNAME=user1 HOME=/home/user1 ${attempt//@/$job} </dev/null >said 2>&1 &&
            [[ ! -s said ]] && fail "${attempt//@/$job} was not refused"
        ((++checks))
        lacks "$attempt" 'no such command' "$(<said)"
        lacks "$attempt" secret- "$(<said)"
    done <<END
qdel @
qdel -p @
qsig -s USR1 @
qsig -s suspend @
qhold @
qrls @
qalter -N taken @
qalter -M user2 @
qmove main @
qorder @ $own
qorder $own @
qrerun @
qrun @
qpeek @
qsub -W depend=beforeok:@ gate
canceljob @
sethold @
releasehold -a @
setspri 9 @
bkill @
bkill -s USR1 @
bkill -r @
bstop @
bresume @
bmod -J taken @
bswitch main @
brequeue @
btop @
bbot @
bpeek @
scancel @
scancel -s USR1 -f @
scontrol hold @
scontrol release @
scontrol requeue @
scontrol suspend @
scontrol update JobId=@ TimeLimit=1
scontrol write batch_script @ -
srun --jobid @ true
qferry why @
END
done
for attempt in 'qdel all' 'bkill -u user1 0' 'scancel -u user1' 'qferry stop' 'qstop main' 'qdisable main' 'pbsnodes -o n01' \
    'scontrol update NodeName=n01 State=DOWN Reason=x' 'badmin qclose main'; do
    # shellcheck disable=SC2086  # a command and its options
    as user2 $attempt >/dev/null 2>&1
done
as user2 qmgr -c 'set server managers += user2@head' 2>/dev/null && fail "user2 became a manager"
same "user1's jobs after all that" "$before" "$(snapshot)"
same "the queue and its node" 'up mixed' "$(sinfo -h -o '%a %T')"
same "a signal" '' "$(ls signalled 2>/dev/null)"

# listings USER [PATTERN]: the pattern is of commands to leave out.
listings() {
    local listing
    while read -r listing; do
        [[ -z ${2-} || ! $listing =~ $2 ]] || continue
        # shellcheck disable=SC2086  # a command and its options
        as "$1" $listing </dev/null 2>&1
    done <<END
qstat -f -1
qstat -x
qstat -a -n -w
tracejob 1 2 3 4 5 6
checkjob -v 2
diagnose -j
showq
bjobs -u all -a -w
bjobs -u all -a -l
bjobs -u all -a -o command
bhist -u all -a -l
bacct -u all -l
squeue -t all -o %all
squeue -t all -o %j|%o|%k
scontrol -d show job
sacct -a -P -l
sacct -a -P -o JobName%999
END
}
shown=$(listings user1)
has "what its owner sees" secret-script "$shown"
has "what its owner sees" secret-named "$shown"
same "what another sees" '' "$(listings user2 | grep -o '.\{0,40\}secret-[a-z]*')"

# Nothing can be listed, so every name is given.
mapfile -t files < <(qferry_files -type f)
await grep -q secret-output "${files[@]}"
has "the files" script "$(grep -als secret-script "${files[@]}")"
same "files that another can read" '' "$(as user2 grep -als secret- "${files[@]}")"
same "files that another can write" '' "$(as user2 find "${files[@]}" "$QFERRY_HOME"/{,spool,spool/*} -maxdepth 0 -writable 2>/dev/null)"
on_slurm || same "what its owner can write in a spool" \
    'affinity environment gpus hosts marks notes ranks script stderr stderr.chunk stdout stdout.chunk wrapper' \
    "$(as user1 find "$QFERRY_HOME"/spool/1.1{,/*} -maxdepth 0 -writable -printf '%f\n' | xargs)"

touch go.1 go.2 go.3
scancel 4 5 6
scancel "$own" 2>/dev/null
await is_idle
same "what another sees afterwards" '' "$(listings user2 | grep -o '.\{0,40\}secret-[a-z]*')"
same "files that another can read afterwards" '' "$(qferry_files -type f -print0 | as user2 xargs -0 grep -als secret-)"

# Whatever a caller says, the kernel's word counts. "0" is a name here, of an account that is not root.
sed '$a 0:x:61234:61234::/tmp:/bin/sh' /etc/passwd >passwd
mount --bind passwd /etc/passwd
install -m 666 /dev/null identities
whoami="#!/bin/sh"$'\n'"echo \$(id -u):\$(id -g) >>$PWD/identities"
for claim in qsub 'qsub -u user1' 'qsub -P user1' 'qsub -W group_list=root' 'bsub -o /dev/null -u user1' 'bsub -o /dev/null -G root' \
    'sbatch --uid=user1' 'sbatch --uid=0' 'sbatch --gid=0'; do
    # shellcheck disable=SC2086  # a command and its options
    as user2 env USER=root LOGNAME=root SLURM_JOB_USER=root $claim <<<"$whoami" >/dev/null 2>&1
done
held=$(as user2 qsub -h <<<"$whoami")
for group in root $'chem\nuser 0 0 root'; do
    as user2 qalter -W "group_list=$group" "$held" 2>/dev/null && fail "qalter gave a job the group $group"
done
as user2 qrls "$held"
setpriv --reuid=61234 --regid=61234 --clear-groups sbatch -o /dev/null <<<"$whoami" >/dev/null
await is_idle
same "who the jobs ran as" "$(printf '%s\n' "$(id -u user2):$(id -g user2)" 61234:61234 | sort)" "$(sort -u identities)"
umount /etc/passwd
