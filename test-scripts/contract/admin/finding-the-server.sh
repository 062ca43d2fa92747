# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Commands that come with no environment, as from cron, ssh, sudo or a portal.
# Needs root: they start and stop shared servers.

# bare USER COMMAND...: with no variable at all. The site's Java is the one on the system's PATH.
bare() { as "$1" env -i "$(command -v "$2")" "${@:3}"; }

personal_home() { echo "$(getent passwd "$1" | cut -d: -f6)/.local/state/qferry/head"; }

test_an_empty_environment_finds_the_shared_server() {
    chmod 777 .
    echo hostname >where
    id=$(bare user1 qsub -d "$PWD" -l nodes=n02 -j oe -o out where)
    becomes 'C 0' attribute "$id" job_state exit_status
    is n02 "$(<out)"
    is n03 "$(bare user2 bsub -K -m n03 -o lsf.out hostname >/dev/null 2>&1 && grep -x 'n0.' lsf.out)"
    has "$id" "$(bare user1 qstat)"
    has "home: $QFERRY_HOME" "$(bare user1 qferry status)"
    has "$QFERRY_HOME" "$(bare user1 qferry env)"
    has "Job ${id%.*}" "$(bare user1 qferry why "$id")"
    printf '#PBS -l nodes=n04\nhostname\n' >where
    is n04 "$(bare user1 qferry run where)"
    exits 3 as user1 env QFERRY_HOME="$PWD/own" qferry status
    test ! -e "$(personal_home user1)"
}

test_a_stopped_shared_server_is_not_replaced_by_a_personal_one() {
    trap 'qferry start' EXIT
    qferry stop
    for command in 'qsub gate' 'bsub true' qstat 'qferry run gate' 'qferry why 1'; do
        # shellcheck disable=SC2086  # It is a command and its arguments.
        exits 75 bare user1 $command
        has "the shared server in $QFERRY_HOME is not running" "$said"
    done
    exits 3 bare user1 qferry status
    exits 2 bare user1 qferry start
    has 'set QFERRY_HOME' "$said"
    test ! -e "$(personal_home user1)"
}

found_home() { bare user1 qferry env | sed -n "s/^export QFERRY_HOME='\\?\\([^']*\\).*/\\1/p"; }

test_the_shared_home_is_moved_made_personal_and_removed() {
    trial=$SITE/trial
    trap 'QFERRY_HOME=$trial qferry stop; qferry start' EXIT
    QFERRY_HOME=$trial exits 0 qferry start --shared
    has "still go to the shared server that is running in $QFERRY_HOME" "$said"
    is "$QFERRY_HOME" "$(found_home)"

    qferry stop
    QFERRY_HOME=$trial qferry start
    is "$trial" "$(found_home)"
    QFERRY_HOME=$trial qferry start --no-shared
    is "$(personal_home user1)" "$(found_home)"
    QFERRY_HOME=$trial qferry start --shared
    QFERRY_HOME=$trial qferry stop
    is "$trial" "$(found_home)"
    rm -r "$trial"
    is "$(personal_home user1)" "$(found_home)"

    # Whoever makes a folder in its place gets nobody's commands.
    install -d -o user2 "$trial"
    echo shared=true >"$trial/settings"
    is "$(personal_home user1)" "$(found_home)"
    rm -r "$trial"
}

test_a_personal_server_beside_slurm_sends_jobs_to_slurm() {
    only_on_slurm
    chmod 777 .
    own=(as user1 env -i QFERRY_HOME="$PWD/own" PATH="$PATH")
    trap '"${own[@]}" qferry stop' EXIT
    printf '#PBS -q short -l nodes=n02\nhostname\n' >where
    id=$("${own[@]}" qsub -h -N personal where)
    is personal "$(squeue -h -j "${id%.*}" -o %j)"
    "${own[@]}" qdel "$id"
    is n02 "$("${own[@]}" qferry run where)"

    "${own[@]}" qferry start --backend builtin
    "${own[@]}" qferry stop
    is head "$(echo hostname | "${own[@]}" qferry run -)"
}

test_an_empty_environment_reaches_the_slurm_that_the_server_was_given() {
    only_on_slurm
    cp "$SLURM_CONF" own.conf
    mkdir bin
    ln -s "$(dirname "$(command -v sbatch)")"/s{batch,cancel,control,info,acct,acctmgr,run,alloc,share,prio} bin
    # By account, since the server asks Slurm too, for its logs.
    printf '#!/bin/sh\necho "$SLURM_CONF" >%q/seen-by-"$(id -un)"\nexec %q "$@"\n' "$PWD" "$(command -v squeue)" >bin/squeue
    chmod 777 . bin/squeue
    trap 'qferry stop; qferry start' EXIT
    qferry stop
    SLURM_CONF=$PWD/own.conf QFERRY_SLURM_BIN=$PWD/bin qferry start

    # A listing would be the server's own question, and a change is the caller's.
    exits 153 bare user1 qdel 999999
    is "$PWD/own.conf" "$(<seen-by-user1)"
    as user1 qstat >/dev/null
    is "$SLURM_CONF" "$(<seen-by-user1)"
}

test_the_server_starts_while_the_controller_is_down() {
    only_on_slurm
    be_impatient
    qferry stop
    stop_controller
    trap start_controller EXIT
    exits 0 "${impatient[@]}" qferry start --backend slurm
    has 'the server is up, but Slurm did not answer' "$said"
}
