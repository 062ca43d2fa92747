# shellcheck shell=bash disable=SC2154  # root.sh has made root's files, and noted their state.
# On Slurm, a job's record is its owner's to edit, and a spare folder may be anybody's to make.

records=$(echo /home/user1/.qferry/slurm/*/jobs)
tag_of() { squeue -h -t all -j "${1%.*}" -o %k | cut -d: -f3; }

# forged_log FILE TARGET: that of a start that was lost, and has left its output in FILE.
forged_log() {
    printf '%s\n' 'start 0 1700000000 1 1 main n01 1' "mark 0 target stdout replace 077 $2" "mark 0 place stdout spooling 0 0 $1"
}

# Root's commands deliver lost output, and write to records, with the owner's rights.
as user1 tee mine <<<'of user1' >/dev/null
for move in "roots/file stolen" "mine roots/file"; do
    id=$(as user1 qsub -h <<<true)
    forged_log "$PWD/${move% *}" "$PWD/${move#* }" | as user1 tee "$records/$(tag_of "$id").run" >/dev/null
    scancel "${id%.*}"
    has "the comment after a made-up log" stdout "$(qstat -f -1 "$id" | grep comment)"
done
id=$(as user1 qsub -h <<<true)
as user1 ln -s "$PWD/roots/file" "$records/$(tag_of "$id").altered"
qalter -N renamed "$id"
as user1 ln -sf "$PWD/roots/file" "$records/$(tag_of "$id").job"
qdel "$id"
same "root's files" "$before" "$(state_of_roots)"
same "a copy of root's file" '' "$(ls stolen 2>/dev/null)"

# A log that another has put where the owner's would be is not believed.
as user1 tee precious <<<'of user1' >/dev/null
id=$(as user1 qsub -h <<<true)
spare=.qferry-$(id -u user1)
as user2 mkdir -m 777 "$spare"
forged_log "$PWD/precious" "$PWD/taken" | as user2 tee "$spare/$(tag_of "$id").run" >/dev/null
scancel "${id%.*}"
lacks "the comment after another's log" stdout "$(as user1 qstat -f -1 "$id" | grep comment)"
same "the owner's file" 'of user1' "$(<precious)"
