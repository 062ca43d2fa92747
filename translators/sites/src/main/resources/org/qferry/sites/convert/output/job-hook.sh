#!/bin/bash
# What Torque did on a node before or after each job. Written by qferry convert.
PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin

# Slurm tells a hook little, so the controller is asked. The name may hold anything, and comes last.
IFS='|' read -r first_node array index ending project name < <(squeue --noheader --states=all \
    --jobs="$SLURM_JOB_ID" --Format='JobID:|,BatchHost:|,ArrayJobID:|,ArrayTaskID:|,exit_code:|,WCKey:|,Name:' |
    sed -n "s/^$SLURM_JOB_ID|//p")
[[ $index == [0-9]* ]] && number="${array}[$index]" || number=$SLURM_JOB_ID
[[ $project != '(null)' && $project != '*'* ]] || project=
# Slurm 22.05 gives a wait status, and later releases CODE:SIGNAL.
[[ $ending == *:* ]] || ending=$((${ending:-0} >> 8)):$((${ending:-0} & 127))
# shellcheck disable=SC2034 # only the epilogue gets it
status=$((${ending#*:} > 0 ? 256 + ${ending#*:} : ${ending%:*}))

# torque_hook FILE SERVER ARGUMENT...: as under Torque, it runs on the job's first node only. It gets
# the job's id, user, group and name, these arguments, its queue and account, and any $after.
torque_hook() {
    [[ ${first_node:-n/a} == n/a || $first_node == "$SLURMD_NODENAME" ]] || return 0
    "${0%/*}/$1" "$number.$2" "$SLURM_JOB_USER" "$(getent group "$SLURM_JOB_GID" | cut -d: -f1)" "$name" \
        "${@:3}" "$SLURM_JOB_PARTITION" "${project:-${SLURM_JOB_ACCOUNT:-}}" ${after:+"$after"}
}

