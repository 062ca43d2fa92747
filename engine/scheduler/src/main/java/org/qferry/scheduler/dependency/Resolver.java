package org.qferry.scheduler.dependency;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.qferry.model.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/** Ties a new job's conditions to the jobs that are known at its submission. */
public final class Resolver {
  private final JobTable table;
  private final String user;
  private final LongPredicate wasIssued;

  /**
   * @param wasIssued whether a number has ever been a job's
   */
  public Resolver(JobTable table, String user, LongPredicate wasIssued) {
    this.table = table;
    this.user = user;
    this.wasIssued = wasIssued;
  }

  /** With every name replaced by the ids of all the jobs that bear it. */
  public JobRequest resolve(JobRequest job) throws RefusedException {
    Sourced<Dependency> dependency = job.sourced(Timing.DEPENDENCY).orElse(null);
    return dependency == null
        ? job
        : job.with(Timing.DEPENDENCY, resolve(dependency.value()), dependency.origin());
  }

  public Dependency resolve(Dependency condition) throws RefusedException {
    if (condition instanceof Dependency.All all) {
      return new Dependency.All(resolve(all.operands()));
    } else if (condition instanceof Dependency.Any any) {
      return new Dependency.Any(resolve(any.operands()));
    } else if (condition instanceof Dependency.Not not) {
      return new Dependency.Not(resolve(not.operand()));
    } else if (condition instanceof Dependency.Reached r) {
      // How a forgotten job ended is not known, but that it ended is.
      boolean anyEndWillDo =
          r.milestone() != Dependency.Milestone.SUCCEEDED
              && r.milestone() != Dependency.Milestone.FAILED;
      return forEach(
          r.target(),
          anyEndWillDo,
          target -> new Dependency.Reached(r.milestone(), target, r.delay()));
    } else if (condition instanceof Dependency.ExitCode e) {
      return forEach(
          e.target(), false, target -> new Dependency.ExitCode(target, e.comparison(), e.code()));
    } else if (condition instanceof Dependency.Elements e) {
      return forEach(
          e.array(),
          false,
          target -> new Dependency.Elements(target, e.state(), e.comparison(), e.count()));
    }
    return condition;
  }

  private List<Dependency> resolve(List<Dependency> conditions) throws RefusedException {
    List<Dependency> resolved = new ArrayList<>();
    for (Dependency condition : conditions) {
      resolved.add(resolve(condition));
    }
    return List.copyOf(resolved);
  }

  private Dependency forEach(
      Dependency.Target target,
      boolean mayBeForgotten,
      Function<Dependency.Target, Dependency> condition)
      throws RefusedException {
    List<Dependency> each = targets(target, mayBeForgotten).stream().map(condition).toList();
    return each.size() == 1 ? each.get(0) : new Dependency.All(each);
  }

  private List<Dependency.Target.ById> targets(Dependency.Target target, boolean mayBeForgotten)
      throws RefusedException {
    if (target instanceof Dependency.Target.ByName byName) {
      List<Dependency.Target.ById> found =
          table.named(user, byName.pattern()).stream()
              .map(number -> new JobId(number, byName.index()))
              .filter(this::isKnown)
              .map(id -> new Dependency.Target.ById(id, byName.sameIndex()))
              .toList();
      if (found.isEmpty()) {
        throw new RefusedException(new Refusal.UnknownDependency(byName.pattern()));
      }
      return found;
    }
    Dependency.Target.ById byId = (Dependency.Target.ById) target;
    JobId id = table.canonical(byId.id());
    boolean forgotten = table.family(id.number()).isEmpty() && wasIssued.test(id.number());
    if (!isKnown(id) && !(forgotten && mayBeForgotten)) {
      throw new RefusedException(new Refusal.UnknownDependency(id.toString()));
    }
    return List.of(new Dependency.Target.ById(id, byId.sameIndex()));
  }

  private boolean isKnown(JobId id) {
    return id.index().isEmpty() ? table.family(id.number()).isPresent() : table.job(id).isPresent();
  }

  /**
   * The submissions that a new job asks to run before, each now waiting for it in place of one of
   * the jobs that it expects.
   */
  public Collection<Submission> followers(JobRequest job, long number) throws RefusedException {
    Map<Long, Submission> amended = new LinkedHashMap<>();
    for (Dependency.Reached before : job.list(Timing.BEFORE)) {
      for (Dependency.Target.ById target : targets(before.target(), false)) {
        JobSet family = table.familyOf(target.id());
        if (!family.user().equals(user)) {
          throw new RefusedException(new Refusal.NotPermitted(target.id()));
        }
        Submission follower = amended.getOrDefault(family.number(), family.submission());
        Dependency wait =
            new Dependency.Reached(
                before.milestone(),
                new Dependency.Target.ById(JobId.of(number), false),
                before.delay());
        amended.put(
            family.number(),
            fulfil(follower, wait)
                .filter(s -> !family.isFinished())
                .orElseThrow(
                    () ->
                        new RefusedException(
                            new Refusal.UnknownDependency(target.id().toString()))));
      }
    }
    return amended.values();
  }

  private static Optional<Submission> fulfil(Submission follower, Dependency wait) {
    Sourced<Dependency> old = follower.request().sourced(Timing.DEPENDENCY).orElse(null);
    if (old == null) {
      return Optional.empty();
    }
    List<Dependency> terms =
        new ArrayList<>(
            old.value() instanceof Dependency.All all ? all.operands() : List.of(old.value()));
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i) instanceof Dependency.Expected expected && expected.jobs() > 0) {
        terms.set(i, wait);
        if (expected.jobs() > 1) {
          terms.add(i, new Dependency.Expected(expected.jobs() - 1));
        }
        Dependency both = terms.size() == 1 ? wait : new Dependency.All(List.copyOf(terms));
        JobRequest request = follower.request().with(Timing.DEPENDENCY, both, old.origin());
        return Optional.of(follower.with(request, follower.queues()));
      }
    }
    return Optional.empty();
  }
}
