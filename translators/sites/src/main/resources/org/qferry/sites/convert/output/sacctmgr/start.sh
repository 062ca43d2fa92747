# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# Accounts, shares, QOS and limits. Written by qferry convert.
#
# usage: sacctmgr.sh [--dry-run] [--force]
#        sacctmgr.sh [--dry-run] --enrol [USER...]
#
# Run it as root on the head node once slurmdbd answers, before slurmctld is restarted with
# accounting.conf. The site's lines are at the end. Run again, it applies only those that have changed
# since, and enrols new people. What was changed or removed in the database meanwhile stays so.
#
#   --dry-run  prints the commands, and runs none
#   --force    sets every value of the site's lines, also where the database was changed
#   --enrol    only enrols: new people, or else the users named. This is qferry sync-users.
#
# Exits 1 if somebody could not be enrolled, and 2 if Slurm refused a change or did not answer.
set -eo pipefail # with -u, a bash before 4.4 stops at an empty array
export LC_ALL=C

fail() { echo "sacctmgr.sh: $*" >&2 && exit 2; }
warn() { echo "warning: $*" >&2; }

dry_run='' force='' only_enrol='' asked=() status=0
for word; do
    case $word in
        --dry-run) dry_run=1 ;;
        --force) force=1 ;;
        --enrol) only_enrol=1 ;;
        *) asked+=("$word") ;;
    esac
done
if [[ ${asked[*]:-} == -* || $only_enrol$force == 11 || (${#asked[@]} -gt 0 && -z $only_enrol) ]]; then
    fail 'usage: sacctmgr.sh [--dry-run] [--force | --enrol [USER...]]'
fi

conf=${SLURM_CONF:-/etc/slurm/slurm.conf}
if grep -Hns '^#Include accounting.conf' "$conf" >&2; then
    fail 'first take the # off these lines, or their limits will not be in force'
fi
setting() { sed -nE "s/^\s*$1\s*=\s*([^#[:space:]]+).*/\1/Ip" "$conf" | tail -n 1; }
state=$(setting StateSaveLocation) || fail "cannot read $conf"
state=${state:-/var/spool}
journal=$state/qferry/accounts
