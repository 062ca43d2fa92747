package org.qferry.local.store;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.site.policy.Scope;
import org.qferry.scheduler.policy.FairshareUsage;
import org.qferry.scheduler.queue.Scheduler;

/** Turns the rows of a database, of any format, into what a scheduler starts from. */
final class Loading {
  /**
   * A job, less what its row's key and its submission say.
   *
   * @param own the submission of an element that has been changed alone
   */
  record Progress(
      JobState state,
      Set<Job.Hold> holds,
      long rank,
      int starts,
      OptionalLong priority,
      Optional<Submission> own) {}

  private Loading() {}

  static Journal.Contents contents(Database database, int format) throws SQLException, IOException {
    Map<Long, Submission> submissions = new HashMap<>();
    for (Submission submission :
        database.query("SELECT json FROM submissions", json(Submission.class))) {
      submissions.put(submission.number(), submission);
    }
    return new Journal.Contents(
        Long.parseLong(database.value("SELECT next_number FROM counter")),
        database.query(
            "SELECT number, element, json FROM jobs ORDER BY number, element",
            row -> job(row, submissions)),
        format < 2 ? Scheduler.Past.NONE : past(database));
  }

  /** Reads a row's first column. */
  static <T> Database.RowReader<T> json(Class<T> type) {
    return row -> Format.JSON.read(type, row.getString(1));
  }

  private static Scheduler.Past past(Database database) throws SQLException, IOException {
    return new Scheduler.Past(
        Set.copyOf(database.query("SELECT number, element FROM purged", Loading::id)),
        database.query(
            "SELECT party, start, use FROM usage ORDER BY start, party",
            row ->
                new FairshareUsage.Total(
                    row.getLong(2), json(Scope.class).read(row), row.getDouble(3))));
  }

  private static JobId id(ResultSet row) throws SQLException {
    int element = row.getInt(2);
    return element < 0 ? JobId.of(row.getLong(1)) : JobId.of(row.getLong(1), element);
  }

  private static Job job(ResultSet row, Map<Long, Submission> submissions)
      throws SQLException, IOException {
    JobId id = id(row);
    Submission submission = submissions.get(id.number());
    if (submission == null) {
      throw new SQLException("job " + id + " has no submission");
    }
    Progress progress = Format.JSON.read(Progress.class, row.getString(3));
    return new Job(
        id,
        progress.own().orElse(submission),
        progress.state(),
        progress.holds(),
        progress.rank(),
        progress.starts(),
        progress.priority());
  }
}
