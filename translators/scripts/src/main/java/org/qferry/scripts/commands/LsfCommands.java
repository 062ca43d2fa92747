package org.qferry.scripts.commands;

import static org.qferry.scripts.commands.Declaration.describingJob;

import java.util.List;
import org.qferry.dialects.lsf.script.BsubOptions;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.OptionTable;

/** Openlava's commands, and those of IBM LSF that scripts and tools call. */
public final class LsfCommands {
  private static final String JOBS = "[JOBID | \"JOBID[INDEXES]\"]...";
  private static final String JOBS_OR_ALL = "[JOBID | \"JOBID[INDEXES]\" | 0]...";
  private static final String ONE_JOB = "{JOBID | \"JOBID[INDEXES]\"} [POSITION]";
  private static final String HOSTS_OR_RESOURCES = "[HOST]... | -s [RESOURCE]...";
  private static final String FILTERS = "-g= -J= -m= -q= -u=";
  private static final String SQUEUE_FILTERS =
      " --states={-a:all;-d:CD,F,CA,TO;-p:PD;-r:R;-s:S} --partition={partition} --name={-J} --account={-P} --nodelist={-m} {-noheader:--noheader}";
  private static final String SACCT =
      "sacct --jobs={ids} {-u=all:--allusers} --user={user} --partition={partition} --accounts={-P}";
  private static final String SCANCEL = "scancel --signal={-s} {-s:--full} ";
  private static final String GRES_IN_USE = "sinfo --Node --Format=nodehost,gres,gresused";
  private static final String FEATURES = "sinfo --Format=nodelist,features,gres";

  public static final List<Declaration> ALL =
      List.of(
          describingJob("bsub", BsubOptions.TABLE)
              .usage(
                  """
          [-H] [-K] [-I | -Ip | -Is] [-XF] [-x] [-B] [-N] [-J name[indexes]%limit] [-P project]
                      [-G group] [-q queues] [-n min[,max] | -nnodes count] [-m hosts] [-R requirement]
                      [-gpu request] [-W [hours:]minutes] [-M size] [-b time] [-t time] [-w condition]
                      [-i file] [-o | -oo file] [-e | -eo file] [-cwd dir] [-L shell] [-env list]
                      [-E command] [-Ep command] [-u address] {command [argument...] | < script}""")
              .inSlurmStartsWith("sbatch"),
          describingJob("bmod", modifications())
              .usage("[OPTION_OF_BSUB VALUE | OPTION_OF_BSUBn]... [-J %LIMIT] JOBID")
              .inSlurmStartsWith("scontrol update"),
          command("bswitch", "-J= -m= -q= -u=")
              .operands("QUEUE " + JOBS_OR_ALL)
              .atLeast(1)
              .inSlurm("scontrol update JobId={otherIds*} Partition={destination}"),
          command("btop", "")
              .operands(ONE_JOB)
              .atLeast(1)
              .atMost(2)
              .inSlurm("scontrol top {firstId*}"),
          command("bbot", "")
              .operands(ONE_JOB)
              .atLeast(1)
              .atMost(2)
              .inSlurm("scontrol update JobId={firstId*} Nice=10000"),
          command("brun", "-b -f -m=")
              .operands("{JOBID | \"JOBID[INDEX]\"}")
              .atLeast(1)
              .atMost(1)
              .inSlurm("scontrol top {firstId}"),
          command("bwait", "-t= -w=")
              .atMost(0)
              .inSlurm("sbatch --wait --dependency=afterok:ID --wrap=true"),
          command("bjdep", "")
              .operands("JOBID")
              .atLeast(1)
              .atMost(1)
              .inSlurm("squeue --jobs={firstId} --format=%E"),
          command("bpost", "-d=")
              .refusing("-a= -i= -N=")
              .operands("JOBID")
              .atLeast(1)
              .atMost(1)
              .inSlurm("scontrol update JobId={firstId} Comment={-d}"),
          command("bread", "")
              .refusing("-a= -i= -N -w")
              .operands("JOBID")
              .atLeast(1)
              .atMost(1)
              .inSlurm("squeue --jobs={firstId} --format=%k"),
          jobGroup("bgadd", "-L=").refusing("-sla="),
          jobGroup("bgmod", "-L=").refusing("-sla= -slan"),
          jobGroup("bgdel", "").refusing("-c -d -u="),
          command("bjgroup", "-s")
              .refusing("-N")
              .operands("[GROUP]")
              .atMost(1)
              .inSlurm("squeue --me --format='%j %T'"),
          Declaration.beforeCommand("lsrun", "-h -V -l -L -m= -P -R= -S -v")
              .operands("COMMAND [ARGUMENT]...")
              .atLeast(1)
              .inSlurm("srun {-P|-S:--pty} --nodelist={-m} COMMAND"),
          command("brequeue", "-a -d -e -H -J= -r -u=")
              .refusing("-p")
              .operands(JOBS_OR_ALL)
              .inSlurm("-H", "scontrol requeuehold {ids*}")
              .inSlurm("scontrol requeue {ids*}"),
          command(
                  "bjobs",
                  "-a -A -d -g= -G= -J= -json -l -m= -noheader -o= -p -P= -q= -r -s -u= -UF -w -W -X")
              .listingJobs()
              .refusing(
                  "-aff -app= -aps -data -fwd -gpu -Jd= -Lp= -N= -sla= -ss -sum -WF -WL -WP -x")
              .operands(JOBS)
              .inSlurm("-l|-UF onlyId", "scontrol show job {ids}")
              .inSlurm("ids", "squeue --jobs={ids}" + SQUEUE_FILTERS)
              .inSlurm("squeue --user={owner}" + SQUEUE_FILTERS),
          command("bhist", "-a -b -C= -d -D= -e -J= -l -m= -n= -p -P= -q= -r -s -S= -u= -UF -w")
              .refusing("-f= -N= -t -T=")
              .operands(JOBS)
              .inSlurm(SACCT),
          command("bpeek", "-f -J= -m= -q=")
              .operands("[JOBID | \"JOBID[INDEX]\"]")
              .inSlurm(
                  "tail -f slurm-{firstId}.out  # Slurm writes output in place, as the job runs"),
          command("bacct", "-b -C= -d -D= -e -f= -l -m= -P= -q= -S= -u= -UF -w")
              .refusing("-aff -app= -gpu -Lp= -M= -N= -sla= -U= -x")
              .operands(JOBS)
              .inSlurm(SACCT),
          command("bkill", FILTERS + " -b -d -l -r -s=")
              .refusing("-app= -C= -sla= -stat=")
              .operands(JOBS_OR_ALL)
              .inSlurm("ids", SCANCEL + "{ids...}")
              .inSlurm(
                  SCANCEL + "--user={owner} --name={-J} --partition={partition} --nodelist={-m}"),
          command("bstop", FILTERS)
              .refusing("-a -app= -C= -d -sla=")
              .operands(JOBS_OR_ALL)
              .inSlurm("scontrol hold {waitingIds*}\nscontrol suspend {runningIds*}"),
          command("bresume", FILTERS)
              .refusing("-app= -C= -sla=")
              .operands(JOBS_OR_ALL)
              .inSlurm("scontrol release {waitingIds*}\nscontrol resume {runningIds*}"),
          administering(
              command("badmin", "-C= -f -v")
                  .operands(
                      "{qopen | qclose | qact | qinact} [QUEUE... | all] | {hopen | hclose} [HOST... | GROUP | all] | ckconfig | reconfig | mbdrestart | showconf mbd")
                  .inSlurm(
                      "first=qopen|first=qact",
                      "scontrol update PartitionName={otherQueues*} State=UP")
                  .inSlurm(
                      "first=qclose", "scontrol update PartitionName={otherQueues*} State=DRAIN")
                  .inSlurm(
                      "first=qinact", "scontrol update PartitionName={otherQueues*} State=DOWN")
                  .inSlurm(
                      "first=hclose -C",
                      "scontrol update NodeName={others*} State=DRAIN Reason={-C}")
                  .inSlurm(
                      "first=hclose",
                      "scontrol update NodeName={others*} State=DRAIN Reason=closed")
                  .inSlurm("first=hopen", "scontrol update NodeName={others*} State=RESUME")),
          administering(
              command("lsadmin", "-f -v").operands("showconf lim [HOST]... | ckconfig | reconfig")),
          command("bqueues", "-json -l -m= -noheader -o= -r -u= -w")
              .listingJobs()
              .refusing("-alloc")
              .operands("[QUEUE]...")
              .inSlurm("sinfo --summarize --partition={queues}"),
          command("bhosts", "-a -json -l -noheader -o= -R= -s -w -X")
              .listingJobs()
              .refusing("-aff -alloc -e -gpu -x")
              .operands("[HOST | GROUP]... | -s [RESOURCE]...")
              .inSlurm("-s", GRES_IN_USE)
              .inSlurm("sinfo --Node --long --nodes={hosts}"),
          command("busers", "-noheader")
              .listingJobs()
              .refusing("-alloc -json -o= -w")
              .operands("[USER | GROUP | all]...")
              .inSlurm("sacctmgr show associations users={users}"),
          command("bmgroup", "-r -w").refusing("-cu -l").operands("[GROUP]...").inSlurm(FEATURES),
          command("bugroup", "-r -w")
              .refusing("-l")
              .operands("[GROUP]...")
              .inSlurm("sacctmgr show accounts withassoc"),
          command("bparams", "-a -l").atMost(0).inSlurm("scontrol show config"),
          command("lsid", "").atMost(0).inSlurm("scontrol ping"),
          command("lsclusters", "-l -w").operands("[CLUSTER]").inSlurm("sacctmgr show clusters"),
          command("lshosts", "-l -R= -s -w")
              .refusing("-a -cname -gpu -json -o= -T")
              .operands(HOSTS_OR_RESOURCES)
              .inSlurm("-s", GRES_IN_USE)
              .inSlurm("sinfo --Node --long --nodes={hosts}"),
          command("lsload", "-E -I= -l -N -n= -R= -s -w")
              .refusing("-a -cname -gpu -gpuload -json -o=")
              .operands(HOSTS_OR_RESOURCES)
              .inSlurm("-s", GRES_IN_USE)
              .inSlurm(
                  "sinfo --Node --Format=nodehost,statecompact,cpusload,freemem --nodes={hosts}"),
          command("lsinfo", "-m -M -r -t")
              .refusing("-l -w")
              .operands("[RESOURCE]...")
              .inSlurm(FEATURES));

  private LsfCommands() {}

  private static Declaration command(String name, String options) {
    return Declaration.command(name, "-h -V " + options);
  }

  private static Declaration jobGroup(String name, String options) {
    return command(name, options)
        .operands("GROUP")
        .atLeast(1)
        .atMost(1)
        .inSlurm("sbatch --job-name=GROUP --dependency=singleton  # one job at a time");
  }

  private static Declaration administering(Declaration command) {
    return command
        .atLeast(1)
        .inSlurm("first=showconf", "scontrol show config")
        .inSlurm("first=ckconfig", "# Slurm checks its files only as it loads them")
        .inSlurm("scontrol reconfigure");
  }

  /** The options of bsub, and each with an {@code n} after it, which removes it. */
  private static OptionTable modifications() {
    OptionTable removals = new OptionTable(Getopt.Style.LONGEST_NAME);
    BsubOptions.TABLE.options().stream()
        .filter(option -> !BsubOptions.TABLE.isSubmitOnly(option))
        .forEach(option -> removals.plain(option.name() + "n"));
    return new OptionTable(Getopt.Style.LONGEST_NAME)
        .plain("-Z=")
        .over(BsubOptions.TABLE, BsubOptions.TABLE::isSubmitOnly)
        .over(removals, option -> false);
  }
}
