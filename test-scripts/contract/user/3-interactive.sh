# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Jobs that their submitter waits for, or talks to.

test_bsub_k_gives_the_jobs_status() {
    exits 5 bsub -K -o out 'echo said; exit 5'
    has '<<Job is finished>>' "$said"
    has said "$(<out)"
}

test_bsub_i_has_the_callers_streams() {
    # Needs real Slurm: salloc and srun are not recorded.
    exits 6 bsub -I -n 2 -m n02 'read line; echo "got $line on $LSB_HOSTS in $PWD"; exit 6' <<<piped
    has '<<Starting on n02>>' "$said"
    has "got piped on n02 n02 in $PWD" "$said"
    id=$(sed -n 's/^Job <\([0-9]*\)>.*/\1/p' <<<"$said")
    becomes 'EXIT 6' field "$id" 'stat exit_code'
}

test_bsub_is_has_a_terminal() {
    # Needs real Slurm: salloc and srun are not recorded.
    on_terminal 'stty rows 31 cols 97; bsub -Is sh'
    shows '<<Starting on'
    types 'echo "size $(stty size) $LSB_INTERACTIVE"; exit 4'
    terminal_ends_with 4
    has 'size 31 97 Y' "$(<screen)"
}

test_qsub_i_gives_a_shell_in_the_job() {
    # Needs real Slurm: salloc and srun are not recorded.
    on_terminal "qsub -I -d '$PWD' -l nodes=2:ppn=2:ib"
    shows ' ready'
    id=$(sed -n 's/.*qsub: job \(.*\) ready.*/\1/p' screen)
    is R "$(state "$id")"
    types 'echo $PBS_JOBID $PBS_ENVIRONMENT $(sort $PBS_NODEFILE) $(srun printenv SLURMD_NODENAME </dev/null | sort) >world; exit'
    terminal_ends_with 0
    is "$id PBS_INTERACTIVE n01 n01 n02 n02 n01 n01 n02 n02" "$(<world)"
    has "qsub: job $id completed" "$(<screen)"
    becomes 'C 0' attribute "$id" job_state exit_status
}

test_an_interactive_job_ends_with_its_caller() {
    # Needs real Slurm: salloc and srun are not recorded.
    bsub -I ./gate job >running &
    running=$!
    bsub -I -H true >waiting &
    waiting=$!
    started job
    eventually grep -q submitted waiting
    kill -HUP $running $waiting
    while read -r id; do
        becomes EXIT field "$id" stat
    done < <(sed -n 's/^Job <\([0-9]*\)>.*/\1/p' running waiting)
    is 2 "$(cat running waiting | grep -c '^Job <')"
}

test_a_cancelled_interactive_job_lets_its_caller_go() {
    # Needs real Slurm: salloc and srun are not recorded.
    on_terminal 'qsub -I -h'
    shows 'to start'
    qdel "$(sed -n 's/.*waiting for job \(.*\) to start.*/\1/p' screen)"
    terminal_ends_with 1
    has 'apparently deleted' "$(<screen)"
}

# An X server of a size that no other has. Its cookie is in /tmp, which Slurm's nodes cannot see,
# so that a job there gets in only by forwarding.
start_display() {
    XAUTHORITY=$(mktemp -p /tmp)
    export XAUTHORITY
    cookie=$(mcookie)
    xauth add :0 . "$cookie"
    Xvfb -displayfd 8 -screen 0 321x123x8 -auth "$XAUTHORITY" -listen tcp -nolisten unix -nolisten local 8>display &
    trap 'kill '$!'; rm -f "$XAUTHORITY"; touch go' EXIT
    eventually test -s display
    DISPLAY=localhost:$(<display).0
    export DISPLAY
    xauth add "$DISPLAY" . "$cookie"
}

slurm_command() { (eval "$(qferry env slurm)" && "$@"); }

test_x11_reaches_the_callers_display() {
    # Needs root: it has an X server installed.
    only_on builtin slurmdbd
    start_display
    on_terminal "qsub -I -X -d '$PWD'"
    has 321x123 "$(bsub -I -XF xdpyinfo)"
    has 321x123 "$(slurm_command srun --x11 xdpyinfo)"
    has 321x123 "$(slurm_command srun --spankx11 xdpyinfo)"
    shows ' ready'
    types 'xdpyinfo >seen; exit'
    terminal_ends_with 0
    has 321x123 "$(<seen)"
}

# every_x11_command_says TEXT
every_x11_command_says() {
    exits 255 bsub -I -XF touch ran
    has "$1" "$said"
    if on_slurm; then
        # The status is that of Slurm's own srun.
        said=$(slurm_command srun --spankx11 touch ran 2>&1) && fail 'srun succeeded'
    else
        exits 1 slurm_command srun --spankx11 touch ran
    fi
    has "$1" "$said"
    on_terminal 'qsub -I -X; echo status $?'
    terminal_ends_with 0
    has "$1" "$(<screen)"
    lacks 'status 0' "$(<screen)"
    test ! -e ran
}

test_x11_with_no_display_says_so() {
    # Needs real Slurm: salloc and srun are not recorded.
    unset DISPLAY
    only_on builtin slurmdbd
    if on_slurm; then every_x11_command_says DISPLAY; else every_x11_command_says 'needs DISPLAY'; fi
}

test_x11_with_no_cookie_says_so() {
    # Needs root: it has an X server installed.
    only_on slurmdbd
    start_display
    xauth remove "$DISPLAY" :0
    every_x11_command_says xauth
}

test_x11_that_slurm_does_not_forward_says_so() {
    # Needs root: it has an X server installed.
    only_on slurm
    start_display
    every_x11_command_says PrologFlags=X11
}
