#!/bin/bash
# Standing reservations. Written by qferry convert.
#
# usage: scontrol.sh [--force NAME...]
#
# Run it as root on the head node once slurmctld is up. The site's lines are at the end. Run again, it
# applies only those that have changed since: a reservation that was changed or deleted with scontrol
# stays so, unless --force names it. Slurm takes Duration=UNLIMITED as a year, so run this daily from
# cron to make such a one again when it has run out.
set -eo pipefail # with -u, a bash before 4.4 stops at an empty array
export LC_ALL=C
unset SLURM_TIME_FORMAT

fail() { echo "scontrol.sh: $*" >&2 && exit 2; }
warn() { echo "warning: $*" >&2; }

[[ $* =~ ^(--force\ .+)?$ ]] || fail 'usage: scontrol.sh [--force NAME...]'
forced=" ${*:2} "
state=$(sed -nE 's/^\s*StateSaveLocation\s*=\s*([^#[:space:]]+).*/\1/Ip' "${SLURM_CONF:-/etc/slurm/slurm.conf}")
# A file for each reservation, with its words as last applied, and how Slurm showed it then.
journal=${state:-/var/spool}/qferry/reservations
{ mkdir -p "$journal" && exec 9>"$journal.lock"; } 2>/dev/null || fail "cannot write to $journal; run this as root"
flock 9
reservations=$(scontrol --oneliner show reservation) || fail 'slurmctld does not answer'
declare -A is_wanted=()

shown() { grep -F "ReservationName=$1 " <<<"$reservations" || true; }

# field KEY WORDS
field() { if [[ " $2" =~ \ $1=([^ ]*) ]]; then echo "${BASH_REMATCH[1]}"; fi; }

# with KEY=VALUE WORDS
with() { echo "${2/" ${1%%=*}=$(field "${1%%=*}" "$2") "/" $1 "}"; }

# terms SHOWN WORDS: what only a command changes. Days go by, and Slurm picks the nodes of a NodeCnt.
terms() {
    local key nodes=Nodes
    [[ $2 != *NodeCnt=* ]] || nodes=NodeCnt
    for key in $nodes Duration Users Groups Accounts Flags AllowedPartitions; do field "$key" "$1"; done
    field StartTime "$1" | cut -dT -f2
}

# record NAME WORDS SHOWN
record() { printf '%s\n' "$2" "$3" >"$journal/.new" && mv "$journal/.new" "$journal/$1"; }

# scontrol create, where StartTime=Mon,Tue@08:00:00 is that time on the next of those days.
create() {
    local word dated=() ahead
    for word; do
        if [[ $word == StartTime=*@* ]]; then
            for ahead in 0 1 2 3 4 5 6 7; do
                if [[ ${word%@*} == *$(date -d "+$ahead days" +%a)* ]] &&
                    [[ $ahead -gt 0 || ${word#*@} > $(date +%T) ]]; then
                    break
                fi
            done
            word=StartTime=$(date -d "+$ahead days" +%F)T${word#*@}
        fi
        dated+=("$word")
    done
    if ! scontrol create "${dated[@]}"; then
        # Maui lets reservations share a node. Slurm must be told, and later releases look further ahead for that.
        scontrol create "${dated[@]/#Flags=/Flags=OVERLAP,}" || exit 2
        warn "${1#*=} shares nodes with another reservation; while both hold, the jobs of either may run there"
    fi
    record "${1#*=}" "$*" "$(scontrol --oneliner show reservation "${1#*=}")"
}

replace() {
    record "${1#*=}" "$*" replacing
    if [[ -z $(shown "${1#*=}") ]] || scontrol delete "$1"; then
        create "$@"
    else
        warn "${1#*=} is in use; run this again when its jobs have ended"
    fi
}

# update OLD_WORDS OLD_SHOWN WORD...: fails unless the changed words are such as can be set in place.
update() {
    local name=${3#*=} word key now changes=() was=$2
    now=$(shown "$name")
    [[ $(tr ' ' '\n' <<<"$1" | cut -d= -f1) == "$(printf '%s\n' "${@:3}" | cut -d= -f1)" ]] || return 1
    for word in "${@:4}"; do
        key=${word%%=*}
        [[ " $1 " != *" $word "* ]] || continue
        [[ $key =~ ^(Nodes|NodeCnt|Users|Groups|Duration)$ ]] || return 1
        if [[ $(field "$key" "$now") == "$(field "$key" "$2")" ]]; then
            changes+=("$word")
        elif [[ $(field "$key" "$now") != "${word#*=}" ]]; then
            warn "$name has $key=$(field "$key" "$now"), which is kept. To follow this script: scontrol update $3 $word"
        fi
    done
    ((${#changes[@]} == 0)) || scontrol update "$3" "${changes[@]}" || exit 2
    now=$(scontrol --oneliner show reservation "$name")
    for word in "${changes[@]}"; do
        key=${word%%=*}
        was=$(with "$key=$(field "$key" "$now")" "$was")
    done
    record "$name" "${*:3}" "$was"
}

reserve() {
    local name=${1#*=} now word words='' was='' earlier=${0%scontrol.sh}.earlier/scontrol.sh
    is_wanted[$name]=1 now=$(shown "$name")
    if [[ -f $journal/$name ]]; then
        { read -r words && read -r was; } <"$journal/$name"
    elif [[ -f $earlier ]]; then
        # The script that this one replaced kept no journal, but its lines say what it had made.
        words=$(sed -nE "s/^reserve ($1 )/\1/p" "$earlier") was=$now
        for word in $words; do
            [[ ! $word =~ ^(Nodes=|Users=|Groups=|Duration=[0-9]) ]] || was=$(with "$word" "$was")
        done
    fi
    if [[ $forced == *" $name "* || $was == replacing ]]; then
        replace "$@"
    elif [[ -z $now && (-z $words || ($words == *Duration=UNLIMITED* && -n $was &&
        $(field EndTime "$was") < $(date +%FT%T))) ]]; then
        create "$@"
    elif [[ -z $now ]]; then
        [[ $words == "$*" && -f $journal/$name ]] ||
            warn "$name was deleted, and is not made again. To follow this script, run it with --force $name"
        record "$name" "$*" ''
    elif [[ ${words:-$*} == "$*" ]]; then
        [[ -f $journal/$name && -n $was ]] || record "$name" "$*" "$now"
    elif update "$words" "$was" "$@"; then
        return
    elif [[ $(terms "$now" "$words") == "$(terms "$was" "$words")" ]]; then
        replace "$@"
    else
        warn "$name was changed with scontrol, and is kept. To follow this script, run it with --force $name"
        record "$name" "$*" "$was"
    fi
}

# Those whose lines are gone.
release_the_rest() {
    local file name words was now
    for file in "$journal"/*; do
        name=${file##*/}
        [[ -f $file && -z ${is_wanted[$name]:-} ]] || continue
        { read -r words && read -r was; } <"$file"
        now=$(shown "$name")
        if [[ -n $now && $(terms "$now" "$words") != "$(terms "$was" "$words")" ]]; then
            warn "$name was changed with scontrol, and is kept. To follow this script: scontrol delete ReservationName=$name"
        elif [[ -n $now ]] && ! scontrol delete "ReservationName=$name"; then
            warn "$name is in use; run this again when its jobs have ended"
            continue
        fi
        rm "$file"
    done
}

# Only if all of the site's lines were read: a signal, too, leads here.
trap 'exit 130' INT TERM HUP
trap '(($? == 0)) || exit 2; release_the_rest' EXIT

# The site. qferry reads these lines back, as long as their words are constants.
