# shellcheck shell=bash
#
# allocate FOLDER SPARE_FOLDER SALLOC OPTION...: asks for an interactive job's nodes, and prints its
# number as sbatch would. The job's batch script is on stdin. salloc stays behind, for as long as
# the command that called this lives. In the first folder that can be written:
#
#   batch      the script, which attend.sh runs in the job
#   variables  Slurm's own for the job, once its nodes are ready
#   end        a pipe, which takes the status to end the job with
#   over       there once the script has ended
#   log        what salloc said
#   ended      salloc's status

folders=("$1" "$2") caller=$PPID
shift 2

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

# It must have room for the files that are yet to be written, too.
make_folder() (
    umask 077
    command -p rm -rf -- "$folder"
    command -p mkdir -p -- "${folder%/*}" && command -p mkdir -- "$folder" || exit
    printf %s "${script%.}" >"$folder/batch" && command -p mkfifo -- "$folder/end" && : >"$folder/log" &&
        command -p head -c 65536 /dev/zero >"$folder/room" && command -p rm -- "$folder/room" && exit
    command -p rm -rf -- "$folder"
    exit 1
)

script=$(command -p cat && echo .)
folder=${folders[0]}
make_folder 2>/dev/null || { folder=${folders[1]} && make_folder; } || exit 1

# In a group of its own, so that Ctrl-C at the terminal is for the job and not for salloc.
set -m
keep "$@" &
set +m

while :; do
    ended=$(command -p cat -- "$folder/ended" 2>/dev/null)
    if number; then
        # What the site's job_submit script has said comes before salloc's own news.
        while IFS= read -r line && [[ ! $line =~ (Pending|Granted)\ job\ allocation ]]; do
            [[ $line == *'Job is in held state'* ]] || printf '%s\n' "$line" >&2
        done <"$folder/log"
        exit 0
    elif [[ -n $ended ]]; then
        command -p cat -- "$folder/log" >&2
        exit "$ended"
    fi
    command -p sleep 0.05
done
