package org.qferry.scheduler.queue;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.scheduler.jobs.JobSet;

/** Lets only so many of an array's elements be ready or running at once, the lowest first. */
final class Throttles {
  private final Map<Long, Throttle> byNumber = new HashMap<>();

  private record Throttle(Set<JobId> through, NavigableSet<JobId> behind) {}

  /** The limit of a job's array, if it has one. */
  static OptionalInt limit(Job job) {
    return job.request()
        .get(Timing.ARRAY)
        .map(ArraySpec::atOnce)
        .filter(n -> n.orElse(0) > 0)
        .orElse(OptionalInt.empty());
  }

  /** Whether the job may be ready. If not, {@link #leave} will name it when its turn comes. */
  boolean pass(Job job) {
    OptionalInt limit = limit(job);
    if (limit.isEmpty()) {
      return true;
    }
    Throttle throttle =
        byNumber.computeIfAbsent(
            job.id().number(), n -> new Throttle(new HashSet<>(), new TreeSet<>()));
    if (job.isRunning() || throttle.through().size() < limit.getAsInt()) {
      throttle.through().add(job.id());
    }
    boolean through = throttle.through().contains(job.id());
    if (through) {
      throttle.behind().remove(job.id());
    } else {
      throttle.behind().add(job.id());
    }
    return through;
  }

  /** The job is neither ready nor running any more. Returns the element that takes its place. */
  Optional<JobId> leave(Job job) {
    Throttle throttle = byNumber.get(job.id().number());
    if (throttle == null) {
      return Optional.empty();
    }
    throttle.behind().remove(job.id());
    if (!throttle.through().remove(job.id()) || throttle.through().size() >= limit(job).orElse(0)) {
      return Optional.empty();
    }
    Optional<JobId> next = Optional.ofNullable(throttle.behind().pollFirst());
    next.ifPresent(throttle.through()::add);
    return next;
  }

  /** Starts afresh, with the elements that are running. */
  void reset(JobSet family) {
    byNumber.remove(family.number());
    family.jobs().stream().filter(Job::isRunning).forEach(this::pass);
  }
}
