# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Starting tasks on a job's nodes.
# Needs root: tasks tell their hosts by name.

test_pbsdsh_runs_on_every_processor() {
    id=$(pbs 'who() { pbsdsh "$@" sh -c "echo \$PBS_VNODENUM:\$SLURMD_NODENAME" | sort | xargs; }
        who; who -u; who -h n02
        pbsdsh -u sh -c "exit \$PBS_NODENUM"; echo status $?' -l nodes=n01:ppn=2+n02:ppn=2 -j oe -o out)
    ends "$id"
    is '0:n01 1:n01 2:n02 3:n02
0:n01 2:n02
2:n02
pbsdsh: task 2 exit status 1
status 1' "$(<out)"
}

test_the_script_starts_on_the_first_chunks_host() {
    local script='echo "$SLURMD_NODENAME:" $(cat "$PBS_NODEFILE"); pbsdsh -u printenv SLURMD_NODENAME | sort | xargs'
    named=$(pbs "$script" -l nodes=n03:ppn=2+n02+n01 -j oe -o named)
    by_feature=$(pbs "$script" -l nodes=1:bigmem+2:ppn=2:ib -j oe -o by-feature)
    ends "$named"
    ends "$by_feature"
    is $'n03: n03 n03 n02 n01\nn01 n02 n03' "$(<named)"
    is $'n03: n03\nn01 n02 n03' "$(sed '1s/ n0[12]//g' by-feature)"
}

test_blaunch_runs_on_the_jobs_hosts() {
    bsub -K -n 4 -R 'span[ptile=2]' -m 'n01 n02' -o /dev/null <<'END'
exec >out
blaunch 'echo $SLURMD_NODENAME' | sort | xargs
blaunch -z 'n02 n01 n02' 'echo $LSF_PM_TASKID:$SLURMD_NODENAME' | sort | xargs
echo piped | blaunch n02 cat
blaunch -z 'n01 n02' 'exit $LSF_PM_TASKID'; echo status $?
END
    is $'n01 n01 n02 n02\n1:n02 2:n02 3:n01\npiped\nstatus 2' "$(<out)"
}

test_mpirun_finds_the_slots_of_every_node() {
    cat >ranks <<'END'
#!/bin/bash
# The nodes claim more cores than the machine has, and other cases' displays are not theirs to probe.
export HWLOC_COMPONENTS=-gl
mpirun.openmpi --bind-to none --mca oob_tcp_if_include lo printenv SLURMD_NODENAME </dev/null | sort | xargs
mpiexec.hydra -iface lo -genvnone printenv SLURMD_NODENAME </dev/null | sort | xargs
END
    chmod +x ranks
    id=$(pbs ./ranks -l nodes=2:ppn=2:ib -o pbs.out -e pbs.err)
    # One after the other, since both keep their sessions in one folder of /tmp.
    ends "$id"
    bsub -K -n 4 -R 'span[ptile=2]' -m 'n01 n02' -o lsf.err './ranks >lsf.out'
    cat pbs.err lsf.err
    is $'n01 n01 n02 n02\nn01 n01 n02 n02' "$(<pbs.out)"
    is $'n01 n01 n02 n02\nn01 n01 n02 n02' "$(<lsf.out)"
}
