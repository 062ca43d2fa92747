#!/bin/bash
# Accounts, shares, QOS and limits. Written by qferry convert.
#
# Run it as root on the head node once slurmdbd answers, before slurmctld is restarted with
# accounting.conf.
# It can be run again, and must be when users are added: it enrols them.
set -euo pipefail

conf=${SLURM_CONF:-/etc/slurm/slurm.conf}
if grep -Hns '^#Include accounting.conf' "$conf" >&2; then
    echo 'sacctmgr.sh: first take the # off these lines, or their limits will not be in force' >&2
    exit 1
fi

# sacctmgr, except that finding the work already done is no failure.
acct() {
    local said
    if ! said=$(sacctmgr --immediate "$@" 2>&1 </dev/null); then
        case $said in
            *'Nothing new added'* | *'already exists'* | *'Nothing modified'* | *'Already existing'*) ;;
            *"Request didn't affect anything"* | *'Data has not changed'*) ;;
            *) printf 'sacctmgr %s\n%s\n' "$*" "$said" >&2 && return 1 ;;
        esac
    fi
}

# add_cluster NAME. From 24.11, a slurmctld that has run without slurmdbd has made up an id for
# the cluster, and does not start if the database has another. Without the file that holds the
# id, it takes the database's; its jobs are kept.
add_cluster() {
    local file registered
    acct add cluster "$1"
    file=$(sed -nE 's/^\s*StateSaveLocation\s*=\s*([^#[:space:]]+).*/\1/Ip' "$conf" 2>/dev/null || true)/clustername
    if grep -qs "^$1|" "$file"; then
        registered=$(sacctmgr --noheader --parsable2 list cluster "$1" format=ControlHost)
        [[ -n $registered ]] || rm "$file"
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

# limit_licence license/NAME NUMBER, for each user. slurmctld makes a licence known when it starts.
limit_licence() {
    if sacctmgr --noheader --parsable2 list tres format=Type,Name | grep -ixF "${1/\//|}" >/dev/null; then
        every user "GrpTRES=$1=$2"
    else
        echo "warning: $1 is not limited yet; run this again once slurmctld is up" >&2
    fi
}

# share_rest user|account SHARES NAME...: divides the shares among all who are not named.
share_rest() {
    local others
    mapfile -t others < <(all "$1" | grep -vxFf <(printf '%s\n' "${@:3}"))
    ((${#others[@]} == 0)) ||
        acct modify "$1" "$(IFS=, && echo "${others[*]}")" set "Fairshare=$(($2 / ${#others[@]} + 1))"
}

# The site. qferry reads these lines back, as long as their words are constants.
