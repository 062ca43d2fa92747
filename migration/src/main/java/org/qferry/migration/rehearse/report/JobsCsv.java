package org.qferry.migration.rehearse.report;

import java.io.IOException;
import java.io.Writer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.qferry.migration.csv.Csv;
import org.qferry.migration.history.LoggedJob;
import org.qferry.migration.rehearse.figures.Rehearsal;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.replay.JobProblem;
import org.qferry.scheduler.replay.Outcomes;

/** A row for each job, as RFC 4180 has it. Times are in UTC, and lengths in seconds. */
final class JobsCsv {
  private static final String HEADER =
      "job,user,group,account,queue,cpus,time_limit,run_time,submitted,eligible,logged_start,logged_wait,"
          + "old_outcome,old_start,old_wait,new_outcome,new_start,new_wait,new_queue,cause,setting\r\n";

  private final Rehearsal rehearsal;
  private final StringBuilder row = new StringBuilder();

  private JobsCsv(Rehearsal rehearsal) {
    this.rehearsal = rehearsal;
  }

  static void write(Rehearsal rehearsal, Writer out) throws IOException {
    JobsCsv table = new JobsCsv(rehearsal);
    out.write(HEADER);
    for (int job = 0; job < rehearsal.jobs().size(); job++) {
      out.append(table.row(job));
    }
  }

  private StringBuilder row(int place) {
    LoggedJob job = rehearsal.jobs().get(place);
    row.setLength(0);
    List.of(
            job.id(),
            job.owner().user(),
            job.owner().group(),
            job.owner().account(),
            job.ask().queue())
        .forEach(this::text);
    number(job.cpus(), job.cpus() > 0);
    number(job.timeLimit(), job.timeLimit() > 0);
    number(job.length(), job.ran());
    time(job.submitted());
    time(job.eligible());
    start(job, job.started());
    Outcomes old = rehearsal.old().outcomes();
    text(outcome(job, old.problem(place)));
    start(job, old.start(place));
    Outcomes slurm = rehearsal.slurm().outcomes();
    Optional<JobProblem> problem = rehearsal.problem(place);
    text(outcome(job, problem));
    start(job, slurm.start(place));
    text(slurm.queue(place).orElse(""));
    text(problem.map(JobProblem::detail).orElse(""));
    text(problem.flatMap(JobProblem::setting).map(Origin::describe).orElse(""));
    row.setLength(row.length() - 1);
    return row.append("\r\n");
  }

  private static String outcome(LoggedJob job, Optional<JobProblem> problem) {
    return problem
        .map(it -> it.kind().name().toLowerCase(Locale.ROOT))
        .orElse(job.ran() ? "ran" : "withdrawn");
  }

  private void start(LoggedJob job, long start) {
    time(start);
    number(start - job.eligible(), start != Outcomes.NEVER);
  }

  private void time(long second) {
    if (second != Outcomes.NEVER) {
      LocalDateTime time = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
      row.append(time.toLocalDate())
          .append(' ')
          .append(time.toLocalTime())
          .append(time.getSecond() == 0 ? ":00" : "");
    }
    row.append(',');
  }

  private void number(long value, boolean known) {
    if (known) {
      row.append(value);
    }
    row.append(',');
  }

  private void text(String value) {
    row.append(Csv.cell(value)).append(',');
  }
}
