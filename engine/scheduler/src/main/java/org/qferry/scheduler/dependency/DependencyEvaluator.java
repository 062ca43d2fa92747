package org.qferry.scheduler.dependency;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/** Judges one waiting job's dependency, whose names have been resolved. */
public final class DependencyEvaluator {
  private final JobTable table;
  private final OptionalInt index;
  private final BooleanSupplier isFirstOfItsName;
  private final Instant now;

  private DependencyEvaluator(
      JobTable table, OptionalInt index, BooleanSupplier isFirstOfItsName, Instant now) {
    this.table = table;
    this.index = index;
    this.isFirstOfItsName = isFirstOfItsName;
    this.now = now;
  }

  public static DependencyState judge(
      Dependency condition, Job waiting, JobTable table, Instant now) {
    BooleanSupplier isFirst =
        () ->
            table.firstUnfinishedNamesake(waiting.submission()).orElse(Long.MAX_VALUE)
                >= waiting.id().number();
    return new DependencyEvaluator(table, waiting.id().index(), isFirst, now).judge(condition);
  }

  /** For a condition that belongs to no job. */
  public static DependencyState judge(Dependency condition, JobTable table, Instant now) {
    return new DependencyEvaluator(table, OptionalInt.empty(), () -> true, now).judge(condition);
  }

  private DependencyState judge(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      return combine(all, all.operands(), false, Dependency.All::new);
    } else if (condition instanceof Dependency.Any any) {
      return combine(any, any.operands(), true, Dependency.Any::new);
    } else if (condition instanceof Dependency.Not not) {
      DependencyState inner = judge(not.operand());
      return new DependencyState(!inner.holds(), inner.settled(), not, inner.recheck());
    } else if (condition instanceof Dependency.Reached reached) {
      return reached(reached);
    } else if (condition instanceof Dependency.ExitCode exit) {
      return exitCode(exit);
    } else if (condition instanceof Dependency.Elements elements) {
      return elements(elements);
    } else if (condition instanceof Dependency.Expected expected) {
      return DependencyState.of(condition, expected.jobs() <= 0, expected.jobs() <= 0);
    }
    boolean first = isFirstOfItsName.getAsBoolean();
    return DependencyState.of(condition, first, first);
  }

  /**
   * @param decisive the answer of one operand that decides the whole
   */
  private DependencyState combine(
      Dependency whole,
      List<Dependency> operands,
      boolean decisive,
      Function<List<Dependency>, Dependency> rebuild) {
    List<DependencyState> verdicts = operands.stream().map(this::judge).toList();
    boolean decided = verdicts.stream().anyMatch(v -> v.holds() == decisive);
    boolean holds = decided == decisive;
    boolean settled =
        decided
            ? verdicts.stream().anyMatch(v -> v.holds() == decisive && v.settled())
            : verdicts.stream().allMatch(DependencyState::settled);
    List<Dependency> causes =
        verdicts.stream()
            .filter(v -> !v.holds() && (v.settled() || !settled))
            .map(DependencyState::cause)
            .toList();
    Dependency cause = holds ? whole : causes.size() == 1 ? causes.get(0) : rebuild.apply(causes);
    return new DependencyState(
        holds,
        settled,
        cause,
        verdicts.stream().flatMap(v -> v.recheck().stream()).min(Comparator.naturalOrder()));
  }

  /** The one job that a target stands for; empty if it stands for a whole family. */
  private Optional<Job> element(Dependency.Target target) {
    Dependency.Target.ById byId = (Dependency.Target.ById) target;
    JobId id = byId.sameIndex() ? new JobId(byId.id().number(), index) : byId.id();
    return table.job(id);
  }

  private Optional<JobSet> family(Dependency.Target target) {
    return table.family(((Dependency.Target.ById) target).id().number());
  }

  private DependencyState reached(Dependency.Reached condition) {
    ElementState state = ElementState.valueOf(condition.milestone().name());
    JobSet family = family(condition.target()).orElse(null);
    if (family == null) {
      // Only a job that has ended is ever forgotten.
      return DependencyState.of(
          condition, state != ElementState.SUCCEEDED && state != ElementState.FAILED, true);
    }
    Job job = element(condition.target()).orElse(null);
    boolean reached = job != null ? JobSet.isIn(state, job) : family.count(state) == family.size();
    if (!reached) {
      boolean missed =
          job != null
              ? job.isFinished()
              : state == ElementState.RAN
                  ? family.count(ElementState.STARTED) > family.count(state)
                  : state != ElementState.STARTED
                      && family.count(ElementState.ENDED) > family.count(state);
      return DependencyState.of(condition, false, missed);
    }
    boolean isStart = state == ElementState.STARTED || state == ElementState.RAN;
    Instant since =
        job != null ? when(isStart, job) : isStart ? family.lastStart() : family.lastEnd();
    Instant due = since.plus(condition.delay());
    return condition.delay().isZero() || !due.isAfter(now)
        ? DependencyState.of(condition, true, true)
        : new DependencyState(false, false, condition, Optional.of(due));
  }

  private static Instant when(boolean isStart, Job job) {
    Optional<Instant> start = job.run().map(Run::started).filter(at -> isStart);
    return start.or(() -> job.ending().map(Ending::at)).orElse(job.submission().submitted());
  }

  private DependencyState exitCode(Dependency.ExitCode condition) {
    Collection<Job> jobs =
        element(condition.target())
            .<Collection<Job>>map(List::of)
            .or(() -> family(condition.target()).map(JobSet::jobs))
            .orElse(List.of());
    Predicate<Ending> passes =
        ending ->
            !ending.succeeded()
                && ending
                    .exit()
                    .filter(
                        exit -> condition.comparison().holds(exit.shellStatus(), condition.code()))
                    .isPresent();
    if (jobs.isEmpty()
        || jobs.stream().flatMap(job -> job.ending().stream()).anyMatch(passes.negate())) {
      return DependencyState.of(condition, false, true);
    }
    boolean ended = jobs.stream().allMatch(Job::isFinished);
    return DependencyState.of(condition, ended, ended);
  }

  /** Settled once no count that the elements can still come to would give another answer. */
  private DependencyState elements(Dependency.Elements condition) {
    JobSet family = family(condition.array()).orElse(null);
    if (family == null) {
      return DependencyState.of(condition, false, true);
    }
    int wanted = condition.count().orElse(family.size());
    int count = family.count(condition.state());
    int unfinished = family.size() - family.count(ElementState.ENDED);
    boolean onlyRises =
        !EnumSet.of(ElementState.WAITING, ElementState.HELD, ElementState.RUNNING)
            .contains(condition.state());
    int lowest = onlyRises ? count : 0;
    int highest = onlyRises ? Math.min(family.size(), count + unfinished) : unfinished;
    boolean holds = condition.comparison().holds(count, wanted);
    boolean settled =
        IntStream.of(lowest, highest, Math.max(lowest, Math.min(highest, wanted)))
            .allMatch(other -> condition.comparison().holds(other, wanted) == holds);
    return DependencyState.of(condition, holds, settled);
  }
}
