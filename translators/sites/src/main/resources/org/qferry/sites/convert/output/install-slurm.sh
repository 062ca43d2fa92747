#!/bin/bash
# Installs the files beside it, and starts Slurm in the order that it needs. Written by qferry convert.
#
# usage: install-slurm.sh head | node | login
#
# Run it as root: first on the head node, then on each compute node and login node. Each needs Slurm
# with its Lua plugin, an account called slurm, and the same munge key. The head node also needs
# slurmdbd and MariaDB. It can be run again. A file that it replaces is kept, with a number.
set -euo pipefail
cd "$(dirname "$0")"
etc=/etc/slurm

fail() { echo "install-slurm.sh: $*" >&2 && exit 2; }
step() { echo "== $*"; }

# put FILE MODE [OWNER [TARGET]]. The accounting lines of slurm.conf are switched on.
put() {
    local target=${4:-$etc/$1} draft
    draft=$(mktemp)
    sed 's/^#Include accounting.conf/Include accounting.conf/' "$1" >"$draft"
    cmp -s "$draft" "$target" || install --backup=numbered -m "$2" -o "${3:-root}" "$draft" "$target"
    rm "$draft"
}

start() { systemctl enable "$1" && systemctl restart "$1"; }

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "$1 does not answer; see journalctl -u $1"
        sleep 1
    done
}

set_up_head() {
    step 'The database. slurmdbd is known to it by its Unix account, and needs no password.'
    install -d -o slurm -g slurm /var/spool/slurmctld
    put slurmdbd.conf 600 slurm
    systemctl enable --now mariadb
    await mariadb mysql --execute=''
    mysql --execute="CREATE DATABASE IF NOT EXISTS slurm_acct_db;
        CREATE USER IF NOT EXISTS slurm@localhost IDENTIFIED WITH unix_socket;
        GRANT ALL ON slurm_acct_db.* TO slurm@localhost"
    start slurmdbd
    await slurmdbd sacctmgr list cluster

    step 'Accounts, QOS and limits, which slurmctld must find when it starts.'
    "$etc/sacctmgr.sh"

    step 'The controller.'
    start slurmctld
    await slurmctld scontrol show config
    if grep -q '^limit_licence ' sacctmgr.sh; then "$etc/sacctmgr.sh"; fi
    if [[ -f scontrol.sh ]]; then "$etc/scontrol.sh"; fi
    if [[ -f queue-windows.cron ]]; then put queue-windows.cron 644 root /etc/cron.d/slurm-queue-windows; fi
}

set_up_node() {
    step 'The node.'
    install -d /var/spool/slurmd
    start slurmd
}

set_up_login() { :; }

# install_as ROLE FILE...
install_as() {
    local file
    [[ $1 =~ ^(head|node|login)$ ]] || fail 'usage: install-slurm.sh head | node | login'
    ((EUID == 0)) || fail 'run it as root'
    id slurm >/dev/null 2>&1 || fail 'this host has no account called slurm; install Slurm first'
    step "The files, in $etc."
    install -d "$etc"
    for file in "${@:2}"; do
        if [[ -x $file ]]; then put "$file" 755; else put "$file" 644; fi
    done
    systemctl enable --now munge
    "set_up_$1"
    step 'Done.'
}

