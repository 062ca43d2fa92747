# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with batch.sh.
#
# What differs from batch.sh when srun runs it on the streams of an interactive job's submitter.

exec 7<&0 8>&1 9>&2 </dev/null >/dev/null

# The script stays in our session, since that is the one that has the terminal.
qf_become_wrapper() {
    exec /bin/bash -p "$qf_spool/wrapper" start <&7 >&8 2>&9 7<&- 8>&- 9>&-
}

# qf_signal_all NUMBER [PID]: a shell gives each command a group, so this goes by descent.
qf_signal_all() {
    local pid=${2:-$qf_pid} child
    for child in $(command -p cat "/proc/$pid"/task/*/children); do qf_signal_all "$1" "$child"; done
    kill "-$1" "$pid"
}

# srun would remark on any status but 0, so the real one goes beside this script.
qf_leave() {
    [[ $qf_how != signal ]] || ((qf_code += 128))
    { echo "$qf_code" >"${0%/*}/status"; } 2>/dev/null || exit "$qf_code"
    exit 0
}
