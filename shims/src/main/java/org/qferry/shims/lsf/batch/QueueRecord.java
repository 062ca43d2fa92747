package org.qferry.shims.lsf.batch;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.report.LimitRows;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** One queue, as {@code bqueues} shows it. */
record QueueRecord(LsfCall asked, Queue queue, Slots slots) {
  /** Shown as lsb.queues has them, after the users and the hosts. */
  private static final List<String> AS_WRITTEN =
      List.of("ADMINISTRATORS", "PRE_EXEC", "POST_EXEC", "REQUEUE_EXIT_VALUES", "RES_REQ");

  static int priority(Queue queue) {
    return queue.get(Queue.TIER).or(() -> queue.get(Queue.PRIORITY)).orElse(1);
  }

  void printRow() {
    String status =
        queue.is(Queue.CLOSED)
            ? (queue.is(Queue.STOPPED) ? "Closed:Inactive" : " Closed:Active")
            : (queue.is(Queue.STOPPED) ? " Open:Inactive" : "  Open:Active");

    asked
        .out()
        .printf(
            "%-15s %2d  %-15s%s %5d %5d %5d %5d %n",
            asked.has("-w") ? queue.name() : Text.head(queue.name(), 15),
            priority(queue),
            status,
            slotLimits("-"),
            slots.all(),
            slots.pending(),
            slots.running(),
            slots.suspended());
  }

  /** MAX, JL/U, JL/P and JL/H, as both layouts have them. */
  private String slotLimits(String none) {
    Scope whole = Scope.of(Scope.Dimension.QUEUE, queue.name());
    Stream<String> limits =
        Stream.of(
            asked.view().slotLimit(whole),
            asked.view().slotLimit(whole.and(Scope.Dimension.USER, Scope.EACH)),
            "-",
            queue.get(Queue.MAX_CPUS_PER_NODE).map(Object::toString).orElse("-"));
    return "%5s %4s %4s %4s"
        .formatted(limits.map(limit -> limit.equals("-") ? none : limit).toArray());
  }

  void printLong() {
    PrintStream out = asked.out();
    out.printf(
        "QUEUE: %s%n  -- %s%s%n%n",
        queue.name(),
        queue
            .get(Queue.DESCRIPTION)
            .map(text -> text.replaceAll("\\s+", " "))
            .orElse("No description provided."),
        defaultNote());
    printStatistics();
    printLimits();
    out.print("\nSCHEDULING PARAMETERS\n" + Load.THRESHOLDS);
    printPolicies();
    out.println("\nUSERS:  " + members("USERS", Queue.USERS, Site.USER_GROUPS).orElse("all users"));
    out.println(
        "HOSTS:  "
            + members("HOSTS", Queue.NODES, Site.HOST_GROUPS)
                .orElse("all hosts used by the OpenLava system"));
    for (String name : AS_WRITTEN) {
      written(name)
          .ifPresent(
              value ->
                  out.println(
                      name + ":  " + value + (name.matches("ADMIN.*|REQUEUE.*") ? " " : "")));
    }
    out.println();
  }

  private String defaultNote() {
    List<String> defaults = asked.site().list(Site.DEFAULT_QUEUES);
    if (!defaults.contains(queue.name())) {
      return "";
    }
    return defaults.size() == 1
        ? "  This is the default queue."
        : "  This is one of the default queues.";
  }

  private void printStatistics() {
    String status =
        queue.is(Queue.CLOSED)
            ? (queue.is(Queue.STOPPED) ? "Closed:Inact_Adm" : "  Closed:Active")
            : (queue.is(Queue.STOPPED) ? " Open:Inact_Adm" : "   Open:Active");

    asked
        .out()
        .println(
            "PARAMETERS/STATISTICS\nPRIO NICE     STATUS       MAX JL/U JL/P JL/H NJOBS  PEND  RUN  SSUSP USUSP  RSV");
    asked
        .out()
        .printf(
            "%4d %3d %-16s%s%5d %5d %5d %5d %5d %4d%n%n",
            priority(queue),
            queue.get(Queue.PROCESS_NICE).orElse(0),
            status,
            slotLimits("- "),
            slots.all(),
            slots.pending(),
            slots.running(),
            0,
            slots.suspended(),
            0);
    asked.out().println("Interval for a host to accept two jobs is 0 seconds");
  }

  private void printLimits() {
    JobRequest usual = JobRequest.empty(Dialect.LSF).withDefaults(queue.list(Queue.JOB_DEFAULTS));
    Settings<Bounds> most = queue.maximum();
    String host = asked.cluster().serverName();
    String defaults =
        LimitRows.of(
            new LimitRows.Source() {
              @Override
              public <T> Optional<T> get(LimitRows.Kind<T> kind) {
                return usual
                    .get(kind.key())
                    .filter(
                        limit ->
                            kind.bound().isPresent()
                                && !kind.bound().flatMap(most::get).equals(Optional.of(limit)));
              }
            },
            host,
            Optional.empty());
    String maximums =
        LimitRows.of(
            new LimitRows.Source() {
              @Override
              public <T> Optional<T> get(LimitRows.Kind<T> kind) {
                return kind.bound().isPresent()
                    ? most.get(kind.bound().get())
                    : usual.get(kind.key());
              }
            },
            host,
            most.get(Bounds.CPUS).map(slotsAtMost -> slotRange(slotsAtMost, usual)));
    asked
        .out()
        .print(
            defaults.isEmpty()
                ? maximums
                : "\nDEFAULT LIMITS:" + defaults + "\nMAXIMUM LIMITS:" + maximums);
  }

  private String slotRange(int most, JobRequest usual) {
    int least = queue.minimum().get(Bounds.CPUS).orElse(1);
    int standard = usual.chunks().get(0).fewestTasks();
    return least == 1 && standard == 1
        ? Integer.toString(most)
        : least + " " + standard + " " + most;
  }

  private void printPolicies() {
    QueueShares shares = QueueShares.of(asked, queue);
    String policies =
        (shares.isEmpty() ? "" : "  FAIRSHARE")
            + (queue.is(Queue.EXCLUSIVE_ALLOWED) ? "  EXCLUSIVE" : "")
            + (queue.is(Queue.BATCH_ONLY) ? "  NO_INTERACTIVE" : "")
            + (queue.is(Queue.INTERACTIVE_ONLY) ? "  ONLY_INTERACTIVE" : "");
    if (!policies.isEmpty()) {
      asked.out().println("\nSCHEDULING POLICIES:" + policies);
    }
    if (!shares.isEmpty()) {
      shares.print(slots);
    }
  }

  /** Absent if the queue is for all. */
  private Optional<String> members(
      String setting, Key<Queue, List<String>> key, Key<Site, Map<String, List<String>>> groups) {
    return written(setting)
        .map(LsfSiteView::words)
        .filter(names -> !names.equals(List.of("all")))
        .or(() -> queue.get(key).filter(names -> !asked.site().isWrittenFor(Dialect.LSF)))
        .map(names -> asked.view().marked(names, groups));
  }

  private Optional<String> written(String name) {
    return asked.view().written("Queue", queue.name(), name);
  }
}
