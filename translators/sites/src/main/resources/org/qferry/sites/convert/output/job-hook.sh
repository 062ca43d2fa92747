#!/bin/bash
# What Torque did on a node before or after each job. Written by qferry convert.
PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin

# Slurm tells a hook little, so the controller is asked. The name may hold anything, and comes last.
IFS='|' read -r first_node array index ending reservation project name < <(squeue --noheader --states=all \
    --jobs="$SLURM_JOB_ID" \
    --Format='JobID:|,BatchHost:|,ArrayJobID:|,ArrayTaskID:|,exit_code:|,Reservation:|,WCKey:|,Name:' |
    sed -n "s/^$SLURM_JOB_ID|//p")
# shellcheck disable=SC2034 # the id is made of it below
[[ $index == [0-9]* ]] && number="${array}[$index]" || number=$SLURM_JOB_ID
# With slurmdbd, the project is the WCKey, and a job that has none still gets an account.
case $project in
    '*'*) project= ;;
    '' | '(null)') project=${SLURM_JOB_ACCOUNT:-} ;;
esac
queue=$SLURM_JOB_PARTITION
# Slurm 22.05 gives a wait status, and later releases CODE:SIGNAL.
[[ $ending == *:* ]] || ending=$((${ending:-0} >> 8)):$((${ending:-0} & 127))
# shellcheck disable=SC2034 # only the epilogue gets it
status=$((${ending#*:} > 0 ? 256 + ${ending#*:} : ${ending%:*}))

# with_note PROGRAM ARGUMENT...: tells qferry verify how it went, in a file that the job's owner writes.
# Such a job is not worth a drained node.
with_note() {
    local IFS='|' said failure=0
    said=$(set -o pipefail && "$@" 2>&1 | tail -n 1 | tr -d '|') || failure=$?
    printf '%s\n' "${1##*/}|$failure|$said|${*:2}" |
        setpriv --reuid="$SLURM_JOB_UID" --regid="$SLURM_JOB_GID" --init-groups \
            tee -a "$(getent passwd "$SLURM_JOB_UID" | cut -d: -f6)/.$reservation/$SLURM_JOB_ID.hooks" &>/dev/null
    ((failure == 0)) || scancel "$SLURM_JOB_ID"
    return 0
}

# torque_hook FILE ARGUMENT...: as under Torque, it runs on the job's first node only. It gets
# the job's id, user, group and name, these arguments, its queue and account, and any $after.
torque_hook() {
    local way=command
    [[ ${first_node:-n/a} == n/a || $first_node == "$SLURMD_NODENAME" ]] || return 0
    # Only an admin can make a reservation.
    [[ $reservation != qferry-verify-* ]] || way=with_note
    # shellcheck disable=SC2154 # the id is set below
    "$way" "${0%/*}/$1" "$id" "$SLURM_JOB_USER" "$(getent group "$SLURM_JOB_GID" | cut -d: -f1)" "$name" \
        "${@:2}" "$queue" "$project" ${after:+"$after"}
}
