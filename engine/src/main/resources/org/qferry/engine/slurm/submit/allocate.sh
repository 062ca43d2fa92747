# shellcheck shell=bash
#
# allocate FOLDER SALLOC OPTION...: asks for an interactive job's nodes, and prints its number as
# sbatch would. The job's batch script is on stdin. salloc stays behind, for as long as the command
# that called this lives. In FOLDER:
#
#   batch      the script, which attend.sh runs in the job
#   variables  Slurm's own for the job, once its nodes are ready
#   end        a pipe, which takes the status to end the job with
#   over       there once the script has ended
#   log        what salloc said
#   ended      salloc's status

folder=$1 caller=$PPID
shift

# What salloc runs, here on the login host, once it has the nodes.
# shellcheck disable=SC2016  # That shell expands it.
hold='declare -p "${!SLURM_@}" >"$0/variables.new" && command -p mv "$0/variables.new" "$0/variables" &&
    read -r status && exit "$status"'

# Prints the job's number, once salloc has told it.
number() {
    [[ $(<"$folder/log") =~ (Pending|Granted)\ job\ allocation\ ([0-9]+)($|[^0-9]) ]] && echo "${BASH_REMATCH[2]}"
}

keep() {
    exec <>"$folder/end" >/dev/null 2>&1
    {
        "$@" /bin/bash -pc "$hold" "$folder" <&0 >"$folder/log" 2>&1 &
        echo $! >"$folder/pid"
        wait $!
        echo $? >"$folder/ended"
    } <&0 &
    while kill -0 "$caller"; do command -p sleep 0.5; done
    if [[ ! -s $folder/ended && ! -e $folder/over ]]; then
        # A job whose salloc only hangs up counts as a success.
        "${1%/*}/scancel" "$(number)"
        kill -HUP "$(<"$folder/pid")"
    fi
    wait
    command -p rm -rf -- "$folder"
}

(
    umask 077
    command -p rm -rf -- "$folder"
    command -p mkdir -p -- "$folder" && command -p cat >"$folder/batch" && command -p mkfifo -- "$folder/end" && : >"$folder/log"
) || exit 1

# In a group of its own, so that Ctrl-C at the terminal is for the job and not for salloc.
set -m
keep "$@" &
set +m

while :; do
    ended=$(command -p cat -- "$folder/ended" 2>/dev/null)
    if number; then
        exit 0
    elif [[ -n $ended ]]; then
        command -p cat -- "$folder/log" >&2
        exit "$ended"
    fi
    command -p sleep 0.05
done
