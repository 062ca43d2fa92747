package org.qferry.slurm.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;
import org.qferry.slurm.status.TrackedJob;

/**
 * How Slurm is to keep a job within its job group's limit. A group with a limit of N has N job
 * names, and Slurm's singleton dependency runs the jobs of each name one at a time.
 *
 * @param name to send the job under
 * @param conditions for {@code --dependency}
 * @param atOnce how many of an array's elements may run
 */
record JobGroupTerms(Optional<String> name, List<String> conditions, OptionalInt atOnce) {
  private static final JobGroupTerms NONE =
      new JobGroupTerms(Optional.empty(), List.of(), OptionalInt.empty());

  static JobGroupTerms of(Submission job, SlurmAdmission slurmAdmission) throws IOException {
    Account owner = job.submitter().account();
    List<JobGroup> limits =
        !job.request().has(Labels.JOB_GROUP)
            ? List.of()
            : JobGroup.limiting(
                job.request(),
                new JobGroupFiles(slurmAdmission.slurm().caller(), slurmAdmission.listing())
                    .of(owner));
    if (limits.isEmpty()) {
      return NONE;
    }
    JobGroup outermost = limits.get(0);
    int limit = limits.stream().mapToInt(group -> group.limit().orElseThrow()).min().orElseThrow();
    boolean isArray = job.request().has(Timing.ARRAY);
    List<String> conditions = new ArrayList<>();
    Map<String, Integer> jobsByName = new HashMap<>();
    for (TrackedJob other : slurmAdmission.listing().unfinished()) {
      Submission earlier = other.submission();
      if (earlier.submitter().account().uid() != owner.uid()
          || !outermost.contains(earlier.request())
          || (job.number() > 0 && earlier.number() >= job.number())
          || other.jobs().allMatch(Job::isFinished)) {
        continue;
      }
      String name =
          other.kept().map(kept -> kept.record().terms().options().get("--job-name")).orElse("");
      if (isArray || !name.startsWith(outermost.name() + "#")) {
        // An array's elements share a name, so it has the whole limit to itself.
        conditions.add("afterany:" + earlier.number());
      } else {
        jobsByName.merge(name, 1, Integer::sum);
      }
    }
    if (isArray) {
      return new JobGroupTerms(Optional.empty(), conditions, OptionalInt.of(limit));
    }
    conditions.add("singleton");
    return new JobGroupTerms(
        IntStream.rangeClosed(1, Math.min(limit, jobsByName.size() + 1))
            .mapToObj(n -> outermost.name() + "#" + n)
            .min(Comparator.comparing(name -> jobsByName.getOrDefault(name, 0))),
        conditions,
        OptionalInt.empty());
  }
}
