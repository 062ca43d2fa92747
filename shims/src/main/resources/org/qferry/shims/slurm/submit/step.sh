# shellcheck shell=bash disable=SC2154  # srun sets the variables, above this part.
#
# Starts a step's tasks and waits for them. It exits with the highest of their statuses.
# Arguments: the number of tasks; for each, its host, node index, index on that node, GPUs, stdout
# file and stderr file; then the program and its own arguments.

count=$1
facts=("${@:2:count*6}")
shift $((1 + count * 6))
scratch='' feeder='' tasks=()

[[ -z $directory ]] || CDPATH='' cd -- "$directory" || exit
# shellcheck disable=SC2163  # Each is NAME=value.
export "${variables[@]}"

# Opened here, once, since tasks may share a file.
for ((rank = 0; rank < count; rank++)); do
    for file in "${facts[@]:rank*6+4:2}"; do
        if [[ -n $file && -z $append ]]; then : >"$file" || exit; fi
    done
done

# The launcher passes signals to every process of the step, and the tasks decide what they mean.
# In a background shell this also undoes the deafness to SIGINT that its tasks would inherit.
outlive_signals() { trap 'interrupted=yes' INT TERM HUP QUIT USR1 USR2; }

labelled() {
    trap '' INT TERM HUP QUIT USR1 USR2
    command -p sed -u "s/^/$(printf '%*d' "$label_width" "$rank"): /"
}
label_width=$((count - 1)) label_width=${#label_width}

# run_task PROGRAM...: runs the task of rank $rank, in a subshell of its own.
run_task() {
    local host=${facts[rank*6]} gpus=${facts[rank*6+3]} stdout=${facts[rank*6+4]} stderr=${facts[rank*6+5]} status
    export SLURM_PROCID=$rank SLURMD_NODENAME=$host SLURM_NODEID=${facts[rank*6+1]} SLURM_LOCALID=${facts[rank*6+2]}
    [[ -z $gpus ]] || export CUDA_VISIBLE_DEVICES=$gpus
    exec 2>&6 4>&6 6>&-

    [[ -z $stdout ]] || exec >>"$stdout" 2>&1
    [[ -z $stderr ]] || exec 2>>"$stderr"
    outlive_signals
    exec 5>&2 2>/dev/null
    if [[ -n $label ]]; then
        set -o pipefail
        { (exec "$@" 2>&1 >&3 3>&- 4>&- 5>&-) | labelled >&5; } 3>&1 | labelled
    else
        (exec "$@" 2>&5 4>&- 5>&-)
    fi
    status=$?
    if ((status > 128)) && signal=$(kill -l "$status"); then
        echo "srun: error: $host: task $rank: Killed by SIG$signal" >&4
    elif ((status != 0)); then
        echo "srun: error: $host: task $rank: Exited with exit code $status" >&4
    fi
    if ((status != 0 && count > 1)) && [[ -n $kill_on_bad_exit && -z ${interrupted-} ]]; then
        # Again and again, since some tasks may be yet to start. The launcher passes it on.
        (trap '' TERM && while kill -0 $$ && kill -TERM "$PPID"; do command -p sleep 1; done) >/dev/null 2>&1 4>&- 5>&- &
    fi
    exit "$status"
}

input_of() {
    case $input in
        none) echo /dev/null ;;
        all) if [[ -n $scratch ]]; then echo "$scratch/$1"; else echo /dev/stdin; fi ;;
        *[!0-9]*) echo "$input" ;;
        *) if ((10#$input == $1)); then echo /dev/stdin; else echo /dev/null; fi ;;
    esac
}

# Every task gets all of stdin. Only a pipe or a terminal has to be copied for that.
if [[ $input == all ]] && ((count > 1)) && [[ ! -f /dev/stdin && ! /dev/stdin -ef /dev/null ]]; then
    scratch=$(command -p mktemp -d) || exit
    pipes=()
    for ((rank = 0; rank < count; rank++)); do pipes+=("$scratch/$rank"); done
    command -p mkfifo "${pipes[@]}" || exit
    (trap '' PIPE && exec tee "${pipes[@]}" >/dev/null 2>&1) <&0 &
    feeder=$!
    trap 'kill "$feeder" 2>/dev/null; command -p rm -r "$scratch"' EXIT
fi

# From here on this shell has nothing to say but notices of finished jobs.
exec 6>&2 2>/dev/null
outlive_signals
for ((rank = 0; rank < count; rank++)); do
    from=$(input_of "$rank")
    if [[ $from == /dev/stdin && (! -f $from || $count == 1) ]]; then
        run_task "$@" <&0 &
    else
        run_task "$@" 2>&6 <"$from" &
    fi
    tasks+=($!)
done

# Ignored, not trapped: when a trap cuts "wait" short just as a task ends, bash loses its status.
trap '' INT TERM HUP QUIT USR1 USR2
worst=0
for task in "${tasks[@]}"; do
    wait "$task"
    status=$?
    ((status <= worst)) || worst=$status
done
exit "$worst"
