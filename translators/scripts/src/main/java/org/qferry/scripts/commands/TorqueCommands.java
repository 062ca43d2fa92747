package org.qferry.scripts.commands;

import static org.qferry.scripts.commands.Declaration.command;
import static org.qferry.scripts.commands.Declaration.describingJob;

import java.util.List;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.OptionTable;
import org.qferry.dialects.torque.script.QsubOptions;

/** Torque's commands. */
public final class TorqueCommands {
  public static final List<Declaration> ALL =
      List.of(
          describingJob("qsub", QsubOptions.TABLE)
              .usage(
                  """
          [-a time] [-A account] [-C prefix] [-d dir] [-e path] [-F arguments] [-h] [-I [-x]]
                [-j oe|eo] [-k o|e|oe] [-l resources] [-L numa_request] [-m events] [-M addresses] [-n]
                [-N name] [-o path] [-p priority] [-q queue] [-r y|n] [-S shell] [-t indexes]
                [-v variables] [-V] [-w dir] [-W attribute=value] [-X] [-z] [script]""")
              .inSlurmStartsWith("sbatch"),
          describingJob(
                  "qalter",
                  new OptionTable(Getopt.Style.ANYWHERE)
                      .plain("-h= -q -t=")
                      .over(QsubOptions.TABLE, TorqueCommands::cannotBeAltered))
              .usage("[OPTION_OF_QSUB]... [-h holds] [-t range | -t %limit] JOBID...")
              .inSlurmStartsWith("scontrol update"),
          command("qstat", "-1 -a -B -c -e -E -f -F= -G -H -i -l -M -n -q -Q -r -s -t -u= -w -x")
              .listingJobs()
              .refusing("-R -W=")
              .usage(
                  """
          [-f [-1] | -x | -a] [-i | -r] [-n] [-s] [-1] [-G | -M] [-u users] [-c] [-e] [-l] [-t] [JOBID | QUEUE]...
                 qstat {-f -F json | -w | -H} [-x] [JOBID | QUEUE]...
                 qstat {-q | -Q [-f [-1]]} [QUEUE]...
                 qstat -B [-f [-1]]""")
              .inSlurm("-B -f", "scontrol show config")
              .inSlurm("-B", "scontrol ping")
              .inSlurm("-q|-Q -f", "scontrol show partition")
              .inSlurm("-q|-Q", "sinfo --summarize")
              .inSlurm("-f|-x", "scontrol show job {ids}")
              .inSlurm(
                  "squeue {-a|-n:--long} {-t:--array} --user={-u} --jobs={ids} --partition={queues} --states={-i:PENDING;-r:RUNNING}"),
          command("qselect", "-a= -A= -c= -e -h= -l= -N= -p= -q= -r= -s= -t -u=")
              .listingJobs()
              .usage(
                  """
          [-a [op]time] [-A account] [-c [op]interval] [-e] [-h holds] [-l resource.op.value,...] [-N name]
                 [-p [op]priority] [-q queue] [-r y|n] [-s states] [-t] [-u users]""")
              .atMost(0)
              .inSlurm(
                  "squeue --noheader --format=%i --user={-u} --name={-N} --partition={partition} --account={-A} --states={states}"),
          command("qpeek", "-c -e -f -h -o -t -0 -1 -2 -3 -4 -5 -6 -7 -8 -9")
              .usage("[-c | -h | -t | -f] [-NUMBER] [-e | -o] JOBID")
              .atLeast(1)
              .inSlurm("tail slurm-{firstId}.out  # Slurm writes output in place, as the job runs"),
          command("tracejob", "-a -c= -l -m -n= -q -s -v -w= -z")
              .refusing("-f= -p=")
              .usage("[-a] [-s] [-l] [-m] [-n days] [-q] [-v] [-w width] [-z] JOBID...")
              .atLeast(1)
              .inSlurm("sacct --long --jobs={ids*}"),
          command("qdel", "-a -b= -p -t=")
              .refusing("-c -m= -W=")
              .usage("[-p] [-t array_range] {JOBID... | all}")
              .atLeast(1)
              .inSlurm("scancel {ids...}"),
          holds("qhold").inSlurm("scontrol hold {ids...}"),
          holds("qrls").inSlurm("scontrol release {ids...}"),
          command("qsig", "-a -s=")
              .usage("[-a] [-s signal|suspend|resume] JOBID...")
              .atLeast(1)
              .inSlurm("-s=suspend|-s=resume", "scontrol {-s} {ids...}")
              .inSlurm("-s", "scancel --full --signal={-s} {ids...}")
              .inSlurm("scancel --full --signal=TERM {ids...}"),
          command("qmove", "")
              .usage("QUEUE JOBID...")
              .atLeast(2)
              .inSlurm("scontrol update JobId={otherIds*} Partition={destination}"),
          command("qorder", "")
              .usage("JOBID JOBID")
              .atLeast(2)
              .atMost(2)
              .inSlurm("scontrol top {otherIds}"),
          command("qrerun", "").usage("JOBID...").atLeast(1).inSlurm("scontrol requeue {ids...}"),
          command("qrun", "-a -H=")
              .usage("[-a] [-H host] JOBID...")
              .atLeast(1)
              .inSlurm("scontrol top {ids...}"),
          queueSwitch("qenable", "UP"),
          queueSwitch("qdisable", "DRAIN"),
          queueSwitch("qstart", "UP"),
          queueSwitch("qstop", "DOWN"),
          nodes("pbsnodes"),
          nodes("qnodes"),
          command("momctl", "-c= -C -d= -h= -q=")
              .refusing("-f= -l -p= -r= -s -v")
              .usage("[-h hosts] {-q attribute... | -d level | -c {JOBID | all} | -C}")
              .atMost(0)
              .inSlurm("scontrol show node {-h}"),
          command("qmgr", "-a -c= -e -n -z")
              .usage("[-a] [-c command] [-e] [-n] [-z] [SERVER]")
              .inSlurmStartsWith("scontrol"));

  private TorqueCommands() {}

  private static boolean cannotBeAltered(KnownOption option) {
    return QsubOptions.TABLE.isSubmitOnly(option) || option.effect() == KnownOption.Effect.REFUSED;
  }

  private static Declaration holds(String name) {
    return command(name, "-h= -t=").usage("[-h {u|o|s}...] [-t array_range] JOBID...").atLeast(1);
  }

  private static Declaration queueSwitch(String name, String slurmState) {
    return command(name, "")
        .usage("{QUEUE | @SERVER}...")
        .atLeast(1)
        .inSlurm("scontrol update PartitionName={switchedQueues*} State=" + slurmState);
  }

  private static Declaration nodes(String name) {
    String update = "scontrol update NodeName={nodes*} ";
    return command(name, "-a -A= -c -l -n -N= -o -q -r -s= -x")
        .refusing("-d -m= -p")
        .usage(
            """
          [-a] [-q] [-x] [NODE | :PROPERTY]...
                 pbsnodes -l [-n] [STATE] [NODE | :PROPERTY]...
                 pbsnodes [-o | -c | -r] [-N note | -A note] {NODE | :PROPERTY}...""")
        .inSlurm("-o -N|-A", update + "State=DRAIN Reason={-N|-A}")
        .inSlurm("-o", update + "State=DRAIN Reason=offline")
        .inSlurm("-c|-r|-N|-A", update + "{-c|-r:State=RESUME} Reason={-N|-A}")
        .inSlurm("-l nodeState", "sinfo --Node")
        .inSlurm("-l", "sinfo --list-reasons")
        .inSlurm("scontrol show nodes {operands}");
  }
}
