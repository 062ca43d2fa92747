package org.qferry.scripts.commands;

import static org.qferry.scripts.commands.Declaration.describingJob;

import java.util.List;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.OptionTable;
import org.qferry.dialects.slurm.script.SbatchOptions;

/** Slurm's commands, for the built-in engine. */
public final class SlurmCommands {
  /** The options that describe a job, as all three submit commands list them. */
  private static final String JOB_OPTIONS =
      """

        [-J name] [-p partitions] [-A account] [-N nodes] [-n tasks] [-c cpus] [--ntasks-per-node N] [-B S:C:T]
        [--hint hint] [--mem size | --mem-per-cpu size | --mem-per-gpu size] [--gres list] [-G gpus]
        [-C features] [-w hosts] [-x hosts] [-L licences] [--exclusive] [-t time] [-b time] [-d dependency] [-H]
        [-D dir] [--export list] \
      """;

  private static final OptionTable SRUN =
      overSbatch(
          "--output|-o= --error|-e= --exact --immediate|-I? --input|-i= --jobid= --kill-on-bad-exit|-K? --label|-l --mpi= --overlap --preserve-env|-E --pty?"
              + " --relative|-r= --spankx11? --unbuffered|-u --x11? --external-launcher --whole",
          // Taken and reported, since MPI launchers pass them and the tasks run all the same.
          "--cpu-bind|--cpu_bind= --disable-status|-X --quit-on-interrupt --wait|-W= --treewidth=",
          // The tasks would do something else without these.
          "--async --ignore-signals= --wait-for-children? --bcast? --epilog= --multi-prog --prolog= --task-epilog= --task-prolog=");

  public static final List<Declaration> ALL =
      List.of(
          describingJob("sbatch", SbatchOptions.TABLE)
              .usage(
                  "[-a indexes] [-o file] [-e file] [--mail-type events] [--parsable] [--test-only] [-v] [-W]"
                      + JOB_OPTIONS
                      + "{--wrap command | script [argument...]}"),
          describingJob("srun", SRUN)
              .usage(
                  "[-l] [-K] [-I[seconds]] [-o file] [-e file] [-i mode] [-m distribution] [--overlap] [--pty] [--x11]"
                      + JOB_OPTIONS
                      + "program [argument...]"),
          describingJob("salloc", overSbatch("--immediate|-I? --x11?", "", ""))
              .usage("[-I[seconds]] [-Q] [--x11]" + JOB_OPTIONS + "[command [argument...]]"),
          command(
                  "squeue",
                  "--account|-A= --all|-a --array|-r --format|-o= --Format|-O= --jobs|-j= --local --long|-l --me --name|-n= --nodelist|-w="
                      + " --noheader|-h --partition|-p= --sort|-S= --states|-t= --user|--users|-u=")
              .refusing(
                  "--clusters|-M= --iterate|-i= --json --licenses|-L= --priority|-P --qos|-q= --reservation|-R= --start --steps|-s --yaml"),
          command(
                  "sinfo",
                  "--all|-a --exact|-e --format|-o= --Format|-O= --list-reasons|-R --local --long|-l --Node|-N --nodes|-n= --noheader|-h --partition|-p= --states|-t= --summarize|-s")
              .refusing(
                  "--clusters|-M= --dead|-d --iterate|-i= --json --reservation|-T --responding|-r --sort|-S= --yaml"),
          command(
                  "sacct",
                  "--account|--accounts|-A= --allocations|-X --allusers|-a --brief|-b --delimiter= --endtime|-E= --format|--fields|-o= --helpformat|-e --jobs|-j= --name="
                      + " --nodelist|-N= --noheader|-n --parsable|-p --parsable2|-P --partition|-r= --starttime|-S= --state|-s= --user|--uid|-u=")
              .refusing(
                  "--clusters|-M= --duplicates|-D --json --long|-l --qos|-q= --truncate|-T --units= --yaml"),
          command(
                  "scancel",
                  "--account|-A= --batch|-b --full|-f --me --name|--jobname|-n= --nodelist|-w= --partition|-p= --quiet|-Q --signal|-s= --state|-t= --user|-u= --verbose|-v")
              .refusing(
                  "--clusters|-M= --hurry|-H --interactive|-i --qos|-q= --reservation|-R= --wckey=")
              .operands("[JOBID]..."),
          command("scontrol", "--all|-a --details|-d --local --oneliner|-o --quiet|-Q")
              .refusing("--clusters|-M= --future|-F --uid|-u=")
              .operands(
                  "{show {job|node|partition|config|hostnames|hostlist} [NAME] | {hold|uhold|release|suspend|resume} JOBID... | update JobId=ID KEY=VALUE... | reconfigure | ping}"));

  private SlurmCommands() {}

  private static Declaration command(String name, String options) {
    return Declaration.command(name, options + " --help|--usage --version|-V");
  }

  private static OptionTable overSbatch(String own, String withoutEffect, String refused) {
    return new OptionTable(Getopt.Style.LEADING)
        .plain(own + " " + withoutEffect + " " + refused)
        .listedAs(KnownOption.Effect.NONE, withoutEffect)
        .listedAs(KnownOption.Effect.REFUSED, refused)
        .over(SbatchOptions.TABLE, option -> false);
  }
}
