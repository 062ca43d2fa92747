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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * {@code tracejob}: a job's history as the server's log would have it, and its lines of the
 * accounting log.
 */
public final class Tracejob {
  private static final String SYNOPSIS =
      "tracejob [-a] [-s] [-l] [-m] [-n days] [-q] [-v] [-w width] [-z] JOBID...";
  public static final OptionTable OPTIONS =
      new OptionTable(Synopsis.wording(SYNOPSIS), "-a -c= -l -m -n= -q -s -v -w= -z", "-f= -p=");
  private static final Map<Moment.Kind, String> ACTIONS =
      Map.of(
          Moment.Kind.CANCEL,
          "Job deleted",
          Moment.Kind.PURGE,
          "Job purged",
          Moment.Kind.HOLD,
          "Holds set",
          Moment.Kind.RELEASE,
          "Holds released",
          Moment.Kind.ALTER,
          "Job Modified",
          Moment.Kind.REQUEUE,
          "Job Rerun",
          Moment.Kind.SEND,
          "Job sent a signal",
          Moment.Kind.SUSPEND,
          "Job suspended",
          Moment.Kind.RESUME,
          "Job resumed",
          Moment.Kind.MOVE,
          "Job moved");

  private record Entry(String id, Instant time, char log, String text) {}

  private Tracejob() {}

  public static int run(Invocation call, Cluster cluster) throws IOException, Complaint {
    Options options = OPTIONS.parse(call);
    String days = options.value("-n").orElse("1");
    if (options.operands().isEmpty() || !days.matches("[0-9]{1,4}")) {
      throw Synopsis.usage(SYNOPSIS, "");
    }
    int status = 0;
    for (String text : options.operands()) {
      Optional<JobId> id = TorqueIds.parse(text);
      List<Entry> entries = new ArrayList<>();
      if (id.isPresent()) {
        Teaching.show(call, "sacct", "--long", "--jobs=" + Teaching.id(id.get()));
        for (Job job : cluster.jobs(id.get())) {
          entries.addAll(
              options.has("-s") || !cluster.maySee(call.caller(), job)
                  ? List.of()
                  : history(job, cluster));
        }
        entries.addAll(
            options.has("-a")
                ? List.of()
                : accounted(id.get(), Integer.parseInt(days), call, cluster));
      }
      if (entries.isEmpty()) {
        status =
            new Complaint(
                    1,
                    options.has("-q")
                        ? ""
                        : "tracejob: Couldn't find Job Id "
                            + text
                            + " in logs of past "
                            + days
                            + (days.equals("1") ? " day" : " days"))
                .tell(call);
      }
      print(entries, call);
    }
    return status;
  }

  private static void print(List<Entry> entries, Invocation call) {
    entries.stream()
        .sorted(Comparator.comparing(entry -> entry.time().getEpochSecond()))
        .collect(Collectors.groupingBy(Entry::id, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (id, own) -> {
              call.out().println("\nJob: " + id + "\n");
              own.forEach(
                  entry ->
                      call.out()
                          .println(
                              AccountingLog.STAMP.format(entry.time().atZone(call.now().getZone()))
                                  + "  "
                                  + entry.log()
                                  + "    "
                                  + Text.plain(entry.text())));
            });
  }

  private static List<Entry> history(Job job, Cluster cluster) throws IOException {
    List<Entry> entries = new ArrayList<>();
    boolean wasRunning = false;
    for (Moment moment : cluster.history(job)) {
      Consumer<String> log =
          text -> entries.add(new Entry(TorqueIds.of(job.id(), cluster), moment.at(), 'S', text));
      moment
          .action()
          .ifPresent(
              action ->
                  log.accept(
                      action.kind().equals(Moment.Kind.SUBMIT)
                          ? "Job Queued at request of %s@%s, job name = %s, queue = %s"
                              .formatted(
                                  action.user(),
                                  cluster.serverName(),
                                  TorqueJob.name(job),
                                  moment.queue())
                          : ACTIONS.getOrDefault(action.kind(), "Job Modified")
                              + " at request of "
                              + action.user()
                              + "@"
                              + cluster.serverName()));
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

  /** These outlast the job itself. Where jobs are hidden from other users, so are their lines. */
  private static List<Entry> accounted(JobId id, int days, Invocation call, Cluster cluster)
      throws IOException {
    ZoneId zone = ZoneId.systemDefault();
    LocalDate today = LocalDate.ofInstant(call.now().toInstant(), zone);
    List<Entry> entries = new ArrayList<>();
    for (int back = days - 1; back >= 0; back--) {
      Path file = AccountingLog.file(cluster.home(), today.minusDays(back));
      if (Files.exists(file)) {
        try (Stream<String> lines = Files.lines(file)) {
          lines
              .filter(line -> line.contains(";" + id.number()))
              .map(line -> line.split(";", 4))
              .filter(
                  fields ->
                      fields.length == 4
                          && TorqueIds.parse(fields[2]).filter(id::covers).isPresent()
                          && !fields[3].isEmpty())
              .forEach(
                  fields ->
                      entries.add(
                          new Entry(
                              fields[2],
                              LocalDateTime.parse(fields[0], AccountingLog.STAMP)
                                  .atZone(zone)
                                  .toInstant(),
                              'A',
                              fields[3])));
        }
      }
    }
    boolean maySee =
        !cluster.site().is(Site.HIDE_OTHERS_JOBS)
            || cluster.isManager(call.caller())
            || entries.stream()
                .anyMatch(entry -> entry.text().startsWith("user=" + call.caller().user() + " "));
    return maySee ? entries : List.of();
  }
}
