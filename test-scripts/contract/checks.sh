# shellcheck shell=bash
# What the cases are written in. Each runs in a folder of its own, and stops at its first failure.
#
# `mvn verify` runs them too, with no root and on a scripted Slurm. It leaves out a case, or a file's
# cases, with a comment that starts "Needs root:"; and, on Slurm, those with "Needs real Slurm:".

NOT_HERE=77
PATIENCE=${CONTRACT_PATIENCE:-150} # seconds; only a hang takes this long

only_on() { [[ " $* " == *" $CLUSTER "* ]] || exit $NOT_HERE; }
only_on_slurm() { only_on slurm slurmdbd; }
on_slurm() { [[ $CLUSTER != builtin ]]; }

# as USER COMMAND...
as() {
    local home
    home=$(getent passwd "$1" | cut -d: -f6)
    setpriv --reuid="$1" --regid="$(id -g "$1")" --init-groups env HOME="$home" USER="$1" LOGNAME="$1" "${@:2}"
}

fail() {
    local frame=1
    while [[ ${BASH_SOURCE[frame]} == */checks.sh ]]; do frame=$((frame + 1)); done
    echo "${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}: $1" >&2
    exit 1
}

# is EXPECTED ACTUAL
is() { [[ $2 == "$1" ]] || fail "expected '$1', got '$2'"; }

# has TEXT ACTUAL
has() { [[ $2 == *"$1"* ]] || fail "expected '$1' in '$2'"; }
lacks() { [[ $2 != *"$1"* ]] || fail "did not expect '$1' in '$2'"; }

# exits STATUS COMMAND...: leaves both of its streams in $said.
exits() {
    local status=0
    said=$("${@:2}" 2>&1) || status=$?
    ((status == $1)) || fail "expected status $1 of ${*:2}, got $status: $said"
}

# RECORDING is "record" or "replay" where Slurm's answers are. A wait has answers of its own.
next_phase() { [[ -z ${RECORDING-} || -n ${OFF_THE_RECORD-} ]] || next-phase; }

# to_real_slurm COMMAND...: does something to the daemons. In a replay, their answers tell of it.
to_real_slurm() {
    next_phase
    [[ ${RECORDING-} == replay ]] || OFF_THE_RECORD=yes "$@"
}

# eventually COMMAND...: until it succeeds.
eventually() {
    local deadline=$((SECONDS + PATIENCE))
    next_phase
    until "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*"
        sleep 0.2
    done
    next_phase
}

# becomes EXPECTED COMMAND...: until that is its output.
becomes() {
    local deadline=$((SECONDS + PATIENCE)) actual
    next_phase
    until actual=$("${@:2}" 2>&1) && [[ $actual == "$1" ]]; do
        ((SECONDS < deadline)) || fail "expected '$1' of ${*:2}, last got '$actual'"
        sleep 0.5
    done
    next_phase
}

# ./gate NAME is a job that makes up.NAME, and runs until there is a file go or go.NAME.
write_gate() {
    cat >gate <<END
#!/bin/sh
cd '$PWD' && echo >>"up.\$1"
until [ -e go ] || [ -e "go.\$1" ]; do sleep 0.3; done
END
    chmod 755 gate
}
started() { eventually test -e "up.$1"; }

# pbs LINES [OPTION...]: submits a bash script that starts here, and prints its id.
pbs() { printf '#!/bin/bash\n%s\n' "$1" | qsub -d "$PWD" "${@:2}"; }

# lsf ARGUMENT...: submits, and prints the id.
lsf() { bsub "$@" | sed -n 's/^Job <\([0-9]*\)> is submitted.*/\1/p'; }

# attribute ID NAME...: the values that qstat -f shows, on one line.
attribute() {
    local all name values=()
    all=$(qstat -f -1 "$1") || return
    for name in "${@:2}"; do values+=("$(sed -n "s/^    $name = //p" <<<"$all")"); done
    echo "${values[*]}"
}
state() { attribute "$1" job_state; }
ends() { becomes C state "$1"; }

# field ID FIELDS: as bjobs shows them.
field() { bjobs -noheader -o "$2" "$1"; }

# on_terminal COMMAND_LINE: runs it on a terminal of its own, whose screen is the file "screen".
on_terminal() {
    mkfifo keyboard
    script -qefc "$1" screen <keyboard >/dev/null &
    terminal=$!
    exec 7>keyboard
}
types() { printf '%s\n' "$1" >&7; }
shows() { eventually grep -qsaF -- "$1" screen; }

# ends_with STATUS PID: of a command in the background.
ends_with() {
    local status=0
    wait "$2" || status=$?
    is "$1" "$status"
}
terminal_ends_with() { ends_with "$1" "$terminal"; }

# spy_on PROGRAM...: each later call of one adds a line "PROGRAM STATUS" to the file "calls".
spy_on() {
    local program
    mkdir -p spies
    : >calls
    for program; do
        # shellcheck disable=SC2016  # The spy expands them.
        printf '#!/bin/bash\n%q "$@"\nstatus=$?\necho %s $status >>%q\nexit $status\n' \
            "$(command -v "$program")" "$program" "$PWD/calls" >"spies/$program"
        chmod 755 "spies/$program"
    done
    PATH=$PWD/spies:$PATH
}

# kept_output ID: the file in which qstat says that the job's stdout is kept.
kept_output() { attribute "$1" comment | sed -n 's/.*stdout is kept in \([^ ;]*\).*/\1/p'; }
