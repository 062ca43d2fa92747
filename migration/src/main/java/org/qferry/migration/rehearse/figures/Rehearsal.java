package org.qferry.migration.rehearse.figures;

import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.qferry.migration.history.History;
import org.qferry.migration.history.LoggedJob;
import org.qferry.model.site.Site;
import org.qferry.scheduler.replay.JobProblem;
import org.qferry.scheduler.replay.Outcomes;

/**
 * A history, and what became of its jobs at each site.
 *
 * @param inferred the old site was inferred from the history
 */
public record Rehearsal(History history, boolean inferred, Side old, Side slurm, List<Gap> gaps) {
  /** One site's replay. */
  public record Side(String name, Site site, Outcomes outcomes) {}

  /** When each job started and ended, in one telling; {@link Outcomes#NEVER} if it did not run. */
  record Course(IntToLongFunction start, IntToLongFunction end) {}

  public List<LoggedJob> jobs() {
    return history.jobs();
  }

  /**
   * What the new site does to a job. One that never ran, and that the old site turns away too, has
   * lost nothing.
   */
  public Optional<JobProblem> problem(int job) {
    return slurm
        .outcomes()
        .problem(job)
        .filter(it -> jobs().get(job).ran() || old.outcomes().problem(job).isEmpty());
  }

  LoggedOldNew<Course> courses() {
    return new LoggedOldNew<>(
        new Course(job -> jobs().get(job).started(), job -> jobs().get(job).ended()),
        new Course(old.outcomes()::start, old.outcomes()::end),
        new Course(slurm.outcomes()::start, slurm.outcomes()::end));
  }

  /** In seconds, from when it became eligible. */
  long waitOf(int job, Course course) {
    return course.start().applyAsLong(job) - jobs().get(job).eligible();
  }
}
