package org.qferry.scheduler.dependency;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.scheduler.jobs.JobSet;

/** Which submissions depend on which, so that a job's progress wakes only those that it affects. */
public final class Dependents {
  private final Map<Watch, Set<Long>> watchers = new HashMap<>();
  private final Map<Long, Set<Watch>> watchesOf = new HashMap<>();
  private final Map<Long, Integer> watchesOn = new HashMap<>();

  /** When a watcher must look again. */
  private enum Trigger {
    /** The job, or the array as a whole, has come to a milestone or missed it. */
    MILESTONE,
    /** The element with the watcher's own index has moved on. */
    SAME_INDEX,
    /** Any element has. */
    ANY_ELEMENT
  }

  private record Watch(JobId parent, Trigger trigger) {}

  public void watch(JobSet dependent) {
    Set<Watch> watches = new HashSet<>();
    dependent.submissions().stream()
        .flatMap(each -> each.request().get(Timing.DEPENDENCY).stream())
        .flatMap(Dependency::leaves)
        .forEach(leaf -> collect(leaf, watches));
    for (Watch watch : watches) {
      watchers.computeIfAbsent(watch, w -> new LinkedHashSet<>()).add(dependent.number());
      watchesOn.merge(watch.parent().number(), 1, Integer::sum);
    }
    if (!watches.isEmpty()) {
      watchesOf.put(dependent.number(), watches);
    }
  }

  /** Returns the numbers of the submissions that it was watching, in order. */
  public List<Long> unwatch(long dependent) {
    Set<Watch> watches = watchesOf.remove(dependent);
    if (watches == null) {
      return List.of();
    }
    for (Watch watch : watches) {
      watchers.computeIfPresent(
          watch, (w, numbers) -> numbers.remove(dependent) && numbers.isEmpty() ? null : numbers);
      watchesOn.computeIfPresent(
          watch.parent().number(), (n, count) -> count == 1 ? null : count - 1);
    }
    return watches.stream().map(watch -> watch.parent().number()).distinct().sorted().toList();
  }

  public boolean isWatched(long number) {
    return watchesOn.containsKey(number);
  }

  private static void collect(Dependency leaf, Set<Watch> watches) {
    Trigger trigger = leaf instanceof Dependency.Elements ? Trigger.ANY_ELEMENT : Trigger.MILESTONE;
    leaf.targets().forEach(target -> collect(target, trigger, watches));
  }

  private static void collect(Dependency.Target target, Trigger trigger, Set<Watch> watches) {
    if (target instanceof Dependency.Target.ById byId) {
      JobId family = JobId.of(byId.id().number());
      watches.add(new Watch(trigger == Trigger.MILESTONE ? byId.id() : family, trigger));
      if (byId.sameIndex()) {
        watches.add(new Watch(family, Trigger.SAME_INDEX));
      }
    }
  }

  /** The jobs to judge again now that this one has changed. With no index, a whole submission. */
  public List<JobId> affectedBy(Job changed, JobSet family) {
    if (!isWatched(family.number())) {
      return List.of();
    }
    JobId whole = JobId.of(family.number());
    List<JobId> affected = new ArrayList<>();
    of(whole, Trigger.ANY_ELEMENT).forEach(number -> affected.add(JobId.of(number)));
    if (changed.id().index().isPresent()) {
      of(changed.id(), Trigger.MILESTONE).forEach(number -> affected.add(JobId.of(number)));
      of(whole, Trigger.SAME_INDEX)
          .forEach(number -> affected.add(new JobId(number, changed.id().index())));
    }
    if (movesTheWhole(changed, family)) {
      of(whole, Trigger.MILESTONE).forEach(number -> affected.add(JobId.of(number)));
    }
    return affected;
  }

  /** It was the last to start or to end, or the first to succeed or to fail. */
  private static boolean movesTheWhole(Job changed, JobSet family) {
    if (changed.isFinished()) {
      ElementState outcome =
          JobSet.isIn(ElementState.FAILED, changed) ? ElementState.FAILED : ElementState.SUCCEEDED;
      boolean lastToLeaveTheQueue =
          changed.run().isEmpty() && family.count(ElementState.STARTED) == family.size();
      return family.isFinished() || family.count(outcome) == 1 || lastToLeaveTheQueue;
    }
    return family.count(ElementState.STARTED) == family.size();
  }

  private Set<Long> of(JobId parent, Trigger trigger) {
    return watchers.getOrDefault(new Watch(parent, trigger), Set.of());
  }
}
