package org.qferry.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.cluster.wrapper.DependencyScript;
import org.qferry.dialects.script.ValueText;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.Milestone;
import org.qferry.model.request.value.Dependency.Target;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.dependency.DependencyState;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/**
 * A job's dependency in Slurm's terms. What is already decided is taken out first, since Slurm
 * forgets how jobs ended. If Slurm cannot say the rest, a {@link DependencyScript} judges it.
 */
final class Dependencies {
  private static final Dependency MET = new Dependency.All(List.of());
  private static final Dependency NEVER = new Dependency.Any(List.of());

  private final JobTable table;
  private final Job waiting;
  private final LongPredicate reports;
  private final Instant now;
  private boolean expectsOthers;

  /**
   * @param text for {@code --dependency}; empty if there is nothing to wait for
   * @param gate why the job must be held instead
   * @param script the data of the script that judges it
   */
  record Outcome(String text, Optional<WaitReason> gate, Optional<String> script) {}

  /**
   * @param table holds every job that the dependency names
   * @param reports whether a job's batch script will tell this one how it has ended
   */
  Dependencies(JobTable table, Job waiting, LongPredicate reports, Instant now) {
    this.table = table;
    this.waiting = waiting;
    this.reports = reports;
    this.now = now;
  }

  /**
   * @param others more of Slurm's conditions, which must all hold too
   */
  Outcome plan(List<String> others) throws RefusedException {
    Dependency whole = waiting.request().get(Timing.DEPENDENCY).orElse(MET);
    Dependency rest = simplified(whole);
    Optional<WaitReason> gate =
        expectsOthers ? Optional.of(new WaitReason.OnDependency(whole)) : Optional.empty();
    Optional<String> text =
        rest.equals(MET) ? Optional.of("") : exactly(rest).flatMap(SlurmDependencies::print);
    if (rest.equals(NEVER)) {
      return new Outcome(
          "", Optional.of(new WaitReason.DependencyUnmeetable(whole)), Optional.empty());
    } else if (text.isPresent() && (others.isEmpty() || !text.get().contains("?"))) {
      return new Outcome(
          all(text.stream().filter(some -> !some.isEmpty()), others), gate, Optional.empty());
    } else if (waiting.request().has(Launch.INTERACTIVE)
        || rest.leaves().anyMatch(Dependency.Singleton.class::isInstance)) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "on Slurm, only a batch job can wait for "
                  + ValueText.of(rest)
                  + "; wait for that with bwait first"));
    }
    String coarse = all(rest.leaves().flatMap(this::deciding), others);
    // What holds now is judged again when the job starts.
    boolean holds =
        rest.targets().noneMatch(Target::sameIndex)
            && DependencyEvaluator.judge(rest, waiting, table, now).holds();
    return new Outcome(
        holds ? String.join(",", others) : coarse,
        gate,
        Optional.of(
            DependencyScript.data(
                rest, waiting.request(), table, reports, coarse, String.join(",", others))));
  }

  private static String all(Stream<String> conditions, List<String> others) {
    return Stream.concat(conditions, others.stream()).distinct().collect(joining(","));
  }

  /** Slurm's condition for a leaf to be decided, one way or the other. */
  private Stream<String> deciding(Dependency leaf) {
    boolean byStart =
        leaf instanceof Dependency.Reached reached
            && EnumSet.of(Milestone.STARTED, Milestone.RAN).contains(reached.milestone());
    return leaf.targets()
        .map(target -> ((Target.ById) target).id())
        .filter(id -> table.family(id.number()).filter(family -> !family.isFinished()).isPresent())
        .map(id -> (byStart ? "after:" : "afterany:") + SlurmValues.printId(id));
  }

  private Dependency simplified(Dependency condition) {
    if (condition instanceof Dependency.Singleton) {
      return condition;
    } else if (condition instanceof Dependency.Expected expected) {
      expectsOthers |= expected.jobs() > 0;
      return MET;
    } else if (condition instanceof Dependency.All all) {
      return joined(all.operands(), MET, NEVER, Dependency.All::new);
    } else if (condition instanceof Dependency.Any any) {
      return joined(any.operands(), NEVER, MET, Dependency.Any::new);
    }
    DependencyState verdict = DependencyEvaluator.judge(condition, waiting, table, now);
    // For the array as a whole, only success says that it holds of every element.
    boolean isDecided =
        verdict.settled()
            && (condition.targets().noneMatch(Target::sameIndex)
                || (verdict.holds() && condition instanceof Dependency.Reached));
    return !isDecided ? condition : verdict.holds() ? MET : NEVER;
  }

  private Dependency joined(
      List<Dependency> operands,
      Dependency neutral,
      Dependency decisive,
      Function<List<Dependency>, Dependency> join) {
    List<Dependency> rest =
        operands.stream().map(this::simplified).filter(each -> !each.equals(neutral)).toList();
    return rest.contains(decisive) ? decisive : rest.size() == 1 ? rest.get(0) : join.apply(rest);
  }

  /** The condition in terms that mean just the same to Slurm, if it has any. */
  private Optional<Dependency> exactly(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      return exactly(all.operands()).map(Dependency.All::new);
    } else if (condition instanceof Dependency.Any any) {
      return exactly(any.operands()).map(Dependency.Any::new);
    } else if (condition instanceof Dependency.Elements some
        && some.array() instanceof Target.ById array) {
      int size = table.familyOf(array.id()).size();
      int wanted = some.count().orElse(size);
      boolean meansAll =
          IntStream.rangeClosed(0, size)
              .allMatch(count -> some.comparison().holds(count, wanted) == (count == size));
      return Stream.of(Milestone.values())
          .filter(milestone -> meansAll && milestone.name().equals(some.state().name()))
          .findFirst()
          .flatMap(milestone -> exactly(new Dependency.Reached(milestone, array)));
    } else if (condition instanceof Dependency.Reached reached
        && reached.target() instanceof Target.ById target) {
      Optional<JobSet> family = table.family(target.id().number());
      // To Slurm an array has failed if any element has, and a job that is cancelled has started.
      boolean ofArray =
          target.id().index().isEmpty() && family.filter(jobs -> jobs.size() > 1).isPresent();
      boolean differs =
          reached.milestone() == Milestone.RAN
              || (reached.milestone() == Milestone.FAILED && ofArray);
      // It may have forgotten elements that have failed, and would let those with their indexes
      // start.
      boolean forgets =
          target.sameIndex()
              && family.filter(jobs -> jobs.count(Dependency.ElementState.FAILED) == 0).isEmpty();
      // Of a job that started on its old system, Slurm has at most one that stands in for it.
      boolean isElsewhere =
          family
              .filter(
                  jobs ->
                      jobs.request().has(Labels.CARRIED)
                          && jobs.jobs().stream()
                              .anyMatch(job -> job.holds().contains(Job.Hold.OLD_SYSTEM)))
              .isPresent();
      return Optional.of(condition).filter(same -> !differs && !forgets && !isElsewhere);
    }
    return Optional.of(condition).filter(Dependency.Singleton.class::isInstance);
  }

  private Optional<List<Dependency>> exactly(List<Dependency> operands) {
    return Optional.of(operands.stream().flatMap(each -> exactly(each).stream()).toList())
        .filter(all -> all.size() == operands.size());
  }
}
