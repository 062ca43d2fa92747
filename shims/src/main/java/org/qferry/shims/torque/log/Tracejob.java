package org.qferry.shims.torque.log;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.Past;
import org.qferry.model.cluster.Reports;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.JobFacts;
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
    Optional<String> caveat = Optional.empty();
    for (JobId id : TorqueIds.parse(text).stream().toList()) {
      List<Job> listed = call.cluster().jobs(id);
      Map<JobId, List<Entry>> told = new TreeMap<>();
      for (Job job : listed) {
        told.put(job.id(), history(job, call.cluster().history(job)));
      }
      Optional<Reports> reports =
          call.cluster()
              .reports()
              .filter(
                  present ->
                      listed.isEmpty() || listed.stream().anyMatch(JobFacts::hasEndedAfterRequeue));
      if (reports.isPresent()) {
        Past past = reports.get().ended(new Past.Query(Instant.EPOCH, Set.of(id.number()), false));
        Set<JobId> unfinished =
            listed.stream()
                .filter(job -> !job.isFinished())
                .map(Job::id)
                .collect(Collectors.toSet());
        past.jobs().stream()
            .filter(each -> id.covers(each.job().id()) && !unfinished.contains(each.job().id()))
            .forEach(each -> told.put(each.job().id(), history(each.job(), each.history())));
        caveat = past.caveat();
      }
      told.values().forEach(entries::addAll);
      entries.addAll(call.has("-a") ? List.of() : accounted(id, Integer.parseInt(days)));
    }
    if (entries.isEmpty()) {
      caveat.ifPresent(why -> call.err().println("tracejob: " + why));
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

  private List<Entry> history(Job job, List<Moment> moments) {
    if (call.has("-s") || !call.maySee(job)) {
      return List.of();
    }
    List<Entry> entries = new ArrayList<>();
    String id = TorqueIds.of(job.id(), call.cluster());
    boolean wasRunning = false;
    for (Moment moment : moments) {
      Consumer<String> log = text -> entries.add(new Entry(id, moment.at(), 'S', text));
      moment.action().map(action -> words(action, job, moment.queue())).ifPresent(log);
      if (moment.state() instanceof JobState.Running running && !wasRunning) {
        log.accept("Job Run on " + TorqueJob.execHost(running.run()));
      } else if (moment.state() instanceof JobState.Finished finished) {
        finished.ending().notes().forEach(log);
        if (finished.run().isPresent()) {
          log.accept(AccountingFields.outcome(job.in(finished), finished.ending()));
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
    List<Entry> entries = new ArrayList<>();
    AccountingLog.read(
        call.cluster().home(),
        call.now().toInstant(),
        days - 1L,
        line -> {
          if (line.contains(";" + id.number())) {
            entry(line, id).ifPresent(entries::add);
          }
        });
    // Records that name no user go with those that do.
    List<String> users =
        entries.stream()
            .map(Entry::text)
            .filter(text -> text.startsWith("user="))
            .map(text -> text.split("[= ]", 3)[1])
            .distinct()
            .toList();
    return (users.isEmpty() ? Stream.of("") : users.stream()).allMatch(call::maySeeLogsOf)
        ? entries
        : List.of();
  }

  private static Optional<Entry> entry(String line, JobId id) {
    String[] fields = line.split(";", 4);
    if (fields.length < 4
        || fields[3].isEmpty()
        || TorqueIds.parse(fields[2]).filter(id::covers).isEmpty()) {
      return Optional.empty();
    }
    try {
      LocalDateTime time = LocalDateTime.parse(fields[0], AccountingLog.STAMP);
      return Optional.of(
          new Entry(fields[2], time.atZone(ZoneId.systemDefault()).toInstant(), 'A', fields[3]));
    } catch (DateTimeParseException tornLine) {
      return Optional.empty();
    }
  }
}
