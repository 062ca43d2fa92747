package org.qferry.slurm.submit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.script.ValueText;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.dependency.DependencyState;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/**
 * A job's dependency in Slurm's terms. What is already decided is taken out first, since Slurm
 * forgets how jobs ended. An approximation may start a job later than asked, and never sooner.
 */
final class Dependencies {
  private static final Dependency MET = new Dependency.All(List.of());
  private static final Dependency NEVER = new Dependency.Any(List.of());

  private final JobTable table;
  private final Job waiting;
  private final Origin origin;
  private final Instant now;
  private final List<Diagnostic> warnings;
  private boolean expectsOthers;

  /**
   * @param text for {@code --dependency}; empty if there is nothing to wait for
   * @param gate why the job must be held instead
   */
  record Outcome(String text, Optional<WaitReason> gate) {}

  /**
   * @param table holds every job that the dependency names
   * @param warnings is added to
   */
  Dependencies(JobTable table, Job waiting, Instant now, List<Diagnostic> warnings) {
    this.table = table;
    this.waiting = waiting;
    this.origin = waiting.request().origin(Timing.DEPENDENCY).orElseThrow();
    this.now = now;
    this.warnings = warnings;
  }

  Outcome plan() throws RefusedException {
    Dependency whole = waiting.request().get(Timing.DEPENDENCY).orElseThrow();
    Dependency rest = simplified(whole);
    if (rest.equals(NEVER)) {
      return new Outcome("", Optional.of(new WaitReason.DependencyUnmeetable(whole)));
    }
    return new Outcome(
        rest.equals(MET)
            ? ""
            : SlurmDependencies.print(rest)
                .orElseThrow(() -> refusal(whole, "it cannot mix \"and\" with \"or\"")),
        expectsOthers ? Optional.of(new WaitReason.OnDependency(whole)) : Optional.empty());
  }

  private Dependency simplified(Dependency condition) throws RefusedException {
    if (condition instanceof Dependency.Singleton) {
      return condition;
    } else if (condition instanceof Dependency.Expected expected) {
      expectsOthers |= expected.jobs() > 0;
      return MET;
    }
    boolean byIndex =
        targets(condition).anyMatch(t -> t instanceof Dependency.Target.ById id && id.sameIndex());
    DependencyState verdict = DependencyEvaluator.judge(condition, waiting, table, now);
    if (verdict.settled() && !byIndex) {
      return verdict.holds() ? MET : NEVER;
    } else if (condition instanceof Dependency.All all) {
      return joined(all.operands(), MET, NEVER, Dependency.All::new);
    } else if (condition instanceof Dependency.Any any) {
      return joined(any.operands(), NEVER, MET, Dependency.Any::new);
    } else if (condition instanceof Dependency.Reached reached) {
      return reached(reached, verdict);
    } else if (verdict.holds() && !byIndex) {
      warnings.add(
          SlurmCode.JUDGED_AT_SUBMISSION.warning(
              origin, ValueText.of(condition) + " holds now, and Slurm will not look at it again"));
      return MET;
    } else if (condition instanceof Dependency.ExitCode exit) {
      if (IntStream.range(1, 256).allMatch(code -> exit.comparison().holds(code, exit.code()))) {
        return reached(new Dependency.Reached(Dependency.Milestone.FAILED, exit.target()), verdict);
      }
      throw refusal(condition, "it tells failure from success, and not one exit code from another");
    } else if (condition instanceof Dependency.Elements elements) {
      return counted(elements);
    }
    throw refusal(condition, "it has no negation");
  }

  private Dependency joined(
      List<Dependency> operands,
      Dependency neutral,
      Dependency decisive,
      Function<List<Dependency>, Dependency> join)
      throws RefusedException {
    List<Dependency> rest = new ArrayList<>();
    for (Dependency operand : operands) {
      rest.add(simplified(operand));
    }
    rest.removeIf(neutral::equals);
    return rest.contains(decisive) ? decisive : rest.size() == 1 ? rest.get(0) : join.apply(rest);
  }

  private Dependency reached(Dependency.Reached condition, DependencyState verdict)
      throws RefusedException {
    Dependency.Target.ById target = (Dependency.Target.ById) condition.target();
    Optional<JobSet> array =
        table
            .family(target.id().number())
            .filter(family -> family.size() > 1 && target.id().index().isEmpty());
    if (condition.milestone() == Dependency.Milestone.FAILED && array.isPresent()) {
      throw refusal(condition, "it can wait for any element of an array to fail, but not for each");
    } else if (!target.sameIndex()) {
      return condition;
    } else if (table
        .family(target.id().number())
        .filter(family -> !family.isFinished())
        .isEmpty()) {
      // Slurm may have forgotten the array, and would then let every element start.
      if (verdict.holds()) {
        return MET;
      }
      throw refusal(condition, "the array has ended, and not all of it well");
    }
    return condition.milestone() == Dependency.Milestone.SUCCEEDED
        ? condition
        : wholeArray(condition, condition.milestone(), target);
  }

  private Dependency counted(Dependency.Elements condition) throws RefusedException {
    Dependency.Target.ById array = (Dependency.Target.ById) condition.array();
    int size = table.familyOf(array.id()).size();
    int wanted = condition.count().orElse(size);
    int least =
        IntStream.rangeClosed(0, size)
            .filter(count -> condition.comparison().holds(count, wanted))
            .findFirst()
            .orElse(0);
    boolean rises = condition.comparison().holds(size, wanted) && least > 0;
    Optional<Dependency.Milestone> milestone =
        Stream.of(Dependency.Milestone.values())
            .filter(each -> each.name().equals(condition.state().name()))
            .findFirst();
    if (!rises
        || milestone.isEmpty()
        || (milestone.get() == Dependency.Milestone.FAILED && least > 1)) {
      throw refusal(condition, "it does not count an array's elements");
    }
    return least == size
        ? new Dependency.Reached(milestone.get(), array)
        : wholeArray(condition, milestone.get(), array);
  }

  private Dependency wholeArray(
      Dependency asked, Dependency.Milestone milestone, Dependency.Target.ById array) {
    warnings.add(
        SlurmCode.LATER_ON_SLURM.warning(
            origin,
            "Slurm cannot wait for "
                + ValueText.of(asked)
                + ", so the job waits for the whole array"));
    return new Dependency.Reached(milestone, new Dependency.Target.ById(array.id(), false));
  }

  private static RefusedException refusal(Dependency condition, String why) {
    return new RefusedException(
        new Refusal.Unavailable("Slurm cannot wait for " + ValueText.of(condition) + ": " + why));
  }

  /** Every job or name that a condition speaks of. */
  static Stream<Dependency.Target> targets(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      return all.operands().stream().flatMap(Dependencies::targets);
    } else if (condition instanceof Dependency.Any any) {
      return any.operands().stream().flatMap(Dependencies::targets);
    } else if (condition instanceof Dependency.Not not) {
      return targets(not.operand());
    } else if (condition instanceof Dependency.Reached reached) {
      return Stream.of(reached.target());
    } else if (condition instanceof Dependency.ExitCode exit) {
      return Stream.of(exit.target());
    }
    return condition instanceof Dependency.Elements elements
        ? Stream.of(elements.array())
        : Stream.empty();
  }
}
