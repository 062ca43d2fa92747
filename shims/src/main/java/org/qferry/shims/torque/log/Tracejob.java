package org.qferry.shims.torque.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * {@code tracejob}: a job's history as the server's log would have it, and its lines of the
 * accounting log.
 */
public record Tracejob(ShimCall call) {
  private record Entry(String id, Instant time, char log, String text) {}

  public int run() throws IOException, Complaint {
    String days = call.value("-n").orElse("1");
    if (!days.matches("[0-9]{1,4}")) {
      throw call.misuse("");
    }
    return call.forEach(call.operands(), id -> trace(id, days));
  }

  private void trace(String text, String days) throws IOException, Complaint {
    List<Entry> entries = new ArrayList<>();
    for (JobId id : TorqueIds.parse(text).stream().toList()) {
      for (Job job : call.cluster().jobs(id)) {
        entries.addAll(call.has("-s") || !call.maySee(job) ? List.of() : history(job));
      }
      entries.addAll(call.has("-a") ? List.of() : accounted(id, Integer.parseInt(days)));
    }
    if (entries.isEmpty()) {
      String words = "tracejob: Couldn't find Job Id " + text + " in logs of past " + days;
      throw new Complaint(1, call.has("-q") ? "" : words + (days.equals("1") ? " day" : " days"));
    }
    entries.sort(Comparator.comparing(entry -> entry.time().getEpochSecond()));
    for (List<Entry> own : Grouping.inOrder(entries, Entry::id).values()) {
      call.println("\nJob: " + own.get(0).id() + "\n");
      for (Entry entry : own) {
        String time = AccountingLog.STAMP.format(entry.time().atZone(call.now().getZone()));
        call.println(time + "  " + entry.log() + "    " + Text.plain(entry.text()));
      }
    }
  }

  private List<Entry> history(Job job) throws IOException {
    List<Entry> entries = new ArrayList<>();
    String id = TorqueIds.of(job.id(), call.cluster());
    boolean wasRunning = false;
    for (Moment moment : call.cluster().history(job)) {
      Consumer<String> log = text -> entries.add(new Entry(id, moment.at(), 'S', text));
      moment.action().map(action -> words(action, job, moment.queue())).ifPresent(log);
      if (moment.state() instanceof JobState.Running running && !wasRunning) {
        log.accept("Job Run on " + TorqueJob.execHost(running.run()));
      } else if (moment.state() instanceof JobState.Finished finished) {
        finished.ending().notes().forEach(log);
        if (finished.run().isPresent()) {
          log.accept(AccountingLog.outcome(job.in(finished), finished.ending()));
        }
        log.accept("dequeuing from " + moment.queue() + ", state COMPLETE");
      }
      wasRunning = moment.state() instanceof JobState.Running;
    }
    return entries;
  }

  private String words(Moment.Action action, Job job, String queue) {
    String by = " at request of " + action.user() + "@" + call.cluster().serverName();
    return switch (action.kind()) {
      case SUBMIT ->
          "Job Queued" + by + ", job name = " + TorqueJob.name(job) + ", queue = " + queue;
      case CANCEL -> "Job deleted" + by;
      case PURGE -> "Job purged" + by;
      case HOLD -> "Holds set" + by;
      case RELEASE -> "Holds released" + by;
      case REQUEUE -> "Job Rerun" + by;
      case SEND -> "Job sent a signal" + by;
      case SUSPEND -> "Job suspended" + by;
      case RESUME -> "Job resumed" + by;
      case MOVE -> "Job moved" + by;
      default -> "Job Modified" + by;
    };
  }

  /** These outlast the job itself. Where jobs are hidden from other users, so are their lines. */
  private List<Entry> accounted(JobId id, int days) throws IOException {
    LocalDate today = LocalDate.ofInstant(call.now().toInstant(), ZoneId.systemDefault());
    List<Entry> entries = new ArrayList<>();
    for (int back = days - 1; back >= 0; back--) {
      Path file = AccountingLog.file(call.cluster().home(), today.minusDays(back));
      try (Stream<String> lines = Files.exists(file) ? Files.lines(file) : Stream.empty()) {
        lines
            .filter(line -> line.contains(";" + id.number()))
            .forEach(line -> entry(line, id).ifPresent(entries::add));
      }
    }
    String own = "user=" + call.caller().user() + " ";
    boolean maySee =
        !call.site().is(Site.HIDE_OTHERS_JOBS)
            || call.isManager()
            || entries.stream().anyMatch(entry -> entry.text().startsWith(own));
    return maySee ? entries : List.of();
  }

  private static Optional<Entry> entry(String line, JobId id) {
    String[] fields = line.split(";", 4);
    if (fields.length < 4
        || fields[3].isEmpty()
        || TorqueIds.parse(fields[2]).filter(id::covers).isEmpty()) {
      return Optional.empty();
    }
    LocalDateTime time = LocalDateTime.parse(fields[0], AccountingLog.STAMP);
    return Optional.of(
        new Entry(fields[2], time.atZone(ZoneId.systemDefault()).toInstant(), 'A', fields[3]));
  }
}
