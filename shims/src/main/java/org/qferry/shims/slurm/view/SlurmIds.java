package org.qferry.shims.slurm.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Indexes;

/** Job ids as Slurm takes them: {@code 12}, {@code 12_3}, {@code 12_[5-6]}. */
public final class SlurmIds {
  private static final Pattern ID = Pattern.compile("([0-9]{1,18})(?:_(?:([0-9]{1,9})|\\[(.+)]))?");

  private SlurmIds() {}

  /** Cuts a list at the commas that are not in brackets. */
  public static List<String> split(String list) {
    return Stream.of(list.strip().split("[,\\s]+(?![^\\[]*])"))
        .filter(id -> !id.isEmpty())
        .toList();
  }

  /**
   * The known jobs that an id names, each with the id to change it by. Absent if it is not an id.
   */
  public static Optional<List<JobId>> resolve(String text, Cluster cluster) {
    Matcher parts = ID.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    long number = Long.parseLong(parts.group(1));
    if (parts.group(3) != null) {
      List<JobId> all = cluster.jobs(JobId.of(number)).stream().map(Job::id).toList();
      return Indexes.parse(parts.group(3))
          .map(range -> all.stream().filter(range::covers).toList());
    }
    JobId id = OptionValues.jobId(parts);
    return Optional.of(cluster.jobs(id).isEmpty() ? List.of() : List.of(id));
  }

  /** The jobs of these ids that the caller may see. */
  public static List<Job> jobs(List<String> ids, ShimCall call) throws Complaint {
    Map<JobId, Job> jobs = new TreeMap<>();
    for (String text : ids) {
      for (JobId id :
          resolve(text, call.cluster())
              .orElseThrow(() -> SlurmErrors.error(call, "Invalid job id: " + text))) {
        call.cluster().jobs(id).stream()
            .filter(job -> call.maySee(job))
            .forEach(job -> jobs.put(job.id(), job));
      }
    }
    return List.copyOf(jobs.values());
  }
}
