# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# The world that a job gets. The slowest case is first, so that the others pass while it waits.

test_output_is_delivered_after_a_time_out() {
    id=$(pbs 'echo before; ./gate' -l walltime=5 -j oe -o out)
    ends "$id"
    has 'PBS: job killed: walltime' "$(<out)"
    is -11 "$(attribute "$id" exit_status)"
}

test_a_pbs_job_has_torques_world() {
    cat >job <<'END'
#PBS -N world -l nodes=2:ppn=2:ib,walltime=600
#PBS -v PASSED
echo "$PBS_JOBID $PBS_JOBNAME $PBS_QUEUE $PBS_O_QUEUE $PBS_ENVIRONMENT"
echo "$PWD $PBS_O_WORKDIR"
echo "$PBS_NP $PBS_NUM_NODES $PBS_NUM_PPN" $(sort "$PBS_NODEFILE")
echo "[$PASSED] [$KEPT_BACK] ${BASH_VERSION:+bash} $1"
echo problem >&2
exit 3
END
    id=$(PASSED='a, b' KEPT_BACK=1 qsub -F argument job)
    rm job
    ends "$id"
    is "$id world short batch PBS_BATCH
$HOME $PWD
4 2 2 n01 n01 n02 n02
[a, b] [] bash argument" "$(<"world.o${id%.*}")"
    is problem "$(<"world.e${id%.*}")"
    is 3 "$(attribute "$id" exit_status)"
}

test_an_lsf_job_has_openlavas_world() {
    cat >job <<'END'
#BSUB -J world -n 4 -R "span[ptile=2]" -m "n01 n02" -q long
#BSUB -o out.%J -e err.%J
echo "$LSB_JOBID $LSB_JOBNAME $LSB_QUEUE $PWD [$INHERITED]"
echo $(printf '%s\n' $LSB_HOSTS | sort) / $(sort "$LSB_DJOB_HOSTFILE")
echo problem >&2
exit 4
END
    id=$(INHERITED=$'two\nlines' lsf <job)
    becomes 'EXIT 4' field "$id" 'stat exit_code'
    has 'Exited with exit code 4.' "$(<"out.$id")"
    has "$id world long $PWD [two
lines]
n01 n01 n02 n02 / n01 n01 n02 n02" "$(<"out.$id")"
    is problem "$(<"err.$id")"
}

test_a_job_is_told_its_gpus() {
    id=$(pbs 'cat "$PBS_GPUFILE"; echo "$CUDA_VISIBLE_DEVICES"' -l nodes=1:gpus=2 -j oe -o out)
    ends "$id"
    is $'n03-gpu0\nn03-gpu1\n0,1' "$(<out)"
}

test_nodes_have_no_java_and_no_server() {
    # Needs root: it hides folders from the nodes.
    only_on_slurm
    test -x "$(command -v java)"
    test -S "$QFERRY_HOME/socket"
    id=$(pbs "java -version 2>/dev/null || echo no java; ls -A '$QFERRY_HOME'; qstat || echo failed" -o out -e err)
    ends "$id"
    is $'no java\nfailed' "$(<out)"
    has Java "$(<err)"
}

test_exported_functions_reach_the_job() {
    # Not "module" itself, which this machine's login profile may define anew.
    # shellcheck disable=SC2317  # The jobs call it.
    our_module() { echo "module: $*"; }
    export -f our_module
    id=$(pbs 'our_module load gcc' -V -j oe -o pbs.out)
    printf '#!/bin/bash\nour_module load mpi\n' | bsub -K -o lsf.out
    has 'module: load mpi' "$(<lsf.out)"
    ends "$id"
    is 'module: load gcc' "$(<pbs.out)"
}

test_output_is_delivered_after_a_cancel() {
    meek=$(pbs 'echo meek; ./gate meek' -o meek.out -e meek.err)
    deaf=$(pbs 'trap "" TERM; echo deaf; ./gate deaf' -o deaf.out -e deaf.err)
    killed=$(lsf -o lsf.out 'echo so far; ./gate lsf')
    started meek; started deaf; started lsf
    qdel "$meek" "$deaf"
    bkill "$killed"
    ends "$meek"; ends "$deaf"
    is 'meek deaf' "$(cat meek.out deaf.out | xargs)"
    is 271 "$(attribute "$meek" exit_status)"
    becomes EXIT field "$killed" stat
    has 'so far' "$(<lsf.out)"
}

test_slurms_variables_and_stray_directives_change_nothing() {
    export SBATCH_PARTITION=long SBATCH_TIMELIMIT=1 SBATCH_ARRAY_INX=1-2 SBATCH_JOB_NAME=variable \
        SBATCH_EXPORT=NONE SBATCH_WAIT=1 SBATCH_CONSTRAINT=absent SLURM_HINT=nomultithread
    printf '#!/bin/bash\n#SBATCH --hold -n 3\n#BSUB -n 5\n#PBS -N own\n%s\n' \
        'echo $PBS_JOBNAME $PBS_QUEUE $PBS_NP $PBS_WALLTIME $SLURM_TASKS_PER_NODE $PBS_ARRAYID' >job.pbs
    printf '#!/bin/bash\n#SBATCH --hold -n 3\n#PBS -l nodes=2\n#BSUB -J own\n%s\n' \
        'echo $LSB_JOBNAME $LSB_QUEUE $LSB_DJOB_NUMPROC $SLURM_TASKS_PER_NODE $LSB_JOBINDEX >lsf.out' >job.lsf
    id=$(qsub -j oe -o pbs.out job.pbs)
    bsub -K -q short -o /dev/null <job.lsf
    is 'own short 1 1 0' "$(<lsf.out)"
    ends "$id"
    is 'own short 1 1200 1' "$(<pbs.out)"
}

test_text_stays_text() {
    text=$'it\'s "$(touch run)" `touch run`; a|b\n#SBATCH --hold %j \\'
    mkdir "$text"
    (cd "$text" && VALUE=$text bsub -K -J "$text" -o out 'printf %s "$VALUE" >value; printf %s "$LSB_JOBNAME" >name')
    is "$text" "$(<"$text/value")"
    is "$text" "$(<"$text/name")"
    has 'Successfully completed' "$(<"$text/out")"

    name='a$(touch${IFS}run)'\''"|%j'
    id=$(VALUE=$text pbs 'printf %s "$PBS_JOBNAME $VALUE"' -N "$name" -v VALUE -j oe)
    ends "$id"
    is "$name" "$(attribute "$id" Job_Name)"
    is "$name $text" "$(<"$name.o${id%.*}")"
    is '' "$(find . ~ -name run)"
}
