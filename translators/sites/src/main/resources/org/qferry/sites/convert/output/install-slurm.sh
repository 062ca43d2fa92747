#!/bin/bash
# Installs the files beside it, and starts Slurm in the order that it needs. Written by qferry convert.
#
# usage: install-slurm.sh head | node | login
#
# Run it as root: first on the head node, then on each compute node and login node. Each needs Slurm
# with its Lua plugin, an account called slurm, and the same munge key. The head node also needs
# slurmdbd and MariaDB.
#
# Run again, it installs only what has changed in these files since, and keeps what was changed in the
# installed ones. If both changed the same lines, it installs nothing and says what to do. A file that
# it replaces is kept, with a number.
set -euo pipefail
cd "$(dirname "$0")"
etc=/etc/slurm
# Each file as this folder had it when it was last installed, and what is left to do for those.
record=$etc/.installed

fail() { echo "install-slurm.sh: $*" >&2 && exit 2; }
step() { echo "== $*"; }

target_of() { if [[ $1 == *.cron ]]; then echo "/etc/cron.d/slurm-${1%.cron}"; else echo "$etc/$1"; fi; }
switched_on() { sed 's/^#Include accounting.conf/Include accounting.conf/' "$1"; }

# A line for each word, marked with what its line is about, and set between two that name its key.
words_apart() {
    awk '!/^[^#]*[A-Za-z+]=/ { print "W\037" $0; print "E"; next }
        {
            about = rest = $0
            if (match(about, /Name=[^ ]*/)) about = substr(about, 1, RSTART + RLENGTH - 1)
            else if (about ~ /^[^ ]*=/) sub(/=.*/, "", about)
            else sub(/[^ ]*=.*/, "", about)
            print "-" about
            while (match(rest, /^ *[^ #]+/)) {
                key = word = substr(rest, 1, RLENGTH); rest = substr(rest, RLENGTH + 1)
                sub(/=.*/, "", key)
                print "-" about key; print "W" about "\037" word; print "+" about key
            }
            print "+" about; print "W" about "\037" rest; print "E" about
        }' "$1"
}

# merge_words RESULT INSTALLED BASE NEW. One line holds all of a partition's settings, and diff3 takes even
# changes to neighbouring lines for a conflict. It fails if both added a key to one line.
merge_words() {
    words_apart "$2" >"$work/1" && words_apart "$3" >"$work/2" && words_apart "$4" >"$work/3" &&
        diff3 -amE "$work"/{1,2,3} >"$work/words" &&
        awk '/^W/ { word = substr($0, index($0, "\037") + 1); printf "%s", word }
            /^W[^\037]*(Name=|acct |every )/ && sub(/=.*/, "", word) && had[tolower(word)]++ { exit 1 }
            /^E/ { print ""; split("", had) }' "$work/words" >"$work/lines" &&
        cp "$work/lines" "$1"
}

named_twice() {
    {
        grep -ioE '^PartitionName=\S+' "$1" | grep -vi =DEFAULT || true
        sed -nE '/^NodeName=DEFAULT\s/Id; s/^NodeName=(\S+).*/\1/Ip' "$1" | xargs -rn 1 scontrol show hostnames
    } | sort | uniq -d | sed -n 1,5p | xargs
}

# plan FILE: writes $work/new/FILE, and $work/result/FILE if the installed file is to change.
plan() {
    local new=$work/new/$1 result=$work/result/$1 base=$record/$1 target twice merge=$etc/.conflicts/$1
    target=$(target_of "$1")
    switched_on "$1" >"$new"
    if cmp -s "$new" "$base" || cmp -s "$new" "$target"; then
        return
    elif [[ ! -e $target && -e $base ]]; then
        echo "warning: $target was removed, and is not put back. To have it, remove $base too" >&2
        return
    elif [[ ! -e $target || (! -e $base && -z $was_converted) ]]; then
        cp "$new" "$result"
        return
    elif [[ ! -e $base ]]; then
        # It was copied here by hand. If that was from this folder, convert has kept the original.
        base=$work/base
        if [[ -e .earlier/$1 ]]; then switched_on ".earlier/$1"; fi >"$base"
        if switched_on "$target" | cmp -s - "$base" || switched_on "$target" | cmp -s - "$new"; then
            cp "$new" "$result"
            return
        fi
    fi
    if diff3 -amE -L "$target" -L before -L "$1" "$target" "$base" "$new" >"$result" ||
        merge_words "$result" "$target" "$base" "$new"; then
        [[ $1 == slurm.conf ]] || return 0
        twice=$(named_twice "$result")
        [[ -n $twice ]] || return 0
        printf '%s\n' "<<<<<<< $target and $1 both added $twice." '>>>>>>> Remove one of each, and these two lines.' >>"$result"
    fi
    # What was settled counts only for the very same conflict.
    if ! cmp -s "$result" "$merge.as-found" || [[ ! -e $merge ]]; then
        install -d -m 700 "${merge%/*}"
        cp "$result" "$merge.as-found" && cp --backup=numbered "$result" "$merge"
    fi
    if grep -qE '^(<{7}|>{7}) ' "$merge"; then
        echo "$target and $1 both have changes that do not go together. Settle them in $merge:" >&2
        sed -nE '/^<{7} /,/^>{7} /s/^/    /p' "$merge" | sed 40q >&2 || true
        conflicts=1
    else
        cp "$merge" "$result"
    fi
}

# put FILE. The record comes last, so that an interrupted run is taken up.
put() {
    local result=$work/result/$1 target
    target=$(target_of "$1")
    if [[ -e $result ]] && ! cmp -s "$result" "$target"; then
        case $1 in
            slurmdbd.conf) touch "$record/.restart-slurmdbd" ;;
            *.conf | *.conf.*) touch "$record"/.restart-{slurmctld,slurmd} ;;
        esac
        if [[ -e $target ]]; then
            cp --force --backup=numbered --preserve "$target" "$target"
            cp --attributes-only --preserve=mode,ownership "$target" "$target.new~" && cat "$result" >"$target.new~"
            mv "$target.new~" "$(readlink -f "$target")"
        elif [[ $1 == slurmdbd.conf ]]; then
            install -m 600 -o slurm "$result" "$target.new~" && mv "$target.new~" "$target"
        else
            install -m "$([[ -x $1 ]] && echo 755 || echo 644)" "$result" "$target.new~" && mv "$target.new~" "$target"
        fi
        echo "$target"
    fi
    mv "$work/new/$1" "$record/$1"
    rm -f "$etc/.conflicts/$1"{,.as-found}
}

# Those that this folder no longer has.
remove_the_rest() {
    local base target
    for base in "$record"/*; do
        [[ -e $base && ! -e ${base##*/} ]] || continue
        target=$(target_of "${base##*/}")
        if cmp -s "$base" "$target"; then
            rm "$target"
        elif [[ -e $target ]]; then
            echo "warning: $target is no longer among these files. It was edited, and is kept" >&2
        fi
        if [[ $base == */scontrol.sh ]]; then
            echo 'warning: the site has no standing reservations now. Remove them with scontrol delete' >&2
        fi
        rm "$base"
    done
}

put_files() {
    local file conflicts='' was_converted=''
    install -d "$etc"
    install -d -m 700 "$record"
    exec 9>"$record/.lock" && flock 9
    work=$(mktemp -d "$record/.work.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    mkdir "$work"/{new,result}
    if grep -qs '^# Written by qferry convert' "$etc/slurm.conf"; then was_converted=1; fi
    for file; do plan "$file"; done
    [[ -z $conflicts ]] || fail 'nothing is installed. Take the markers out, and run this again'
    for file in sacctmgr.sh scontrol.sh; do
        # One that kept no journal tells its successor what it had applied.
        if [[ -e $etc/$file ]] && ! grep -q '^journal=' "$etc/$file"; then install -D "$etc/$file" "$etc/.earlier/$file"; fi
    done
    for file; do put "$file"; done
    remove_the_rest
}

# A daemon is restarted only if its files have changed.
start() {
    systemctl enable "$1"
    if [[ -e $record/.restart-$1 ]]; then systemctl restart "$1"; else systemctl start "$1"; fi 9>&-
    rm -f "$record/.restart-$1"
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "$1 does not answer; see journalctl -u $1"
        sleep 1
    done
}

# "PartitionName=NAME KEY=VALUE" for each setting in force, and a line for each node's draining.
in_force() {
    scontrol --all --oneliner show partition |
        awk '/^PartitionName=/ { for (i = 2; i <= NF; i++) if ($i !~ /^(Total[A-Za-z]*|TRES)=/) print $1, $i }'
    sinfo --all --noheader --Node --format='%N %T' | sort -u |
        awk '{ print "NodeName=" $1, "State=" ($2 ~ /^drain/ ? "DRAIN" : "RESUME") }'
}

# A restart forgets what scontrol has changed in partitions, and drains the nodes that slurm.conf drains.
start_controller() {
    local first setting
    if [[ -e $record/.restart-slurmctld && -e $record/.as-started && ! -e $record/.before-restart ]] &&
        scontrol ping >/dev/null 2>&1; then
        in_force >"$work/state" && mv "$work/state" "$record/.before-restart"
    fi
    if [[ -e $record/.restart-slurmctld || ! -e $record/.as-started ]]; then touch "$record/.starting"; fi
    start slurmctld
    await slurmctld scontrol show config
    if [[ -e $record/.starting ]]; then in_force >"$record/.started" && rm "$record/.starting"; fi
    if [[ -e $record/.before-restart ]]; then
        while read -r first setting; do
            if ! grep -qF "$first " "$record/.started"; then
                if [[ $setting != Nodes=* ]] || grep -qF "$first " "$record/.as-started"; then continue; fi
                # shellcheck disable=SC2046 # a word for each setting
                scontrol create "$first" $(awk -v name="$first" '$1 == name { print $2 }' "$record/.before-restart" |
                    grep -E '^(Nodes|State|Hidden|Default|Priority[A-Za-z]+|(Allow|Deny)[A-Za-z]+|(Max|Min|Default)(Time|Nodes))=' |
                    grep -vE '=(ALL|NONE|\(null\))$') || echo "warning: $first could not be made again" >&2
            elif grep -qxF "$(grep -F "$first ${setting%%=*}=" "$record/.as-started")" "$record/.started"; then
                echo "scontrol update $first $setting"
                scontrol update "$first" "$setting" || echo "warning: $first had $setting, which could not be set again" >&2
            elif [[ $first == PartitionName=* ]]; then
                echo "warning: $first had $setting, but slurm.conf has changed that too, and holds" >&2
            fi
        done < <(grep -vxFf "$record/.as-started" "$record/.before-restart" | grep -vxFf "$record/.started")
        rm "$record/.before-restart"
    fi
    if [[ -e $record/.started ]]; then mv "$record/.started" "$record/.as-started"; fi
}

set_up_head() {
    step 'The database. slurmdbd is known to it by its Unix account, and needs no password.'
    [[ -d /var/spool/slurmctld ]] || install -d -o slurm -g slurm /var/spool/slurmctld
    systemctl enable --now mariadb 9>&-
    await mariadb mysql --execute=''
    if [[ ! -e $record/.database ]]; then
        mysql --execute="CREATE DATABASE IF NOT EXISTS slurm_acct_db;
            CREATE USER IF NOT EXISTS slurm@localhost IDENTIFIED WITH unix_socket;
            GRANT ALL ON slurm_acct_db.* TO slurm@localhost"
        touch "$record/.database"
    fi
    start slurmdbd
    await slurmdbd sacctmgr list cluster

    step 'Accounts, QOS and limits, which slurmctld must find when it starts.'
    "$etc/sacctmgr.sh"

    step 'The controller.'
    start_controller
    if grep -q '^limit_licence ' "$etc/sacctmgr.sh"; then "$etc/sacctmgr.sh"; fi
    if [[ -f $etc/scontrol.sh ]]; then "$etc/scontrol.sh"; fi
}

set_up_node() {
    step 'The node.'
    [[ -d /var/spool/slurmd ]] || install -d /var/spool/slurmd
    start slurmd
}

set_up_login() { :; }

# install_as ROLE FILE...
install_as() {
    local role=$1
    [[ $role =~ ^(head|node|login)$ ]] || fail 'usage: install-slurm.sh head | node | login'
    ((EUID == 0)) || fail 'run it as root'
    id slurm >/dev/null 2>&1 || fail 'this host has no account called slurm; install Slurm first'
    shift
    if [[ $role == head ]]; then set -- "$@" slurmdbd.conf; fi
    if [[ $role == head && -f queue-windows.cron ]]; then set -- "$@" queue-windows.cron; fi
    step "The files, in $etc."
    put_files "$@"
    systemctl enable --now munge 9>&-
    "set_up_$role"
    step 'Done.'
}

