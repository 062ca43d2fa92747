# shellcheck shell=bash disable=SC2154,SC2034  # DependencyScript.java writes the data above this part.
#
# Judges a dependency that Slurm cannot say, with no server. Slurm is given a coarse one, qf_coarse,
# which holds once the other jobs have come far enough to decide the real one. The job then judges
# that itself before it runs. The other jobs judge it too as they start and end, and so release the
# job sooner or keep it from starting in vain.
#
# A job's state is one of: waiting, held, running, ok, failed:CODE, lost (it ran, and its end was not
# seen), dropped (it ended without starting), and unknown (it ended, somehow). What is known stands in
# lines "NUMBER INDEX RANK STATE", of which the highest rank counts. States outlast Slurm's memory as
# the names of empty files in TAG.states, since NFS cannot append from two hosts at once.
#
# A verdict is 0 (never), 1 (not now), 2 (now) or 3 (for good).

# A start time that stands for never. Unlike a hold, no release lifts it.
qf_never=2037-12-31

qf_note_states() {
    command -p mkdir -p -- "$qf_record.states" && (cd "$qf_record.states" && command -p xargs -r -d '\n' touch --)
} 2>/dev/null

# qf_state_of NUMBER INDEX SLURMS_STATE EXIT NODES PRIORITY
qf_state_of() {
    local code=${4%:*} signal=${4#*:} state
    # Before 23.11, squeue gives a wait status.
    [[ $4 == *:* ]] || code=$((${4:-0} >> 8 & 255)) signal=$((${4:-0} & 127))
    ((signal == 0 || signal > 64)) || code=$((128 + signal))
    case $3 in
        PENDING | REQUEUE*) if [[ $6 == 0 ]]; then state='5 held'; else state='5 waiting'; fi ;;
        COMPLETED) state='3 ok' ;;
        CANCELLED* | FAILED | TIMEOUT | DEADLINE | OUT_OF_MEMORY | *_FAIL | PREEMPTED | REVOKED)
            if [[ -z $5 || $5 == None* ]]; then state='3 dropped'; else state="3 failed:$code"; fi
            ;;
        *) if [[ -z $5 && $3 != COMPLETING ]]; then state='5 waiting'; else state='2 running'; fi ;;
    esac
    if [[ $2 =~ ^[0-9]+$ ]]; then echo "$1 $2 $state"; else echo "$1 - $state"; fi
}

# Prints what Slurm knows, and fails if the controller does not answer.
qf_ask_states() {
    local rows id index state status nodes priority
    # With one id, squeue fails if it does not know the job.
    rows=$(qf_slurm squeue --noheader --array --states=all --jobs="$qf_numbers,$qf_numbers" \
        '--Format=ArrayJobID:|,ArrayTaskID:|,State:|,exit_code:|,NodeList:|,PriorityLong:|') || return
    while IFS='|' read -r id index state status nodes priority _; do
        [[ -z $id ]] || qf_state_of "$id" "$index" "$state" "$status" "$nodes" "$priority"
    done <<<"$rows"
    [[ -n $qf_has_foreign_jobs ]] || return 0
    while IFS='|' read -r id state status nodes; do
        [[ $id =~ ^([0-9]+)(_([0-9]+))?$ ]] || continue
        qf_state_of "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}" "$state" "$status" "$nodes" 1
    done < <(qf_slurm sacct --noheader --allocations --parsable2 --jobs="$qf_numbers" --format=JobID,State,ExitCode,NodeList) |
        command -p grep ' 3 ' || true
}

# qf_gather [LINES]: sets qf_states to a line for each job.
qf_gather() {
    qf_states=$({ printf '%s\n' "$qf_known" "${1-}"; command -p ls -fN -- "$qf_record.states" 2>/dev/null; } |
        LC_ALL=C command -p sort -k 1,2 -k 3,3nr | LC_ALL=C command -p sort -s -u -k 1,2)
}

qf_count() { command -p grep -cE "^$1 $2 . ($3)\$" <<<"$qf_states"; }

# qf_judge_count NUMBER INDEX SIZE IF_FORGOTTEN ONLY_RISES OPERATOR WANTED STATES: sets qf_verdict.
qf_judge_count() {
    local index=$2 unseen=waiting missing count open low=0 high holds other
    [[ $index != all ]] || index='[^ ]+'
    [[ $index != same ]] || index=${qf_element:--}
    [[ -z $qf_has_asked ]] || unseen=$4
    missing=$(($3 - $(qf_count "$1" "$index" '.*')))
    count=$(qf_count "$1" "$index" "$8") open=$(qf_count "$1" "$index" 'waiting|held|running')
    ((missing > 0)) || missing=0
    [[ ! $unseen =~ ^($8)$ ]] || ((count += missing))
    [[ $unseen != waiting ]] || ((open += missing))
    high=$open
    [[ $5 != yes ]] || low=$count high=$((count + open < $3 ? count + open : $3))
    # shellcheck disable=SC1102,SC2086  # The operator is part of the data.
    holds=$((count $6 $7))
    qf_verdict=$((holds * 3))
    for other in "$low" "$high" $(($7 < low ? low : $7 > high ? high : $7)); do
        # shellcheck disable=SC1102,SC2086
        [[ $((other $6 $7)) == "$holds" ]] || qf_verdict=$((1 + holds))
    done
}

# qf_judge INDEX: sets qf_verdict. qf_terms has the condition in postfix order.
qf_judge() {
    local qf_element=$1 term words stack=() top=-1
    for term in "${qf_terms[@]}"; do
        read -ra words <<<"$term"
        case $term in
            not) stack[top]=$((3 - stack[top])) ;;
            and) ((top--, stack[top] = stack[top] < stack[top + 1] ? stack[top] : stack[top + 1])) ;;
            or) ((top--, stack[top] = stack[top] > stack[top + 1] ? stack[top] : stack[top + 1])) ;;
            [03]) stack[++top]=$term ;;
            *) qf_judge_count "${words[@]}"; stack[++top]=$qf_verdict ;;
        esac
    done
    qf_verdict=${stack[0]}
}

# A job that said that it was running, and that Slurm has forgotten, was lost.
qf_gather_from_slurm() {
    local told
    told=$(qf_ask_states) || return
    command -p grep ' 3 ' <<<"$told" | qf_note_states
    qf_gather "$told"
    qf_states=${qf_states// 1 running/ 1 lost} qf_has_asked=yes
}

# qf_judge_fully INDEX: asks Slurm, unless what is known decides.
qf_judge_fully() {
    qf_has_asked=''
    qf_gather
    qf_judge "$1"
    ((qf_verdict != 3)) || return 0
    if qf_gather_from_slurm; then qf_judge "$1"; else qf_verdict=1; fi
}

# qf_act JOB INDEX: on the verdict for a job that may no longer be waiting.
qf_act() {
    local id=$1${2:+_$2}
    qf_judge "$2"
    case $qf_verdict:$qf_cancel_if_never in
        1:*) return ;;
        0:yes) qf_slurm scancel --state=PENDING "$id" ;;
        0:*) qf_slurm scontrol update "JobId=$id" "StartTime=$qf_never" Dependency= ;;
        *) qf_slurm scontrol update "JobId=$id" "Dependency=$qf_rest" ;;
    esac
    [[ -n $2 ]] || echo released | qf_note_states
}

# qf_review JOB [NUMBER INDEX STATE]: takes in that news, or with none asks Slurm.
qf_review() {
    local index indexes=("${qf_indexes[@]}") rank=4
    qf_has_asked=''
    if (($# > 1)); then
        case $4 in running | waiting) rank=1 ;; esac
        command -p rm -f -- "$qf_record.states/$2 $3 "*
        echo "$2 $3 $rank $4" | qf_note_states
        # News of an element matters at once only to the element with its index.
        [[ $3 == - || ${#indexes[@]} == 0 ]] || indexes=("$3")
    fi
    [[ ! -e $qf_record.states/released ]] || return 0
    if (($# > 1)); then qf_gather; else qf_gather_from_slurm || return; fi
    ((${#indexes[@]})) || qf_act "$1" ''
    for index in "${indexes[@]}"; do qf_act "$1" "$index"; done
}
