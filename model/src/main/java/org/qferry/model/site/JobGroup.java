package org.qferry.model.site;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;

/**
 * A named set of jobs, which may have a limit on how many run at once. The limit also counts the
 * jobs of the groups below it.
 *
 * @param name a path such as {@code /user/project}
 */
public record JobGroup(String name, String owner, OptionalInt limit) {
  public boolean contains(String group) {
    return (group + "/").startsWith(name + "/");
  }

  public boolean contains(JobRequest job) {
    return job.get(Labels.JOB_GROUP).filter(this::contains).isPresent();
  }

  /** Those of the groups that limit a job, the outermost first. */
  public static List<JobGroup> limiting(JobRequest job, List<JobGroup> groups) {
    return !job.has(Labels.JOB_GROUP)
        ? List.of()
        : groups.stream()
            .filter(group -> group.limit.isPresent() && group.contains(job))
            .sorted(Comparator.comparing(JobGroup::name))
            .toList();
  }

  /** The groups, with another in place of the one of that name, or with none. */
  public static List<JobGroup> replacing(
      List<JobGroup> groups, String name, Optional<JobGroup> other) {
    return Stream.concat(groups.stream().filter(group -> !group.name.equals(name)), other.stream())
        .toList();
  }
}
