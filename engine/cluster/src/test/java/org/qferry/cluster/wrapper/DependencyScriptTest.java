package org.qferry.cluster.wrapper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.model.request.value.Dependency.Milestone;
import org.qferry.model.request.value.Dependency.Target;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.dependency.DependencyState;
import org.qferry.scheduler.jobs.JobTable;

/** {@code dependency.sh}, in a real bash, against the built-in engine's judge. */
class DependencyScriptTest {
  private static final Account OWNER =
      new Account("ann", 1000, "lab", 1000, List.of("lab"), "/home/ann", "/bin/sh");
  private static final Instant NOW = Instant.EPOCH;
  private static final JobRequest REQUEST = JobRequest.empty(Dialect.LSF);

  /** Job 1 is no array, and the others have this many elements. */
  private static final int SIZE = 3;

  private final Random random = new Random(18);
  @TempDir Path folder;

  @Test
  void itGivesTheEnginesVerdictOnGeneratedConditions() throws Exception {
    StringBuilder script =
        new StringBuilder(DependencyScript.functions("") + "qf_record=$PWD/none qf_has_asked=\n");
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 150; n++) {
      JobTable table = jobs();
      Dependency condition = condition(2);
      int index = 1 + random.nextInt(SIZE);
      DependencyState state =
          DependencyEvaluator.judge(condition, job(JobId.of(9, index), 0), table, NOW);
      expected.add(n + " " + (state.settled() ? (state.holds() ? 3 : 0) : state.holds() ? 2 : 1));
      script
          .append(DependencyScript.data(condition, REQUEST, table, number -> true, "", ""))
          .append("qf_gather; qf_judge " + index + "; echo " + n + " $qf_verdict\n");
    }

    assertThat(expected)
        .anyMatch(line -> line.endsWith(" 0"))
        .anyMatch(line -> line.endsWith(" 2"));
    assertThat(bash(script.toString()).lines()).containsExactlyElementsOf(expected);
  }

  @Test
  void slurmsRowsBecomeStatesAndOutlastItsMemory() throws Exception {
    JobTable table = new JobTable();
    table.put(job(JobId.of(1), 0));
    Dependency failedWithThree =
        new Dependency.ExitCode(new Target.ById(JobId.of(1), false), Comparison.EQUAL, 3);
    String judging =
        DependencyScript.functions(
                DependencyScript.data(failedWithThree, REQUEST, table, number -> false, "", ""))
            + """
            qf_slurm() { [[ $1 != squeue ]] || { [[ $row != silence ]] && echo "$row"; }; }
            verdict() { qf_record=$PWD/$1 row=$2; qf_judge_fully ''; printf %s "$qf_verdict"; }
            """;

    assertThat(bash(judging + "verdict a '1|N/A|FAILED|768|n01|5|'; verdict a ''")).isEqualTo("33");
    assertThat(bash(judging + "verdict b '1|N/A|FAILED|3:0|n01|5|'")).isEqualTo("3");
    assertThat(bash(judging + "verdict c '1|N/A|FAILED|4:0|n01|5|'")).isEqualTo("0");
    assertThat(bash(judging + "verdict d '1|N/A|CANCELLED|0:0||5|'")).isEqualTo("0");
    assertThat(bash(judging + "verdict e '1|N/A|RUNNING|0:0|n01|5|'; verdict e silence"))
        .isEqualTo("11");
  }

  private String bash(String script) throws Exception {
    Process bash =
        new ProcessBuilder("bash", Files.writeString(folder.resolve("script"), script).toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8);
  }

  private JobTable jobs() {
    JobTable table = new JobTable();
    table.put(job(JobId.of(1), random.nextInt(6)));
    for (int number = 2; number <= 3; number++) {
      for (int index = 1; index <= SIZE; index++) {
        table.put(job(JobId.of(number, index), random.nextInt(6)));
      }
    }
    return table;
  }

  /** By its stage, it waits, runs, was cancelled while waiting, or has exited with 0, 1 or 2. */
  private static Job job(JobId id, int stage) {
    Submission submission =
        new Submission(
            id.number(),
            REQUEST,
            new Submitter(OWNER, "head", Bytes.of("/"), new Umask(0)),
            NOW,
            "q",
            List.of("q"),
            List.of());
    Run run = new Run(id.number(), "q", new Allocation(List.of(), Map.of()), NOW, Optional.empty());
    JobState state =
        switch (stage) {
          case 0 -> new JobState.Waiting(new WaitReason.Undecided());
          case 1 -> new JobState.Running(run, JobState.Phase.ACTIVE);
          case 2 ->
              new JobState.Finished(
                  Optional.empty(), Ending.withoutExit(Ending.Cause.CANCELLED, NOW));
          default ->
              new JobState.Finished(
                  Optional.of(run),
                  new Ending(
                      Ending.Cause.BY_ITSELF,
                      Optional.of(new Ending.Exit.WithCode(stage - 3)),
                      Ending.Usage.NONE,
                      NOW,
                      List.of()));
        };
    return new Job(id, submission, state, Set.of(), 0, 0);
  }

  private Dependency condition(int depth) {
    Comparison comparison = oneOf(Comparison.values());
    Target array = new Target.ById(JobId.of(2 + random.nextInt(2)), false);
    Target target =
        oneOf(
            new Target[] {
              array,
              new Target.ById(JobId.of(1), false),
              new Target.ById(JobId.of(2, 2), false),
              new Target.ById(JobId.of(3), true)
            });
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> new Dependency.Reached(oneOf(Milestone.values()), target);
      case 1 -> new Dependency.ExitCode(target, comparison, random.nextInt(3));
      case 2 ->
          new Dependency.Elements(
              array,
              oneOf(ElementState.values()),
              comparison,
              OptionalInt.of(random.nextInt(SIZE + 1)));
      case 3 -> new Dependency.Not(condition(depth - 1));
      case 4 -> new Dependency.All(List.of(condition(depth - 1), condition(depth - 1)));
      default -> new Dependency.Any(List.of(condition(depth - 1), condition(depth - 1)));
    };
  }

  private <T> T oneOf(T[] values) {
    return values[random.nextInt(values.length)];
  }
}
