package org.qferry.cluster.wrapper;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.model.request.value.Dependency.Target;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/** Writes a dependency as the data of {@code dependency.sh}. */
public final class DependencyScript {
  /** No job is meant to start this late. See {@code qf_never}. */
  public static final Instant NEVER = Instant.parse("2037-12-29T00:00:00Z");

  private static final String FUNCTIONS =
      ShellScript.resource(DependencyScript.class, "dependency.sh");
  private static final String FAILED = "failed:.*|lost|dropped";
  private static final String RAN = "running|ok|failed:.*|lost|unknown";

  private final JobTable table;
  private final LongPredicate reports;
  private final List<String> terms = new ArrayList<>();

  private DependencyScript(JobTable table, LongPredicate reports) {
    this.table = table;
    this.reports = reports;
  }

  /**
   * @param table holds every job that the condition names
   * @param reports whether a job's batch script will say how it has ended
   * @param coarse Slurm's dependency for as long as the condition does not hold
   * @param rest Slurm's dependency once it does
   */
  public static String data(
      Dependency condition,
      JobRequest waiting,
      JobTable table,
      LongPredicate reports,
      String coarse,
      String rest) {
    DependencyScript script = new DependencyScript(table, reports);
    script.add(condition);
    List<Long> numbers = condition.numbers();
    boolean byIndex = condition.targets().anyMatch(Target::sameIndex);
    return new ShellScript()
        .setArray("qf_terms", script.terms.stream().map(Bytes::of))
        .set("qf_numbers", numbers.stream().map(Object::toString).collect(joining(",")))
        .set("qf_has_foreign_jobs", !numbers.stream().allMatch(reports::test))
        .set(
            "qf_known",
            numbers.stream()
                .flatMap(number -> table.family(number).stream())
                .flatMap(family -> family.jobs().stream())
                .filter(job -> !job.isWaiting())
                .map(DependencyScript::line)
                .collect(joining("\n")))
        .setArray(
            "qf_indexes",
            waiting.get(Timing.ARRAY).filter(array -> byIndex).stream()
                .flatMap(
                    array -> array.indexes().mapToObj(index -> Bytes.of(Integer.toString(index)))))
        .set("qf_cancel_if_never", waiting.is(Timing.CANCEL_IF_UNMEETABLE))
        .set("qf_coarse", coarse)
        .set("qf_rest", rest)
        .toBytes()
        .raw();
  }

  /** For a script that defines {@code qf_slurm} and {@code qf_record}. */
  public static String functions(String data) {
    return data + FUNCTIONS;
  }

  /**
   * A program, to be kept as TAG.dependency. It takes the folder of Slurm's commands, and then what
   * {@code qf_review} does.
   */
  public static Bytes program(String data) {
    return new ShellScript()
        .code("umask 077; qf_record=${0%.dependency} qf_slurm_bin=$1")
        .code("qf_slurm() { \"$qf_slurm_bin$1\" \"${@:2}\" </dev/null 2>/dev/null; }")
        .code(functions(data))
        .code("qf_review \"${@:2}\" </dev/null")
        .toBytes();
  }

  private static String line(Job job) {
    String state =
        job.ending()
            .map(
                end ->
                    // Slurm's word is about the job that stood in for it.
                    (job.holds().contains(Job.Hold.OLD_SYSTEM) ? "4 " : "3 ") + stateOfEnded(job))
            .orElse("1 running");
    return job.id().number()
        + " "
        + (job.id().index().isPresent() ? job.id().index().getAsInt() : "-")
        + " "
        + state;
  }

  /** As {@code dependency.sh} words it. */
  public static String stateOfEnded(Job job) {
    Ending end = job.ending().orElseThrow();
    return end.succeeded()
        ? "ok"
        : job.run().isEmpty()
            ? "dropped"
            : end.exit().map(exit -> "failed:" + exit.shellStatus()).orElse("lost");
  }

  private void add(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      join(all.operands(), "3", "and");
    } else if (condition instanceof Dependency.Any any) {
      join(any.operands(), "0", "or");
    } else if (condition instanceof Dependency.Not not) {
      add(not.operand());
      terms.add("not");
    } else if (condition instanceof Dependency.Reached reached) {
      count(
          reached.target(),
          true,
          Comparison.AT_LEAST,
          OptionalInt.empty(),
          states(ElementState.valueOf(reached.milestone().name())));
    } else if (condition instanceof Dependency.ExitCode exit) {
      String codes =
          IntStream.rangeClosed(0, 255)
              .filter(code -> exit.comparison().holds(code, exit.code()))
              .mapToObj(Integer::toString)
              .collect(joining("|"));
      count(
          exit.target(), true, Comparison.AT_LEAST, OptionalInt.empty(), "failed:(" + codes + ")");
    } else {
      Dependency.Elements some = (Dependency.Elements) condition;
      boolean onlyRises =
          !EnumSet.of(ElementState.WAITING, ElementState.HELD, ElementState.RUNNING)
              .contains(some.state());
      Target array = new Target.ById(JobId.of(((Target.ById) some.array()).id().number()), false);
      count(array, onlyRises, some.comparison(), some.count(), states(some.state()));
    }
  }

  private void join(List<Dependency> operands, String neutral, String operator) {
    terms.add(neutral);
    for (Dependency operand : operands) {
      add(operand);
      terms.add(operator);
    }
  }

  /**
   * @param wanted absent for all of the target's jobs
   */
  private void count(
      Target target, boolean onlyRises, Comparison comparison, OptionalInt wanted, String states) {
    JobId id = ((Target.ById) target).id();
    String index =
        target.sameIndex()
            ? "same"
            : id.index().isPresent() ? Integer.toString(id.index().getAsInt()) : "all";
    int size = index.equals("all") ? table.family(id.number()).map(JobSet::size).orElse(1) : 1;
    // One that reports would have said so, had it started.
    String ifForgotten = reports.test(id.number()) ? "dropped" : "unknown";
    terms.add(
        Stream.of(
                id.number(),
                index,
                size,
                ifForgotten,
                onlyRises ? "yes" : "no",
                comparison.symbol(),
                wanted.orElse(size),
                states)
            .map(Object::toString)
            .collect(joining(" ")));
  }

  private static String states(ElementState state) {
    return switch (state) {
      case WAITING -> "waiting";
      case HELD -> "held";
      case RUNNING -> "running";
      case STARTED -> RAN + "|dropped";
      case RAN -> RAN;
      case SUCCEEDED -> "ok";
      case FAILED -> FAILED;
      case ENDED -> FAILED + "|ok|unknown";
    };
  }
}
