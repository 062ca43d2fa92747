package org.qferry.slurm.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;
import org.qferry.slurm.status.TrackedJob;

/**
 * One user's unfinished jobs in job groups, which decide the next job's terms. A group with a limit
 * of N has N job names, and Slurm's singleton dependency runs the jobs of each name one at a time.
 */
public final class JobGroupMembers {
  private final List<JobGroup> groups;

  /** By the group's name, the numbers of its jobs under each name that they have in Slurm. */
  private final Map<String, Map<String, List<Long>>> members = new HashMap<>();

  public JobGroupMembers(SlurmAdmission slurmAdmission, Account owner) throws IOException {
    groups = new JobGroupFiles(slurmAdmission.slurm().caller(), slurmAdmission.listing()).of(owner);
  }

  /** For a job that comes after those of its owner with lower numbers. */
  static JobGroupTerms termsOf(Submission job, SlurmAdmission slurmAdmission) throws IOException {
    if (!job.request().has(Labels.JOB_GROUP)) {
      return JobGroupTerms.NONE;
    }
    Account owner = job.submitter().account();
    JobGroupMembers earlier = new JobGroupMembers(slurmAdmission, owner);
    if (!JobGroup.limiting(job.request(), earlier.groups).isEmpty()) {
      unfinishedOf(owner.user(), slurmAdmission).stream()
          .filter(other -> job.number() <= 0 || other.submission().number() < job.number())
          .forEach(earlier::add);
    }
    return earlier.termsOfNext(job.request());
  }

  /** In the order of their numbers. */
  public static List<TrackedJob> unfinishedOf(String user, SlurmAdmission slurmAdmission)
      throws IOException {
    return slurmAdmission.listing().unfinished().stream()
        .filter(job -> job.submission().submitter().account().user().equals(user))
        .filter(job -> job.submission().request().has(Labels.JOB_GROUP))
        .filter(job -> !job.jobs().allMatch(Job::isFinished))
        .sorted(Comparator.comparingLong(job -> job.submission().number()))
        .toList();
  }

  public void add(TrackedJob job) {
    add(
        job.submission(),
        job.kept().map(kept -> kept.record().terms().options().get("--job-name")));
  }

  public void add(Submission job, Optional<String> nameInSlurm) {
    for (JobGroup group : JobGroup.limiting(job.request(), groups)) {
      members
          .computeIfAbsent(group.name(), name -> new LinkedHashMap<>())
          .computeIfAbsent(nameInSlurm.orElse(""), name -> new ArrayList<>())
          .add(job.number());
    }
  }

  public JobGroupTerms termsOfNext(JobRequest job) {
    List<JobGroup> limits = JobGroup.limiting(job, groups);
    if (limits.isEmpty()) {
      return JobGroupTerms.NONE;
    }
    JobGroup outermost = limits.get(0);
    int limit = limits.stream().mapToInt(group -> group.limit().orElseThrow()).min().orElseThrow();
    Map<String, List<Long>> byName = members.getOrDefault(outermost.name(), Map.of());
    // An array's elements share a name, so it has the whole limit to itself.
    boolean isArray = job.has(Timing.ARRAY);
    List<String> conditions = new ArrayList<>();
    byName.forEach(
        (name, numbers) -> {
          if (isArray || !isOneOfTheNames(name, outermost)) {
            numbers.forEach(number -> conditions.add("afterany:" + number));
          }
        });
    if (isArray) {
      return new JobGroupTerms(Optional.empty(), conditions, OptionalInt.of(limit));
    }
    conditions.add("singleton");
    return new JobGroupTerms(
        IntStream.rangeClosed(1, Math.min(limit, byName.size() + 1))
            .mapToObj(n -> outermost.name() + "#" + n)
            .min(Comparator.comparing(name -> byName.getOrDefault(name, List.of()).size())),
        conditions,
        OptionalInt.empty());
  }

  /** A job that started under a higher limit may have a name that the group has no longer. */
  private static boolean isOneOfTheNames(String name, JobGroup group) {
    String start = group.name() + "#";
    String number = name.startsWith(start) ? name.substring(start.length()) : "";
    return number.matches("[0-9]{1,9}") && Integer.parseInt(number) <= group.limit().orElseThrow();
  }
}
