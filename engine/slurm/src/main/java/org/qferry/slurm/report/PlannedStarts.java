package org.qferry.slurm.report;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Forecast;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.status.AllocatedNodes;
import org.qferry.slurm.status.JobHistory;
import org.qferry.slurm.status.TrackedJob;

/** Where and when Slurm's backfill means to start the jobs that lack room. */
final class PlannedStarts {
  private PlannedStarts() {}

  static List<Schedule.Entry> of(Slurm slurm, List<TrackedJob> jobs, Instant now)
      throws IOException {
    List<Schedule.Entry> inLine = JobHistory.schedule(jobs).waiting();
    if (inLine.isEmpty()) {
      return inLine;
    }
    Table table = new Table("JobID StartTime SchedNodes");
    Map<Long, Table.Line> plans = new HashMap<>();
    for (Table.Line line :
        table.read(
            slurm.ask("squeue", "--all", "--noheader", "--states=PENDING", table.formatOption()))) {
      if (line.number("StartTime") > 0 && !line.text("SchedNodes").isEmpty()) {
        plans.put(line.number("JobID"), line);
      }
    }
    Map<JobId, Row> rows = new HashMap<>();
    jobs.stream()
        .flatMap(job -> job.elements().stream())
        .forEach(each -> each.row().ifPresent(row -> rows.put(each.job().id(), row)));
    List<Schedule.Entry> entries = new ArrayList<>();
    for (Schedule.Entry entry : inLine) {
      Row row = requireNonNull(rows.get(entry.job()));
      // The plan of an array's row is that of its next element alone.
      Table.Line plan = plans.remove(row.ownNumber());
      entries.add(
          plan == null
              ? entry
              : new Schedule.Entry(
                  entry.job(),
                  entry.queue(),
                  entry.priority(),
                  Optional.of(
                      new Forecast(
                          entry.queue(),
                          AllocatedNodes.evenly(
                              SlurmFields.hosts(plan.text("SchedNodes")), row.cpus(), row.memory()),
                          Optional.of(
                              Instant.ofEpochSecond(
                                  Math.max(plan.number("StartTime"), now.getEpochSecond())))))));
    }
    return entries;
  }
}
