# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# One answer of Slurm's serves many commands.
# Needs root: they start servers of their own.

test_a_caller_sees_their_own_change_from_any_login_node() {
    only_on_slurm
    other=$SITE/second-login
    QFERRY_HOME=$other qferry start --shared --backend slurm --site "$SITE/site"
    trap 'QFERRY_HOME=$other qferry stop' EXIT
    there() { as user1 env QFERRY_HOME="$other" qstat "$@" | awk -v id="$id" '$1 == id { print $2, $5 }'; }
    # Each listing is asked for while the one before is recent enough to be used again.
    for _ in 1 2 3; do
        id=$(submit -h -N before gate)
        is 'before H' "$(there)"
        as user1 qalter -N after "$id"
        is 'after H' "$(there)"
        as user1 qdel "$id"
        is 'after C' "$(there "$id")"
        native=$(sbatch_as user1 -H --wrap true)
        has " H " "$(as user1 env QFERRY_HOME="$other" qstat "$native")"
        scancel "$native"
    done
}

test_a_shared_answer_shows_no_job_that_slurm_hides() {
    only_on_slurm
    id=$(submit -h -N secret gate)
    has secret "$(as user2 qstat)"
    reconfigure PrivateData=jobs
    trap 'qdel "$id"; reconfigure undo' EXIT
    hidden() { qstat >/dev/null && as user1 qstat >/dev/null && [[ $(as user2 qstat) != *secret* ]]; }
    eventually hidden
    for _ in 1 2 3; do hidden; done
    has secret "$(as user1 qstat)"
}
