package org.qferry.scheduler.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.scheduler.queue.Rig;

class AdmissionTest {
  @ParameterizedTest(name = "qsub {0} goes to {1} for {2}")
  @CsvSource({
    "'', short, PT10M",
    "-l walltime=1:00:00, short, PT1H",
    "-l walltime=1:00:01, long, PT1H1S",
    "-q long, long, PT24H"
  })
  void routesAndAddsTheDestinationsDefaults(String options, String queue, Duration walltime)
      throws Exception {
    Rig rig = new Rig(Rig.recordedSite("torque"));
    Job job = rig.job(rig.submit("qsub " + options));
    assertThat(job.queue()).isEqualTo(queue);
    assertThat(job.run().orElseThrow().timeLimit()).contains(walltime);
    assertThat(job.submission().firstQueue()).isEqualTo(options.startsWith("-q") ? queue : "batch");
  }

  /** The outcomes are those of Torque 6.1.3. The queue r routes to a, and then b. */
  @ParameterizedTest(name = "{0}: qsub {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      q r resources_default.walltime=3:00:00; q a resources_max.walltime=2:00:00; q a resources_default.walltime=10:00 | -q r | a, 1 CPUs, PT10M
      q r resources_default.walltime=3:00:00                                 | -q r                  | a, 1 CPUs
      q r resources_default.walltime=1:00:00; q a resources_min.walltime=2:00:00 | -q r              | b, 1 CPUs
      s resources_default.walltime=1:00:00; q a resources_min.walltime=2:00:00 | -q r                | b, 1 CPUs, PT1H
      s resources_default.walltime=1:00:00; q a resources_min.walltime=2:00:00 | -q a                | a, 1 CPUs, PT1H
      q r resources_default.mem=1gb; q a resources_min.mem=2gb               | -q r                  | b, 1 CPUs
      q a resources_min.procct=2; q a resources_default.nodes=1:ppn=2        | -q r                  | b, 1 CPUs
      q a resources_min.procct=2                                             | -q a                  | refused
      q a resources_min.ncpus=4                                              | -q r                  | a, 1 CPUs
      q a resources_min.nodect=2                                             | -q r                  | a, 1 CPUs
      s resources_default.nodes=1; q a resources_min.nodect=2                | -q r                  | b, 1 CPUs
      q r resources_default.nodes=2:ppn=2; q a resources_max.nodect=1        | -q r                  | b, 4 CPUs
      q r resources_default.nodes=1:ppn=4; q a resources_max.procct=2        | -q r                  | b, 4 CPUs
      q r resources_default.nodes=1:ppn=4; q a resources_default.nodes=1:ppn=2 | -q r                | a, 4 CPUs
      q a resources_default.neednodes=std                                    | -q r -l nodes=1:ppn=5 | a, waits
      q a resources_default.neednodes=std                                    | -q a -l nodes=1:ppn=9 | refused
      q a resources_max.nodect=1                                             | -q r -l procs=12      | a, 12 CPUs
      s resources_max.walltime=1:00:00; q a resources_max.walltime=5:00:00   | -q r -l walltime=2:00:00 | refused
      """)
  void routesAsTorqueDoes(String settings, String options, String outcome) {
    String qmgr =
        """
        c q r queue_type=route, route_destinations="a,b", enabled=true, started=true
        c q a queue_type=execution, enabled=true, started=true
        c q b queue_type=execution, enabled=true, started=true
        s s scheduling=true
        s\s"""
            + settings.replace("; ", "\ns ");
    Rig rig =
        new Rig(
            SiteReader.of(
                    List.of(
                        SourceFile.of("qmgr.txt", qmgr),
                        SourceFile.of("nodes", "n1 np=4 std\nn2 np=4 std\nn3 np=8 fat\n")))
                .site());
    String seen;
    try {
      Job job = rig.job(rig.submit("qsub " + options));
      seen =
          job.queue()
              + job.run()
                  .map(
                      run ->
                          ", "
                              + run.allocation().cpus()
                              + " CPUs"
                              + run.timeLimit().map(time -> ", " + time).orElse(""))
                  .orElse(", waits");
    } catch (RefusedException e) {
      seen = "refused";
    }
    assertThat(seen).isEqualTo(outcome);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      torque   | qsub -q nosuch                       | there is no queue called nosuch
      torque   | qsub -q short -l walltime=2:00:00    | walltime is 02:00:00, and queue short allows at most 01:00:00
      torque   | qsub -q long -l walltime=10:00       | queue long allows at least 01:00:01
      torque   | qsub -l walltime=100:00:00           | no destination of queue batch takes the job
      torque   | qsub -q phys                         | ann may not use queue phys
      torque   | qsub -q debug -l nodes=2             | nodes is 2, and queue debug allows at most 1
      torque   | qsub -q debug -l mem=3gb             | memory is 3 GB
      torque   | qsub -q debug -t 1-3                 | queue debug holds at most 2 jobs of one user
      torque   | qsub -q short -l nodes=1:ppn=5       | needs 5 CPUs on one node
      torque   | qsub -q short -l nodes=5             | needs 5 nodes, and queue short has 4
      torque   | qsub -q short -l nodes=1:nosuch      | no feature called nosuch
      torque   | qsub -q short -l nodes=n09           | no host called n09
      torque   | qsub -W depend=afterok:999           | depends on 999
      torque   | qsub -t 0-999999999                  | the array needs 1000000000 indexes
      openlava | bsub -n 1000                         | needs 1000 CPUs
      openlava | bsub -n 5 -m n01                     | needs room for 5 tasks
      openlava | bsub -n 5 -q short                   | queue short allows at most 4
      openlava | bsub -R nosuch                       | no feature called nosuch
      openlava | bsub -R rusage[nosuch=1]             | called nosuch
      openlava | bsub -m n99                          | no host called n99
      openlava | bsub -x                              | queue normal takes no exclusive jobs
      openlava | bsub -q whole -I                     | queue whole takes no interactive jobs
      openlava | bsub -q limited -n 3                 | is 2, and the job would make it 3
      openlava | bsub -J a[1-1001]                    | the site allows 1000
      openlava | bsub -w done(nobody)                 | depends on nobody
      """)
  void refuses(String system, String command, String cause) throws IOException {
    assertThat(new Rig(Rig.recordedSite(system)).refusal(command).describe()).contains(cause);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource({
    "torque, qsub -l arch=sparc",
    "torque, qsub -l mem=9tb",
    "openlava, bsub -n 5 -R span[hosts=1]",
    "openlava, bsub -m n01 -R select[bigmem]"
  })
  void takesWhatTheOldSystemTakesThoughItCanNeverRun(String system, String command)
      throws Exception {
    Site site = Rig.recordedSite(system);
    Rig rig =
        new Rig(
            site.nodes().stream().allMatch(node -> node.has(Node.MEMORY))
                ? site
                : withMemory(site));
    assertThat(rig.reason(rig.submit(command))).isInstanceOf(WaitReason.NeverFits.class);
    assertThat(Admission.whyNever(rig.scheduler().site(), rig.request(command))).isPresent();
  }

  private static Site withMemory(Site site) {
    List<Node> nodes =
        site.nodes().stream()
            .map(node -> node.with(Node.MEMORY, Memory.ofGigabytes(8), node.origin()))
            .toList();
    return new Site(site.dialect(), site.settings(), nodes, site.queues());
  }

  @ParameterizedTest(name = "sbatch {0} lacks {1}")
  @CsvSource({
    "-c 5, CPUS_PER_NODE",
    "--mem=1T, MEMORY",
    "-c 4 --mem-per-cpu=2001, USABLE_MEMORY",
    "--gres=gpu:1, GPUS",
    "-B 2:1:1, LAYOUT",
    "--tmp=1G, DISK",
    "-L matlab:4, LICENCES"
  })
  void tellsMisfitsApart(String options, Refusal.CannotFit.Need need) {
    Rig rig = new Rig(Rig.plainSite(2, "Licenses=matlab:3"));
    assertThat(((Refusal.CannotFit) rig.refusal("sbatch " + options)).need()).isEqualTo(need);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n 999999999",
        "-N 999999999",
        "-n 999999999 -c 999999999",
        "-c 999999999",
        "--gpus=999999999 --cpus-per-gpu=999999999",
        "-N 1 --ntasks-per-node=999999999",
        "--gpus-per-task=999999999 -n 4",
        "-n 4 --mem-per-cpu=8000000T"
      })
  void anAbsurdRequestCanNeverRun(String options) {
    Rig rig = new Rig(Rig.plainSite(2));
    assertThat(Admission.whyNever(rig.scheduler().site(), rig.request("sbatch " + options)))
        .isPresent();
  }

  @Test
  void aRequestThatFitsHasNoFinalCause() {
    Rig rig = new Rig(Rig.plainSite(2));
    assertThat(Admission.whyNever(rig.scheduler().site(), rig.request("qsub -l nodes=2:ppn=4")))
        .isEmpty();
  }

  @Test
  void takesTheFirstCandidateThatAccepts() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    assertThat(rig.job(rig.submit("bsub -q 'short normal' -n 4")).queue()).isEqualTo("short");
    assertThat(rig.job(rig.submit("bsub -q 'short normal' -n 5")).queue()).isEqualTo("normal");
  }

  @Test
  void aFinishedJobMakesRoomInAFullQueue() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("torque"));
    JobId first = rig.submit("qsub -h -q debug");
    rig.submit("qsub -h -q debug");
    assertThat(rig.refusal("qsub -q debug")).isEqualTo(new Refusal.TooManyJobs("debug", true, 2));
    rig.as("bob").submit("qsub -h -q debug");
    rig.cancel(first);
    rig.as("ann").submit("qsub -h -q debug");
    assertThat(rig.states()).isEqualTo("FWWW");
  }
}
