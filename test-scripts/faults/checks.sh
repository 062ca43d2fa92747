# shellcheck shell=bash
# What the cases share. A case runs as root, in a directory that every account can write to.
export LC_ALL=C.UTF-8
failures=0 checks=0
umask 022

# as USER COMMAND...
as() {
    setpriv --reuid="$1" --regid="$(id -g "$1")" --init-groups env HOME="/home/$1" USER="$1" LOGNAME="$1" "${@:2}"
}

fail() {
    echo "FAILED: $*" | head -n 20
    ((++failures))
}

# same WHAT EXPECTED ACTUAL
same() {
    ((++checks))
    [[ $2 == "$3" ]] || fail "$1: expected [$2], got [$3]"
}

# has WHAT PART TEXT
has() {
    ((++checks))
    [[ $3 == *"$2"* ]] || fail "$1: expected [$2] in [$3]"
}

# lacks WHAT PART TEXT
lacks() {
    ((++checks))
    [[ $3 != *"$2"* ]] || fail "$1: [$2] is in [$3]"
}

# Repeats a command until it succeeds. Only a hang takes three minutes.
await() {
    local give_up=$((SECONDS + 180))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < give_up)) || { fail "gave up waiting for: $*"; finish; }
        sleep 0.05
    done
}

on_slurm() { [[ -d $QFERRY_HOME/../slurm ]]; }
state() { squeue -h -t all -j "$1" -o %T; }
is_in() { [[ $(state "$1") == "$2" ]]; }
is_idle() { local left && left=$(squeue -h) && [[ -z $left ]]; }
is_empty() { [[ -z $(ls -A "$1") ]]; }
server_pid() { qferry status | sed -n 's/^pid: //p'; }

# A job that runs until the file go.NAME is made.
cat >gate <<'END'
#!/bin/sh
cd "$(dirname "$0")" && touch "up.$1"
until [ -e "go.$1" ]; do sleep 0.1; done
END
chmod 755 gate

finish() {
    lacks "the server's log" 'internal error' "$(cat "$QFERRY_HOME/server.log")"
    lacks "the server's log" $'\tat ' "$(cat "$QFERRY_HOME/server.log")"
    ((failures == 0)) || tail -n 20 "$QFERRY_HOME/server.log"
    echo "$checks checks, $failures failed"
    exit $((failures > 0))
}
