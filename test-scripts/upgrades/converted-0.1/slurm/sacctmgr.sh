#!/bin/bash
# Accounts, shares, QOS and limits. Written by qferry convert.
#
# Run it as root once slurmdbd answers, before slurmctld is restarted with accounting.conf.
# It can be run again, and must be when users are added: it enrols them.
set -euo pipefail

# sacctmgr, except that finding the work already done is no failure.
acct() {
    local said
    if ! said=$(sacctmgr --immediate "$@" 2>&1 </dev/null); then
        case $said in
            *'Nothing new added'* | *'already exists'* | *'Nothing modified'* | *'Already existing'*) ;;
            *) printf 'sacctmgr %s\n%s\n' "$*" "$said" >&2 && return 1 ;;
        esac
    fi
}

# The names of every user or account, but root.
all() {
    sacctmgr --noheader --parsable2 list "$1" "format=$1" | { grep -vx root || true; }
}

# Gives every login account, and any other user named, an account called after their Unix
# group. A user who has an account already keeps it.
enrol() {
    local -A known=() members=()
    local name uid gid group
    while read -r name; do known[$name]=1; done < <(all user)
    for name; do
        getent passwd "$name" >/dev/null || echo "warning: this host has no user $name" >&2
    done
    while IFS=: read -r name _ uid gid _; do
        if [[ -z ${known[$name]:-} ]] && ((uid > 0)) && [[ " $* " == *" $name "* ||
            ($uid -ge ${UID_MIN:-500} && $uid -ne 65534) ]]; then
            known[$name]=1
            members[$gid]+=${members[$gid]:+,}$name
        fi
    done < <(getent passwd; (($# == 0)) || getent passwd "$@")
    for gid in "${!members[@]}"; do
        group=$(getent group "$gid" | cut -d: -f1) || group=group$gid
        group=${group//[^[:alnum:]_.-]/_}
        acct add account "$group"
        acct add user "${members[$gid]}" "Account=$group"
    done
}

# every user|account KEY=VALUE...
every() {
    local kind=$1 names
    names=$(all "$kind" | paste -sd,)
    [[ -z $names ]] || acct modify "$kind" "$names" set "${@:2}"
}

# open_to_all ACCOUNT: any user may charge it.
open_to_all() {
    local users
    users=$(all user | paste -sd,)
    [[ -z $users ]] || acct add user "$users" "Account=$1"
}

# share_rest user|account SHARES NAME...: divides the shares among all who are not named.
share_rest() {
    local others
    mapfile -t others < <(all "$1" | grep -vxFf <(printf '%s\n' "${@:3}"))
    ((${#others[@]} == 0)) ||
        acct modify "$1" "$(IFS=, && echo "${others[*]}")" set "Fairshare=$(($2 / ${#others[@]} + 1))"
}

# in_partition USER PARTITION: makes room for settings that hold in that partition only.
in_partition() {
    local account
    account=$(sacctmgr --noheader --parsable2 list user "$1" format=DefaultAccount)
    [[ -z $account ]] || acct add user "$1" "Account=$account" "Partition=$2"
}

# The site. qferry reads these lines back, as long as their words are constants.
acct add cluster cluster
acct add qos part_short
acct add account lab
enrol boss late
share_rest account 400 lab
acct modify qos part_short set MaxJobsPerUser=3  # qmgr.txt:5
every account GrpTRES=mem=9000                # maui.cfg:9
acct modify account lab set GrpTRES=mem=64000 Fairshare=600  # maui.cfg:8
every user GrpTRES=cpu=6 MaxJobsAccrue=4      # maui.cfg:6
acct modify user boss set AdminLevel=Administrator  # qmgr.txt:16
acct modify user late set GrpTRES=cpu=2       # maui.cfg:7
