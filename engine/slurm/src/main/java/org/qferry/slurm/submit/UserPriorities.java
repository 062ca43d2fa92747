package org.qferry.slurm.submit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.slurm.status.TrackedJob;

/**
 * Orders a user's waiting jobs by the priorities that the user gave. Slurm lets a user only lower a
 * job, so each gets a nice value for how far it is below the highest.
 */
public record UserPriorities(SlurmAdmission slurmAdmission) {
  private static final int NICE_PER_POINT = 100;

  /** For a job that has just been given its priority. */
  public void order(Submission job) throws IOException {
    if (priority(job) == 0) {
      return;
    }
    Map<Integer, List<String>> byPriority = new TreeMap<>(Map.of(priority(job), new ArrayList<>()));
    for (TrackedJob other : slurmAdmission.listing().unfinished()) {
      Submission own = other.submission();
      if (own.number() != job.number()
          && own.submitter().account().uid() == job.submitter().account().uid()
          && other.kept().isPresent()
          && !own.request().has(Timing.NICE)
          && own.queues().equals(job.queues())
          && other.jobs().anyMatch(Job::isWaiting)) {
        byPriority
            .computeIfAbsent(priority(own), key -> new ArrayList<>())
            .add(Long.toString(own.number()));
      }
    }
    int highest = Math.max(0, Collections.max(byPriority.keySet()));
    List<String> equals = requireNonNull(byPriority.get(priority(job)));
    // Unless it is a new highest, the others are where they should be.
    if (priority(job) < highest || !equals.isEmpty()) {
      byPriority = Map.of(priority(job), List.of(Long.toString(job.number())));
    }
    for (Map.Entry<Integer, List<String>> some : byPriority.entrySet()) {
      if (some.getKey() < highest) {
        long nice =
            Math.min(Integer.MAX_VALUE / 2, (long) NICE_PER_POINT * (highest - some.getKey()));
        // Slurm refuses this for those that have started meanwhile, which is as good.
        slurmAdmission
            .slurm()
            .order(
                List.of(
                    "scontrol",
                    "update",
                    "JobId=" + String.join(",", some.getValue()),
                    "Nice=" + nice));
      }
    }
  }

  private static int priority(Submission job) {
    return job.request().get(Timing.USER_PRIORITY).orElse(0);
  }
}
