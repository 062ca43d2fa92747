# shellcheck shell=bash
# Nothing that a user names or sets is used with root's rights.

install -d -m 700 roots
echo 'echo secret-of-root' >roots/file
ln -s "$PWD/roots/file" link
ln -s "$PWD/roots/new" dangling
state_of_roots() { find roots -printf '%p %u %m %s %T@\n' | sort; }
before=$(state_of_roots)

for path in "$PWD/roots/file" "$PWD/link"; do
    for command in qsub sbatch 'qferry run' 'bacct -f'; do
        # shellcheck disable=SC2086  # a command and its options
        said=$(as user1 $command "$path" 2>&1) && fail "$command read $path"
        lacks "$command $path" secret-of-root "$said"
    done
done

# What the jobs could read, and where they stood.
install -m 666 /dev/null seen
nosy="#!/bin/sh"$'\n'"echo output; echo errors >&2; { echo ran; cat; cat file; } >>$PWD/seen"
for path in "$PWD"/{roots/file,roots/new,link,dangling}; do
    for command in qsub bsub sbatch; do as user1 $command -o "$path" -e "$path" <<<"$nosy"; done
done >/dev/null 2>&1
{
    for command in 'bsub -o /dev/null -i' 'bsub -o /dev/null -is' 'sbatch -i' 'bsub -oo' 'bsub -o /dev/null -eo'; do
        # shellcheck disable=SC2086  # a command and its options
        as user1 $command "$PWD/link" <<<"$nosy"
    done
    for command in 'qsub -d' 'qsub -w' 'bsub -o out -cwd' 'sbatch -o /dev/null -D'; do
        # shellcheck disable=SC2086  # a command and its options
        as user1 $command "$PWD/roots" <<<"$nosy"
    done
    # A link that is laid only once the job has been accepted.
    as user1 qsub -j oe -o "$PWD/late" <<<"ln -s $PWD/roots/file $PWD/late; echo output"
    as user1 qsub <<<"ln -sf $PWD/roots/file \$QFERRY_SPOOL/stdout; ln -s $PWD/roots/file \$QFERRY_SPOOL/draft"
} >/dev/null 2>&1
await is_idle
same "root's files" "$before" "$(state_of_roots)"
has "what the jobs saw" ran "$(<seen)"
mapfile -t kept < <(qferry_files -path '*/undelivered/*')
lacks "what the jobs saw" secret-of-root "$(cat seen ./*.[oe][0-9]* slurm-*.out "${kept[@]}")"
same "who owns undelivered output" user1 "$(stat -c %U "${kept[@]}" | sort -u)"

# A job says where its output is, and root reads that only as the job's owner.
id=$(as user1 qsub -j oe <<<"echo 'place stdout spooling 0 0 $PWD/roots/file' >>\$QFERRY_SPOOL/marks; $PWD/gate liar")
is_refused() { [[ $(qpeek "$id" 2>&1) == *'Permission denied'* ]]; }
await is_refused
qdel "$id"
await is_idle
same "root's files" "$before" "$(state_of_roots)"

# Each of these notes the effective uid of any process that heeds it.
install -m 666 /dev/null heeded
cc -shared -fPIC -o preload.so -x c - <<END
#include <stdio.h>
#include <unistd.h>
__attribute__((constructor)) static void note(void) {
    FILE *log = fopen("$PWD/heeded", "a");
    if (log) fprintf(log, "LD_PRELOAD %d\n", geteuid()), fclose(log);
}
END
echo "echo BASH_ENV \$EUID >>$PWD/heeded" >bash-env
variables=LD_PRELOAD=$PWD/preload.so,BASH_ENV=$PWD/bash-env,USERS_OWN=1
for command in 'qsub -m abe -v ' 'bsub -B -N -o /dev/null -Ep true -env all,' 'sbatch --mail-type=ALL --export=ALL,'; do
    # shellcheck disable=SC2086  # a command and its options
    as user1 $command"$variables" <<<$'#!/bin/bash\ntrue' >/dev/null
done
await is_idle
same "who heeded a user's variables" "BASH_ENV $(id -u user1) LD_PRELOAD $(id -u user1)" "$(sort -u heeded | xargs)"
has "the hooks' variables" SLURM_JOB_USER=user1 "$(<hook-variables)"
same "a user's variables in the hooks" '' "$(grep -E '^(LD_PRELOAD|BASH_ENV|USERS_OWN|NAMED|INHERITED)=' hook-variables)"

# srun passes signals on to its job, which must not mean to the site's epilog. Slurm's own srun is its own affair.
if ! on_slurm; then
    as user1 bash -c 'echo $$ >srun.pid; exec srun -J lingers true' &
    await test -e up.epilog
    as user1 kill -TERM "$(<srun.pid)"
    # The signal has been passed on once srun has taken it in.
    await grep -E '^ShdPnd:\s0+$' "/proc/$(<srun.pid)/status"
    squeue >/dev/null
    touch go.epilog
    wait $!
    same "the epilog's end" epilog-ended "$(ls epilog-ended)"
fi

install -d -o user1 user1s
said=$(QFERRY_HOME=$PWD/user1s/home qferry start --shared 2>&1) && fail "a shared server started where user1 could replace its home"
has "a shared home in a user's directory" "can write to $PWD/user1s" "$said"
