package org.qferry.cli.why;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.script.Context;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** Among these are the "cores", "smt" and "gpus" reports from sites that moved to Slurm. */
class WhyTest {
  private static final Instant NOW = Instant.parse("2030-01-07T08:00:00Z");
  private static final String GPU_SITE =
      """
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU_Memory
      GresTypes=gpu
      NodeName=n37 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=257917 Gres=gpu:k20:4
      PartitionName=mwgpu Nodes=n37 Default=YES
      """;

  @TempDir Path directory;
  private int status;
  private Scheduler scheduler;

  private String why(Path site, Map<String, String> variables, String... directives)
      throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("job.sh"),
            "#!/bin/sh\n" + String.join("\n", directives) + "\ntrue\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), out, out, Environment.of(variables), false);
    status = Qferry.run(console, "why", script.toString(), "--site", site.toString());
    return out.toString(UTF_8).replace(directory + "/", "");
  }

  private Path slurm(String conf) throws IOException {
    Path site = Files.createDirectories(directory.resolve("site"));
    Files.writeString(site.resolve("slurm.conf"), conf);
    return site;
  }

  private static Path recorded(String system) {
    return Path.of(System.getProperty("qferry.root"), "test-scripts/conformance", system, "site");
  }

  private void start(String conf) {
    scheduler =
        new Scheduler(
            SiteReader.of(List.of(SourceFile.of("slurm.conf", conf))).site(), 1, List.of());
  }

  private void submit(int copies, String options) throws RefusedException {
    Context context =
        Context.toSubmit(
            Environment.EMPTY,
            NOW.atZone(ZoneOffset.UTC),
            Optional.of(scheduler.site()),
            path -> false);
    JobRequest request =
        JobReaders.of(Dialect.SLURM)
            .read(SourceFile.of("job.sh", "#!/bin/sh\n#SBATCH " + options + "\ntrue\n"), context)
            .request();
    Account ann = new Account("ann", 1000, "ann", 1000, List.of("ann"), "/home/ann", "/bin/sh");
    for (int i = 0; i < copies; i++) {
      scheduler.apply(
          new Event.Submitted(
              request, new Submitter(ann, "head", Bytes.of("/"), new Umask(18)), List.of()),
          NOW);
    }
  }

  private String whyJob(long number) throws RefusedException {
    return ExplanationText.of(
        "Job " + number, scheduler.explain(JobId.of(number), NOW), ZoneOffset.UTC);
  }

  @Test
  void coresANodeWithNoCpusDeclaredHasOne() throws IOException {
    Path site =
        slurm(
            "SelectType=select/cons_res\nSelectTypeParameters=CR_Core\nNodeName=node[001-004]\nPartitionName=defq Nodes=ALL Default=YES\n");
    assertThat(why(site, Map.of(), "#SBATCH -N 1 --ntasks-per-node=4"))
        .isEqualTo(
            """
            job.sh would be refused.

            The job needs 4 CPUs on one node, and the closest node of queue defq, node001, has 1 CPU.
              Needs 4 CPUs on one node
                from job.sh:2: #SBATCH -N 1 --ntasks-per-node=4
                node[001-004] have 1 CPU (never)
              Note: the site does not declare node001's CPUs, so it counts as having 1, whatever the hardware
                from site/slurm.conf:3: NodeName=node[001-004]

            Smallest change: have the site declare how many CPUs its nodes have
              from site/slurm.conf:3: NodeName=node[001-004]
            Or: ask for 1 task per node instead of 4
              from job.sh:2: #SBATCH -N 1 --ntasks-per-node=4
            """);
    assertThat(status).isEqualTo(1);
  }

  @Test
  void coresFiftySixSerialJobsRunAndTheNextWaitsUntilOneEnds() throws RefusedException {
    start(
        "SelectType=select/cons_res\nSelectTypeParameters=CR_Core\nNodeName=node[001-004] CPUs=14\nPartitionName=defq Nodes=ALL Default=YES\n");
    submit(57, "-n 1 -t 30");
    assertThat(scheduler.jobs()).filteredOn(Job::isRunning).hasSize(56);
    assertThat(whyJob(57))
        .contains(
            "can run, but not now",
            "node[001-004] have 0 free CPUs (not now: held by jobs 1, 2, 3, 4, 5, 6 and 50 more)",
            "it starts at 2030-01-07 08:30:00");
    scheduler.apply(new Event.Ended(JobId.of(20), Ending.withoutExit(Ending.Cause.LOST, NOW)), NOW);
    assertThat(whyJob(57)).startsWith("Job 57 is running.").contains("on node002 (1 CPU)");
  }

  @Test
  void smtTheVariableAndTheUsableCpusAreNamed() throws IOException {
    Path site =
        slurm(
            "SelectType=select/cons_res\nSelectTypeParameters=CR_Core_Memory\nNodeName=ml[1-2] Sockets=2 CoresPerSocket=22 ThreadsPerCore=4 RealMemory=254000\nPartitionName=ml Nodes=ALL Default=YES\n");
    String job = "#SBATCH -c 50 --mem-per-cpu=100";
    assertThat(why(site, Map.of("SLURM_HINT", "nomultithread"), job))
        .contains(
            "ml[1-2] have 44 usable CPUs (never)",
            "leaves 44 of ml1's 176 CPUs\n    from variable SLURM_HINT",
            "Smallest change: unset the variable",
            "Or: ask for 44 CPUs per task instead of 50");
    assertThat(why(site, Map.of(), job))
        .isEqualTo("job.sh can run.\n\nIt would start in queue ml on ml1 (52 CPUs, 5200 MB).\n");
    assertThat(status).isZero();
  }

  @Test
  void gpusTheSeventeenthJobWaitsBecauseJobsGetWholeCores() throws RefusedException {
    start(GPU_SITE);
    submit(17, "-n 1 --mem=1024");
    assertThat(whyJob(17))
        .contains(
            "n37 has 0 free CPUs",
            "jobs get whole cores: the 16 jobs on n37 asked for 16 of its 32 CPUs, and hold 16 of its 16 cores");
  }

  @Test
  void gpusAJobWithNoMemoryRequestTakesOrNeedsItAll() throws RefusedException {
    start(GPU_SITE);
    submit(1, "-n 1");
    submit(1, "-n 1 --mem=1");
    assertThat(whyJob(2))
        .contains(
            "job 1 asked for no memory and the site has no default, so it holds all 257917 MB of n37");
    start(GPU_SITE);
    submit(1, "-n 1 --mem=1000");
    submit(1, "-n 1");
    assertThat(whyJob(2))
        .contains(
            "so it needs all of a node's",
            "To start now: ask for at most 256917 MB of memory per node");
  }

  @Test
  void gpusEachJobGetsItsOwnUntilNoneIsLeft() throws RefusedException {
    start(GPU_SITE);
    submit(1, "--mem=100");
    submit(5, "--gres=gpu:k20:1 --mem=100");
    assertThat(
            scheduler.jobs().stream()
                .flatMap(job -> job.run().stream())
                .flatMap(run -> run.allocation().nodes().get(0).gpus().stream()))
        .containsExactly(0, 1, 2, 3);
    assertThat(whyJob(6))
        .contains(
            "Needs 1 k20 GPU on one node", "n37 has 0 free (not now: held by jobs 2, 3, 4, 5)");
  }

  @Test
  void aJobBehindAnotherIsToldHowShortItMustBe() throws RefusedException {
    start(GPU_SITE);
    submit(1, "-n 2 --mem=1 -t 45");
    submit(1, "--exclusive --mem=1 -t 10");
    submit(1, "--mem=1 -t 60");
    assertThat(whyJob(2))
        .contains("Needs an idle node", "To start now: drop its rule on sharing nodes");
    assertThat(whyJob(3))
        .contains(
            "job 2 is waiting ahead of it",
            "To start now: ask for 00:45:00 of walltime instead of 01:00:00");
  }

  @Test
  void aDependencyIsWordedAndAHoldNamed() throws RefusedException {
    start(GPU_SITE);
    submit(1, "-H");
    submit(1, "-d afterok:1");
    assertThat(whyJob(1)).contains("It is held (user hold)");
    assertThat(whyJob(2)).contains("It waits until job 1 has succeeded.");
    scheduler.apply(new Event.Requested(JobId.of(1), new Change.Cancel()), NOW);
    assertThat(whyJob(2)).contains("can never run", "which can no longer happen");
  }

  @Test
  void torqueScriptsAreFollowedThroughRoutingQueues() throws IOException {
    assertThat(why(recorded("torque"), Map.of(), "#PBS -l nodes=1:ppn=5,walltime=100:00:00"))
        .contains(
            "Queue batch only routes jobs",
            "queue long allows at most 48:00:00",
            "set queue long resources_max.walltime",
            "ask for 4 tasks per node instead of 5",
            "ask for 48:00:00 of walltime");
  }

  @Test
  void openlavaTakesAScriptThatCanNeverRun() throws IOException {
    assertThat(why(recorded("openlava"), Map.of(), "#BSUB -n 5 -R span[hosts=1]"))
        .contains("can never run as it stands", "Smallest change: ask for 4 tasks instead of 5");
  }

  @Test
  void anUnknownNameComesWithThoseThatTheSiteHas() throws IOException {
    assertThat(why(slurm(GPU_SITE), Map.of(), "#SBATCH -p gpu"))
        .contains(
            "There is no queue called gpu.",
            "the site has: mwgpu",
            "Smallest change: use queue mwgpu");
  }

  @Test
  void aMistakeInTheScriptOrTheSiteIsReported() throws IOException {
    assertThat(why(slurm(GPU_SITE), Map.of(), "#SBATCH --mem=lots"))
        .contains("job.sh:2:", "job.sh would be refused.");
    assertThat(status).isEqualTo(1);
    assertThat(why(directory.resolve("nowhere"), Map.of(), "#SBATCH -n 1")).contains("error");
    assertThat(status).isEqualTo(2);
  }
}
