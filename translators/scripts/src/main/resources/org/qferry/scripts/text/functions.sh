# shellcheck shell=sh
# The functions that translated scripts may get. ShellFunction.java copies a paragraph at a time.
# Those with variables run in a subshell, so that the script's own stay as they are.

# Turns [[[days:]hours:]minutes:]seconds into whole minutes.
walltime_minutes() {
    echo "$1" | awk -F: '{
        for (i = 1; i <= NF; i++) s = s * (NF == 4 && i == 2 ? 24 : 60) + $i
        print int((s + 59) / 60)
    }'
}

# Turns [hours:]minutes into minutes.
run_limit_minutes() { echo "$1" | awk -F: '{ print (NF > 1 ? $1 * 60 + $2 : $1) }'; }

# Turns a size such as 4gb into megabytes.
megabytes() {
    echo "$1" | awk '{
        bytes = $1 * 1024 ^ (match(tolower($1), /[kmgt]/) ? index("kmgt", tolower(substr($1, RSTART, 1))) : 0)
        printf "%d", (bytes + 1048575) / 1048576
    }'
}

# Prints a path from the root.
absolute_path() { case $1 in /*) echo "$1" ;; *) echo "$PWD/$1" ;; esac; }

# output_file PATH NAME: prints PATH, or PATH/NAME if it is a directory.
output_file() { if [ -d "$1" ]; then echo "${1%/}/$2"; else echo "$1"; fi; }

# lsf_output_file PATH NAME INDEX: prints PATH, or PATH/NAME if it is a directory, with Slurm's % patterns.
lsf_output_file() {
    case $1 in */) mkdir -p "$1" ;; esac
    if [ -d "$1" ]; then echo "${1%/}/$2"; else echo "$1"; fi | sed "s/%J/%A/g; s/%I/$3/g"
}

# Turns PBS job ids, or a dependency on them, into Slurm's: 12[3].server is 12_3.
slurm_ids() { echo "$*" | sed 's/\.[^:, ]*//g; s/\[]//g; s/\[/_/g; s/]//g; s/array:/:/g'; }

# Turns an LSF condition such as "done(a) && ended(b*)" into a dependency on your jobs of those names.
dependency_by_name() (
    jobs=$(squeue --me --noheader --states=all --format='%F %j' | sort -un)
    case $1 in *'||'*) joint='?' ;; *) joint=, ;; esac
    echo "$1" | tr -d "\"'" | tr '&|' '\n' | tr '()' ' ' | while read -r state job; do
        [ -n "$job" ] || { job=$state; state='done'; }
        case $job in *'[*]') job=${job%???}; state=aftercorr ;; esac
        case $job in
            '') continue ;;
            *[!0-9]*) job=$(echo "$jobs" | while read -r id name; do
                # shellcheck disable=SC2254
                case $name in $job) echo "$id" ;; esac
            done | paste -sd : -) ;;
        esac
        case $state in *done) type=afterok ;; ended) type=afterany ;; exit) type=afternotok ;; *) type=$state ;; esac
        echo "$type:${job:-no-such-job}"
    done | paste -sd "$joint" -
)

# print_pbs_id SUFFIX SBATCH...: submits a job, and prints its id as qsub did.
print_pbs_id() (
    suffix=$1; shift
    id=$("$@"); code=$?
    [ -z "$id" ] || echo "$id$suffix"
    exit $code
)

# print_bsub_reply SBATCH...: submits a job, and answers as bsub did.
print_bsub_reply() (
    id=$("$@"); code=$?
    [ -z "$id" ] || echo "Job <$id> is submitted to queue <$(squeue -h -t all -j "$id" -o %P | head -n 1)>."
    exit $code
)

# list_like_qstat [SQUEUE_OPTION]: lists jobs in qstat's columns, an array on one line.
list_like_qstat() {
    squeue --noheader --states=all --format='%F|%u|%P|%j|%D|%C|%t|%r' "$@" | awk -F '|' -v option="${1-}" '
        { state = $7 ~ /^(R|CF|CG|S)$/ ? "R" : $7 != "PD" ? "C" : $8 ~ /Depend|Held/ ? "H" : "Q" }
        $1 in row && state == "C" { next }
        option ~ /user/ { row[$1] = $1 " " $2 " " $3 " " $4 " -- " $5 " " $6 " -- -- " state " --"; next }
        { row[$1] = $1 " " $4 " " $2 " 0 " state " " $3 }
        END {
            if (NR && option ~ /user/) { print ""; print "slurm:"; print "" }
            if (NR) { print "Job ID"; print "------" }
            fflush()
            for (id in row) print row[id] " " | "sort -n"
            exit !NR && option ~ /jobs/ ? 153 : 0
        }'
}

# Prints a job's name, state and exit status as qstat -f did.
show_like_qstat() {
    scontrol show job "$1" | awk -F '[= :]+' '
        /^JobId=/ && !id { id = $2; print "Job Id: " id; print "    Job_Name = " $NF }
        / JobState=/ && (!state || state == "C") {
            state = $3 ~ /ING$|SUSPENDED/ ? ($3 != "PENDING" ? "R" : $5 ~ /Depend|Held/ ? "H" : "Q") : "C"
        }
        / ExitCode=/ { status = $NF ? 256 + $NF : $(NF - 1) }
        END {
            if (!id) exit 153
            print "    job_state = " state
            if (state == "C") print "    exit_status = " status
        }'
}

# list_like_bjobs NAME [SQUEUE_OPTION]...: lists the jobs whose name matches, in the columns of bjobs.
list_like_bjobs() (
    pattern=$1; shift
    rows=$(squeue --noheader --array --format='%F %u %t %P %B %j' "$@" | while read -r id user state queue host name; do
        case $state in PD) state=PEND ;; R | C[FG]) state=RUN ;; S) state=SSUSP ;; CD) state=DONE ;; *) state=EXIT ;; esac
        # shellcheck disable=SC2254
        case $name in $pattern) echo "$id $user $state $queue - $host $name " ;; esac
    done)
    [ -n "$rows" ] || { echo 'No unfinished job found' >&2; exit 255; }
    echo 'JOBID USER STAT QUEUE FROM_HOST EXEC_HOST JOB_NAME'
    echo "$rows"
)
