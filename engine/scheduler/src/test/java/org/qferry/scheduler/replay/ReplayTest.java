package org.qferry.scheduler.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.dispatch.BackfillLimits;
import org.qferry.scheduler.queue.Rig;

/** Each schedule here was worked out on paper. Nodes have four CPUs, and times are minutes. */
class ReplayTest {
  private static final long ZERO = Rig.START.getEpochSecond();
  private static final String MULTIFACTOR = "PriorityType=priority/multifactor";

  private final List<Arrival> arrivals = new ArrayList<>();
  private Site site = Rig.plainSite(2);
  private BackfillLimits backfillLimits = BackfillLimits.REPLAY;

  private void site(int nodes, List<String> conf, String... sacctmgr) {
    String base =
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-%d] CPUs=4\nPartitionName=batch Nodes=ALL Default=YES\n";
    SiteReading reading =
        SiteReader.of(
            List.of(
                SourceFile.of("slurm.conf", base.formatted(nodes) + String.join("\n", conf) + "\n"),
                SourceFile.of(
                    "sacctmgr.sh", "#!/bin/bash\n" + String.join("\n", sacctmgr) + "\n")));
    assertThat(reading.diagnostics()).isEmpty();
    site = reading.site();
  }

  /** The owner is {@code user} or {@code user:group}. */
  private void job(long at, String owner, String command, long runs) {
    String[] names = owner.split(":", 2);
    String group = names[names.length - 1];
    Submitter submitter =
        new Submitter(
            new Account(names[0], 1, group, 1, List.of(group), "/", "/bin/sh"),
            "head",
            Bytes.EMPTY,
            new Umask(0));
    JobRequest request = new Rig(site).request(command);
    arrivals.add(
        new Arrival(
            ZERO + 60 * at,
            request,
            submitter,
            runs < 0 ? OptionalLong.empty() : OptionalLong.of(60 * runs),
            request.get(Limits.WALLTIME).map(Duration::toSeconds).orElse(0L)));
  }

  private Outcomes replay() {
    long[] told = {0};
    Outcomes outcomes = Replay.run(site, arrivals, backfillLimits, jobs -> told[0] += jobs);
    assertThat(told[0]).isEqualTo(arrivals.size());
    return outcomes;
  }

  private String starts() {
    Outcomes outcomes = replay();
    return IntStream.range(0, arrivals.size())
        .mapToObj(
            job ->
                outcomes.start(job) == Outcomes.NEVER
                    ? "-"
                    : Long.toString((outcomes.start(job) - ZERO) / 60))
        .collect(joining(" "));
  }

  private String problem(int job) {
    JobProblem problem = replay().problem(job).orElseThrow();
    Span line = (Span) problem.setting().orElseThrow();
    return problem.kind() + " " + line.path() + ":" + line.line();
  }

  /** The second job comes at 20 and takes 10. The first needs 60, and the third waits for it. */
  @ParameterizedTest
  @CsvSource({"REQUEUE, 30 20 90", "'SUSPEND,GANG', 0 20 70", "CANCEL, 0 20 30"})
  void aPreemptedJobRunsAgainGoesOnOrIsLost(String mode, String starts) {
    site(
        1,
        List.of(
            "PreemptType=preempt/partition_prio",
            "PreemptMode=" + mode,
            "PartitionName=top Nodes=ALL PriorityTier=2"));
    job(0, "ann", "sbatch -n 4", 60);
    job(20, "bob", "sbatch -p top -n 4", 10);
    job(21, "cy", "sbatch -n 4", 5);

    assertThat(starts()).isEqualTo(starts);
    assertThat(replay().preemptions()).isEqualTo(1);
    assertThat(replay().problem(0).isPresent()).isEqualTo(mode.equals("CANCEL"));
  }

  /**
   * The third fits before the second's start at 60. The fourth would not, and waits for the
   * second's end.
   */
  private void oneThatFitsTheGapAndOneThatDoesNot() {
    job(0, "ann", "sbatch -n4 -t60", 50);
    job(1, "ann", "sbatch -n8 -t30", 20);
    job(2, "ann", "sbatch -n4 -t40", 10);
    job(3, "ann", "sbatch -n4 -t90", 10);
  }

  @Test
  void backfillUsesAGapOnlyForAJobThatEndsInTime() {
    oneThatFitsTheGapAndOneThatDoesNot();
    assertThat(starts()).isEqualTo("0 50 2 70");
  }

  @Test
  void withoutBackfillNobodyPasses() {
    site = Rig.plainSite(2, "SchedulerType=sched/builtin");
    oneThatFitsTheGapAndOneThatDoesNot();
    assertThat(starts()).isEqualTo("0 50 70 70");
  }

  @Test
  void aPlanThatIsReusedStillProtectsTheFirstInLine() {
    backfillLimits = new BackfillLimits(0, 0, 0, Duration.ofSeconds(30));
    oneThatFitsTheGapAndOneThatDoesNot();
    assertThat(starts()).isEqualTo("0 50 2 70");
    assertThat(replay().thrift()).isEqualTo(1);
  }

  /**
   * The wide job is promised n1 and n2 for 70. When n3 comes free early, it can have n1 and n3 at
   * 60, so the long job must not get n3.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nodesThatComeFreeEarlyAreKeptForTheFirstInLine(boolean thorough) {
    backfillLimits =
        thorough ? BackfillLimits.THOROUGH : new BackfillLimits(0, 0, 0, Duration.ofSeconds(30));
    site = Rig.plainSite(3);
    job(0, "ann", "sbatch -n4 -t60", 20);
    job(0, "ann", "sbatch -n4 -t70", 60);
    job(0, "ann", "sbatch -n3 -t500", 10);
    job(1, "ann", "sbatch -n8 -t30", 30);
    job(2, "ann", "sbatch -n1 -t2", 1);
    job(5, "ann", "sbatch -n4 -t400", 400);
    assertThat(starts()).isEqualTo("0 0 0 20 2 50");
  }

  /** Maui protects one job and Slurm all, so only under Maui does the last job delay the third. */
  @Test
  void theTwoSystemsProtectDifferentNumbersOfJobs() throws IOException {
    for (boolean maui : List.of(true, false)) {
      site = maui ? Rig.mauiSite() : Rig.plainSite(4);
      arrivals.clear();
      job(0, "ann", "qsub -l nodes=3:ppn=4,walltime=10:00", 10);
      job(1, "ann", "qsub -l walltime=10:00,nodes=2:ppn=4" + (maui ? ":dser" : ""), 10);
      job(2, "ann", "qsub -l nodes=4:ppn=4,walltime=10:00", 10);
      job(3, "ann", "qsub -l nodes=1:ppn=4,walltime=50:00", 50);
      assertThat(starts()).isEqualTo(maui ? "0 10 53 3" : "0 10 20 30");
    }
  }

  @Test
  void jobsThatEndTogetherFreeTheirNodesTogether() throws IOException {
    site = Rig.recordedSite("openlava");
    job(0, "user1", "bsub -n 6", 10);
    job(0, "user1", "bsub -n 6", 10);
    job(1, "user1", "bsub -n 12", 5);
    job(2, "user1", "bsub -n 6", 5);
    assertThat(starts()).isEqualTo("0 0 10 15");
  }

  /**
   * A minute's wait is worth a point and the partition 30, so it passes the job of minute 20 and
   * not that of 1.
   */
  @Test
  void ageAndPartitionAreWeighedAgainstEachOther() {
    site(
        1,
        List.of(
            MULTIFACTOR,
            "PriorityMaxAge=1000",
            "PriorityWeightAge=1000",
            "PriorityWeightPartition=30",
            "PartitionName=fast Nodes=ALL PriorityJobFactor=9"));
    job(0, "ann", "sbatch -n4", 60);
    job(1, "ann", "sbatch -n4", 10);
    job(20, "ann", "sbatch -n4", 10);
    job(40, "ann", "sbatch -n4 -p fast", 10);
    assertThat(starts()).isEqualTo("0 60 80 70");
  }

  /** Bob has used nothing, but his account has. So cy goes first, and bob before ann. */
  @Test
  void fairTreeRanksAccountsBeforeTheirUsers() {
    site(1, List.of(MULTIFACTOR, "PriorityWeightFairshare=1000"));
    job(0, "ann:chem", "sbatch -n4", 60);
    job(1, "ann:chem", "sbatch -n4", 10);
    job(2, "bob:chem", "sbatch -n4", 10);
    job(3, "cy:phys", "sbatch -n4", 10);
    assertThat(starts()).isEqualTo("0 80 70 60");
  }

  /** chem has used twice as much as phys, on nine times the shares. */
  @ParameterizedTest
  @CsvSource({"'', 0 40 70 60", "acct modify account chem set Fairshare=9, 0 40 60 70"})
  void sharesOutweighUse(String line, String starts) {
    site(1, List.of(MULTIFACTOR, "PriorityWeightFairshare=1000"), line);
    job(0, "ann:chem", "sbatch -n4", 40);
    job(1, "cy:phys", "sbatch -n4", 20);
    job(41, "ann:chem", "sbatch -n4", 10);
    job(42, "cy:phys", "sbatch -n4", 10);
    assertThat(starts()).isEqualTo(starts);
  }

  @ParameterizedTest
  @CsvSource({
    "PriorityWeightQOS=100, acct modify qos high set Priority=5",
    "PriorityWeightAssoc=100, acct modify account phys set Priority=5",
    "PriorityWeightJobSize=100, ''",
    "PriorityWeightTRES=CPU=100, ''"
  })
  void eachFactorCanPutALaterJobFirst(String weight, String line) {
    site(1, List.of(MULTIFACTOR, weight), line);
    job(0, "ann:chem", "sbatch -n4", 10);
    job(1, "ann:chem", "sbatch -n3", 10);
    job(2, "cy:phys", "sbatch -n4 --qos=high", 10);
    assertThat(starts()).isEqualTo("0 20 10");
  }

  @ParameterizedTest
  @CsvSource({
    "acct modify user ann set MaxJobs=1, 0 10 0 0",
    "every user MaxJobs=1, 0 10 0 0",
    "acct modify account chem set GrpTRES=cpu=2, 0 0 10 0",
    "acct modify qos normal set GrpJobs=1, 0 10 20 30",
    "acct modify qos part set MaxTRESPerUser=cpu=1, 0 10 0 0",
    "acct modify qos part set MaxSubmitJobsPerUser=1, 0 - 0 0",
    "acct modify qos part set MaxJobsPerUser=2;acct modify user ann set MaxJobs=1, 0 0 0 0",
    "acct add user bob Account=phys;enrol;acct modify account phys set GrpJobs=1, 0 0 0 10"
  })
  void limitsOfAssociationsAndQosHold(String lines, String starts) {
    site(2, List.of("PartitionName=p Nodes=ALL QOS=part"), lines.split(";", -1));
    Stream.of("ann:chem", "ann:chem", "bob:chem", "cy:phys")
        .forEach(owner -> job(0, owner, "sbatch -p p", 10));
    assertThat(starts()).isEqualTo(starts);
  }

  @ParameterizedTest
  @CsvSource({
    "PartitionName=p Nodes=ALL MaxTime=30, '', NEVER_STARTS slurm.conf:5",
    "PartitionName=p Nodes=ALL MaxTime=30;EnforcePartLimits=ALL, '', REFUSED slurm.conf:5",
    "PartitionName=p Nodes=n1;EnforcePartLimits=ALL, '', REFUSED slurm.conf:5",
    "PartitionName=p Nodes=ALL AllowGroups=phys, '', REFUSED slurm.conf:5",
    "PartitionName=p Nodes=ALL State=DOWN, '', NEVER_STARTS slurm.conf:5",
    "PartitionName=p Nodes=ALL;DownNodes=n2 State=DOWN, '', NEVER_STARTS slurm.conf:6",
    "PartitionName=p Nodes=ALL QOS=q, acct modify qos q set MaxWall=30, NEVER_STARTS sacctmgr.sh:2",
    "PartitionName=p Nodes=ALL QOS=q, acct modify qos q set MaxTRESPerJob=cpu=4 Flags=DenyOnLimit, REFUSED sacctmgr.sh:2",
    "PartitionName=p Nodes=ALL;AccountingStorageEnforce=associations, open_to_all other, REFUSED slurm.conf:6"
  })
  void aJobThatCannotRunIsTracedToItsLineAndHoldsUpNobody(
      String conf, String line, String problem) {
    site(2, List.of(conf.split(";", -1)), line);
    job(0, "ann", "sbatch -p p -n8 -t60 -A proj", 10);
    job(0, "ann", "sbatch -p p -n8 -t60 -A proj", -1);
    job(1, "ann", "sbatch", 10);
    assertThat(starts()).isEqualTo("- - 1");
    assertThat(List.of(problem(0), problem(1))).containsOnly(problem);
  }

  @Test
  void aNewDefaultLimitCutsAJobShortAndItsOwnDoesNot() {
    site(2, List.of("PartitionName=p Nodes=ALL DefaultTime=30"));
    job(0, "ann", "sbatch -p p -n8", 100);
    job(0, "ann", "sbatch -p p -n8 -t10", 11);
    job(0, "ann", "sbatch -p p -n8", 1);
    assertThat(starts()).isEqualTo("0 30 41");
    assertThat(problem(0)).isEqualTo("CUT_SHORT slurm.conf:5");
    assertThat(replay().problem(1)).isEmpty();
  }

  @Test
  void aJobThatItsQueueRefusesIsRoutedAfresh() throws IOException {
    site = Rig.recordedSite("torque");
    job(0, "ann", "qsub -q short -l walltime=5:00:00", 10);
    assertThat(replay().queue(0)).contains("long");
  }

  /** Whatever is skipped to save time, every job runs, none early, and no CPU is held twice. */
  @ParameterizedTest
  @ValueSource(longs = {0, 20, 1L << 40})
  void atAnyBackfillLimitsAllJobsRunWithinTheSite(long stepsPerJob) {
    backfillLimits = new BackfillLimits(stepsPerJob, stepsPerJob, 1000, Duration.ofMinutes(5));
    site(
        6,
        List.of(MULTIFACTOR, "PriorityWeightFairshare=1000", "PriorityWeightAge=5000"),
        "every user GrpTRES=cpu=20");
    Random random = new Random(stepsPerJob);
    int[] cpus = random.ints(400, 0, 5).map(power -> 1 << power).toArray();
    for (int job = 0; job < cpus.length; job++) {
      int runs = 1 + random.nextInt(40);
      job(
          4L * job,
          "u" + random.nextInt(5),
          "sbatch -n" + cpus[job] + " -t" + (runs + random.nextInt(60)),
          runs);
    }
    Outcomes outcomes = replay();
    for (int job = 0; job < cpus.length; job++) {
      long at = outcomes.start(job);
      assertThat(at).isGreaterThanOrEqualTo(arrivals.get(job).at());
      assertThat(
              IntStream.range(0, cpus.length)
                  .filter(other -> outcomes.start(other) <= at && at < outcomes.end(other))
                  .map(other -> cpus[other])
                  .sum())
          .isLessThanOrEqualTo(24);
    }
    assertThat(starts()).isEqualTo(starts());
  }
}
