package org.qferry.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.policy.Quotas;

/** Every job that is still known, by number, by name, and counted by queue. */
public final class JobTable implements Admission.Census {
  private final NavigableMap<Long, JobSet> families = new TreeMap<>();

  /** The same, since every event looks its job up several times. */
  private final Map<Long, JobSet> byNumber = new HashMap<>();

  private final Map<Long, JobId> byOwnNumber = new HashMap<>();
  private final Map<String, NavigableMap<String, Namesakes>> byUserAndName = new HashMap<>();
  private final Map<Seat, Integer> unfinishedIn = new HashMap<>();
  private final Map<Quotas.Rule, Integer> unfinishedUnder = new HashMap<>();
  private Function<Job, List<Quotas.Rule>> quotasOn = job -> List.of();
  private int unfinished;

  private record Seat(String queue, Optional<String> user) {}

  /** The numbers of one user's submissions of one name. */
  private record Namesakes(NavigableSet<Long> all, NavigableSet<Long> unfinished) {}

  public Collection<JobSet> families() {
    return Collections.unmodifiableCollection(families.values());
  }

  public Optional<JobSet> family(long number) {
    return Optional.ofNullable(byNumber.get(number));
  }

  /** The family of a job that is known. */
  public JobSet familyOf(JobId id) {
    return Objects.requireNonNull(byNumber.get(id.number()));
  }

  public Optional<Job> job(JobId id) {
    return family(id.number()).flatMap(family -> family.job(id));
  }

  /** An element can also be named by the number of its own that it was given. */
  public JobId canonical(JobId id) {
    return id.index().isEmpty() ? byOwnNumber.getOrDefault(id.number(), id) : id;
  }

  @Override
  public int unfinished() {
    return unfinished;
  }

  @Override
  public int unfinished(String queue, Optional<String> user) {
    return unfinishedIn.getOrDefault(new Seat(queue, user), 0);
  }

  @Override
  public long unfinished(Quotas.Rule rule) {
    return unfinishedUnder.getOrDefault(rule, 0);
  }

  /** From now on, counts jobs under the quotas of this site. */
  public void countFor(Admission admission) {
    quotasOn = admission::quotasOn;
    unfinishedUnder.clear();
    families.values().stream()
        .flatMap(family -> family.jobs().stream())
        .filter(job -> !job.isFinished())
        .forEach(job -> quotasOn.apply(job).forEach(rule -> add(unfinishedUnder, rule, 1)));
  }

  /** Adds a job, or replaces the one with its id. */
  public void put(Job job) {
    JobSet family = byNumber.get(job.id().number());
    if (family == null) {
      family = new JobSet(job.submission());
      families.put(family.number(), family);
      byNumber.put(family.number(), family);
    }
    if (family.request().has(Timing.ELEMENT) && !job.request().has(Timing.ELEMENT)) {
      // The first element that was put had a request of its own.
      amend(job.submission());
    }
    Job before = family.put(job);
    boolean sameSeat =
        before != null
            && before.isFinished() == job.isFinished()
            && before.queue().equals(job.queue());
    if (sameSeat && !job.isFinished() && job.isWaiting() != requireNonNull(before).isWaiting()) {
      quotasOn.apply(before).forEach(rule -> add(unfinishedUnder, rule, -1));
      quotasOn.apply(job).forEach(rule -> add(unfinishedUnder, rule, 1));
    }
    if (before != null) {
      count(before, sameSeat ? 0 : -1);
      before.run().ifPresent(run -> byOwnNumber.remove(run.ownNumber()));
    }
    count(job, sameSeat ? 0 : 1);
    job.run()
        .map(Run::ownNumber)
        .filter(own -> own != job.id().number())
        .ifPresent(own -> byOwnNumber.put(own, job.id()));
    if (before == null || job.isFinished() != before.isFinished()) {
      index(family);
    }
  }

  public void amend(Submission amended) {
    JobSet family = Objects.requireNonNull(byNumber.get(amended.number()));
    unindex(family);
    family.jobsOf(amended).forEach(job -> count(job, -1));
    family.amend(amended);
    family.jobsOf(amended).forEach(job -> count(job, 1));
    index(family);
  }

  public void forget(JobSet family) {
    families.remove(family.number());
    byNumber.remove(family.number());
    unindex(family);
    family.jobs().forEach(job -> job.run().ifPresent(run -> byOwnNumber.remove(run.ownNumber())));
  }

  private void count(Job job, int change) {
    if (!job.isFinished() && change != 0) {
      unfinished += change;
      add(unfinishedIn, new Seat(job.queue(), Optional.empty()), change);
      add(unfinishedIn, new Seat(job.queue(), Optional.of(job.owner().user())), change);
      quotasOn.apply(job).forEach(rule -> add(unfinishedUnder, rule, change));
    }
  }

  private static <K> void add(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (a, b) -> a + b == 0 ? null : a + b);
  }

  private void index(JobSet family) {
    Namesakes namesakes =
        namesOf(family.user())
            .computeIfAbsent(
                family.request().name(), name -> new Namesakes(new TreeSet<>(), new TreeSet<>()));
    namesakes.all().add(family.number());
    if (family.isFinished()) {
      namesakes.unfinished().remove(family.number());
    } else {
      namesakes.unfinished().add(family.number());
    }
  }

  private void unindex(JobSet family) {
    namesOf(family.user())
        .computeIfPresent(
            family.request().name(),
            (name, namesakes) -> {
              namesakes.all().remove(family.number());
              namesakes.unfinished().remove(family.number());
              return namesakes.all().isEmpty() ? null : namesakes;
            });
  }

  private NavigableMap<String, Namesakes> namesOf(String user) {
    return byUserAndName.computeIfAbsent(user, u -> new TreeMap<>());
  }

  /** The numbers of a user's submissions of a name, in order. A final {@code *} matches any end. */
  public List<Long> named(String user, String pattern) {
    String start = pattern.endsWith("*") ? pattern.substring(0, pattern.length() - 1) : pattern;
    String end = pattern.endsWith("*") ? start + Character.MAX_VALUE : start;
    return namesOf(user).subMap(start, true, end, true).values().stream()
        .flatMap(namesakes -> namesakes.all().stream())
        .sorted()
        .toList();
  }

  /** The earliest unfinished submission with this one's owner and name, which may be itself. */
  public Optional<Long> firstUnfinishedNamesake(Submission submission) {
    return Optional.ofNullable(
            namesOf(submission.submitter().account().user()).get(submission.request().name()))
        .map(namesakes -> namesakes.unfinished().ceiling(Long.MIN_VALUE));
  }
}
