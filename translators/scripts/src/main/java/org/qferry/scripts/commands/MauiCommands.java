package org.qferry.scripts.commands;

import static org.qferry.scripts.commands.Declaration.command;

import java.util.List;

/** Maui's commands. */
public final class MauiCommands {
  public static final List<Declaration> ALL =
      List.of(
          command("showq", "-b -i -r -u= -v")
              .listingJobs()
              .refusing("-p=")
              .usage("[-b | -i | -r] [-u user] [-v]")
              .inSlurm("-r", "squeue --user={-u} --states=RUNNING")
              .inSlurm("squeue --user={-u} {-i|-b:--states=PENDING}"),
          command("checkjob", "-v")
              .listingJobs()
              .refusing("-A -l= -n= -r=")
              .usage("[-v] JOBID...")
              .atLeast(1)
              .inSlurm("scontrol show job {ids*}"),
          command("checknode", "-v")
              .usage("[-v] NODE...")
              .atLeast(1)
              .inSlurm("scontrol show node {operands*}"),
          command("showres", "-g -n -r -v")
              .refusing("-o -s")
              .usage("[-n] [-v] [RESERVATION | JOBID | NODE]")
              .inSlurm("scontrol show reservation"),
          command("showstart", "")
              .usage("JOBID")
              .atLeast(1)
              .inSlurm("squeue --start --jobs={firstId}"),
          command("showbf", "-A -a= -c= -d= -f= -g= -q= -r= -u= -v")
              .refusing("-m= -M= -n= -p= -S")
              .usage(
                  "[-A] [-a account] [-c class] [-d duration] [-f feature] [-g group] [-q qos] [-r procs] [-u user]")
              .inSlurm("sinfo '--format=%P %C'"),
          command("diagnose", "-a -c -f -g -j -l= -n -p -q -Q -r -u -v")
              .refusing("-m -R -S -t")
              .usage(
                  "{-a | -c | -f | -g | -j | -n | -p | -q [-l HARD|SOFT] | -Q | -r | -u} [-v] [NAME]")
              .inSlurm("-f", "sshare --all")
              .inSlurm("-n", "sinfo --Node --long")
              .inSlurm("-p", "sprio --long")
              .inSlurm("-q", "squeue --states=PENDING --format='%i %r'")
              .inSlurm("-r", "scontrol show reservation")
              .inSlurm("-c", "scontrol show partition")
              .inSlurm("-Q", "sacctmgr show qos")
              .inSlurm("-a|-g|-u", "sacctmgr show associations")
              .inSlurm("squeue --long"),
          command("showstats", "-a -c -g -q -s -u -v")
              .refusing("-d= -n -p= -S")
              .usage("[-s [-v] | {-a | -c | -g | -q | -u} [NAME]]")
              .inSlurm("-a|-g|-u", "sreport cluster AccountUtilizationByUser")
              .inSlurm("sreport cluster Utilization"),
          command("showconfig", "-v").usage("[-v]").inSlurm("scontrol show config"),
          command("canceljob", "").usage("{JOBID... | ALL}").atLeast(1).inSlurm("scancel {ids*}"),
          command("sethold", "-b -s -u")
              .usage("[-b] [-s] [-u] {JOBID... | ALL}")
              .atLeast(1)
              .inSlurm("scontrol hold {ids*}"),
          command("releasehold", "-a -b -s -u")
              .usage("[-a | -b | -s | -u] {JOBID... | ALL}")
              .atLeast(1)
              .inSlurm("scontrol release {ids*}"),
          command("setspri", "")
              .refusing("-r")
              .usage("PRIORITY JOBID...")
              .atLeast(2)
              .inSlurm("first=0", "scontrol update JobId={otherIds*} Nice=0")
              .inSlurm("scontrol update JobId={otherIds*} Priority={priority}"),
          command("runjob", "-f -n= -x")
              .refusing("-c -p= -s")
              .usage("[-f | -x] [-n node] JOBID")
              .atLeast(1)
              .atMost(1)
              .inSlurm("scontrol top {firstId}"),
          command("mjobctl", "-c -r -R -s")
              .refusing("-C -h -m -x")
              .usage("{-c | -r | -R | -s} JOBID...")
              .atLeast(1)
              .inSlurm("-s", "scontrol suspend {ids*}")
              .inSlurm("-r", "scontrol resume {ids*}")
              .inSlurm("-R", "scontrol requeue {ids*}")
              .inSlurm("scancel {ids*}"),
          command("setqos", "")
              .usage("QOS JOBID...")
              .atLeast(2)
              .inSlurm("scontrol update JobId={otherIds*} QOS={first}"),
          command("schedctl", "-r -s")
              .refusing("-f= -k -l -m= -n -R -S=")
              .usage("{-r | -s}")
              .atMost(0)
              .inSlurm("-r", "scontrol update PartitionName=NAME State=UP  # for each partition")
              .inSlurm("scontrol update PartitionName=NAME State=DOWN  # for each partition"),
          command("changeparam", "")
              .usage("PARAMETER VALUE...")
              .atLeast(2)
              .inSlurm("scontrol reconfigure  # after a change to slurm.conf"),
          command("setres", "-a= -d= -e= -f= -g= -n= -q= -Q= -s= -u=")
              .refusing("-c= -E -p= -r= -x=")
              .usage(
                  """
          [-a accounts] [-d duration | -e end] [-f features] [-g groups] [-n name] [-q classes] [-Q qos]
                 [-s start] [-u users] {ALL | TASKS==COUNT | HOST_PATTERN...}""")
              .atLeast(1)
              .inSlurmStartsWith("scontrol create reservation"),
          command("releaseres", "")
              .usage("RESERVATION...")
              .atLeast(1)
              .inSlurm("scontrol delete ReservationName={operands*}"));

  private MauiCommands() {}
}
