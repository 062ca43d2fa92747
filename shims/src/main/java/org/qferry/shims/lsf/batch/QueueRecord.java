package org.qferry.shims.lsf.batch;

import java.time.Duration;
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
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.report.LimitRows;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.OutputField;

/** One queue, as {@code bqueues} shows it. */
record QueueRecord(ShimCall call, Queue queue, Slots slots) {
  /** Shown as lsb.queues has them, after the users and the hosts. */
  private static final List<String> AS_WRITTEN =
      List.of("ADMINISTRATORS", "PRE_EXEC", "POST_EXEC", "REQUEUE_EXIT_VALUES", "RES_REQ");

  /** Those of {@code -o}, under IBM LSF's names. */
  static final List<OutputField<QueueRecord>> FIELDS =
      new OutputField.Choices<QueueRecord>()
          .add("QUEUE_NAME:15 qname", row -> row.queue.name())
          .add(
              "DESCRIPTION:50 desc",
              row -> row.queue.get(Queue.DESCRIPTION).map(text -> text.replaceAll("\\s+", " ")))
          .add("PRIORITY:10 prio", row -> priority(row.queue))
          .add(
              "STATUS:12 stat",
              row -> row.status("Open:Active", "Open:Inact", "Closed:Active", "Closed:Inact"))
          .add("MAX:10", row -> row.slotLimit(0))
          .add("JL_U:10 jlu", row -> row.slotLimit(1))
          .add("JL_P:10 jlp", row -> row.slotLimit(2))
          .add("JL_H:10 jlh", row -> row.slotLimit(3))
          .add("NJOBS:10", row -> row.slots.all())
          .add("PEND:10", row -> row.slots.pending())
          .add("RUN:10", row -> row.slots.running())
          .add("SUSP:10", row -> row.slots.suspended())
          .add("RSV:10", row -> 0)
          .add("USUSP:10", row -> row.slots.suspended())
          .add("SSUSP:10", row -> 0)
          .add("NICE:6", row -> row.queue.get(Queue.PROCESS_NICE).orElse(0))
          .add(
              "MAX_RUNLIMIT:12 runlimit",
              row -> row.queue.maximum().get(Bounds.WALLTIME).map(Duration::toSeconds))
          .add(
              "MAX_CPULIMIT:12 cpulimit",
              row -> row.queue.maximum().get(Bounds.CPU_TIME).map(Duration::toSeconds))
          .add("MAX_TASKLIMIT:12 tasklimit", row -> row.queue.maximum().get(Bounds.CPUS))
          .add("RES_REQ:20", row -> row.written("RES_REQ"))
          .add(
              "HOSTS:50",
              row -> row.members("HOSTS", Queue.NODES, Site.HOST_GROUPS).orElse("all").strip())
          .all();

  private String slotLimit(int place) {
    String limit = LsfSiteView.words(slotLimits("-")).get(place);
    return limit.equals("-") ? "" : limit;
  }

  static int priority(Queue queue) {
    return queue.get(Queue.TIER).or(() -> queue.get(Queue.PRIORITY)).orElse(1);
  }

  void printRow() {
    String status = status("  Open:Active", " Open:Inactive", " Closed:Active", "Closed:Inactive");
    String layout = Lsf.layout(call, "%-15.15s %2d  %-15s%s %5d %5d %5d %5d ");
    call.printLine(
        layout,
        queue.name(),
        priority(queue),
        status,
        slotLimits("-"),
        slots.all(),
        slots.pending(),
        slots.running(),
        slots.suspended());
  }

  private String status(String open, String stopped, String closed, String both) {
    boolean isStopped = queue.is(Queue.STOPPED);
    return queue.is(Queue.CLOSED) ? (isStopped ? both : closed) : (isStopped ? stopped : open);
  }

  /** MAX, JL/U, JL/P and JL/H, as both layouts have them. */
  private String slotLimits(String none) {
    Scope whole = Scope.of(Scope.Dimension.QUEUE, queue.name());
    Stream<String> limits =
        Stream.of(
            LsfSiteView.of(call).slotLimit(whole),
            LsfSiteView.of(call).slotLimit(whole.and(Scope.Dimension.USER, Scope.EACH)),
            "-",
            queue.get(Queue.MAX_CPUS_PER_NODE).map(Object::toString).orElse("-"));
    return "%5s %4s %4s %4s"
        .formatted(limits.map(limit -> limit.equals("-") ? none : limit).toArray());
  }

  void printLong() {

    String description = queue.get(Queue.DESCRIPTION).orElse("No description provided.");
    call.println("QUEUE: " + queue.name());
    call.println("  -- " + description.replaceAll("\\s+", " ") + defaultNote() + "\n");
    printStatistics();
    printLimits();
    call.out().print("\nSCHEDULING PARAMETERS\n" + Load.THRESHOLDS);
    printPolicies();
    call.println(
        "\nUSERS:  " + members("USERS", Queue.USERS, Site.USER_GROUPS).orElse("all users"));
    call.println(
        "HOSTS:  "
            + members("HOSTS", Queue.NODES, Site.HOST_GROUPS)
                .orElse("all hosts used by the OpenLava system"));
    for (String name : AS_WRITTEN) {
      String end = name.matches("ADMIN.*|REQUEUE.*") ? " " : "";
      written(name).ifPresent(value -> call.println(name + ":  " + value + end));
    }
    call.println("");
  }

  private String defaultNote() {
    List<String> defaults = call.site().list(Site.DEFAULT_QUEUES);
    if (!defaults.contains(queue.name())) {
      return "";
    }
    return defaults.size() == 1
        ? "  This is the default queue."
        : "  This is one of the default queues.";
  }

  private void printStatistics() {
    String status =
        status("   Open:Active", " Open:Inact_Adm", "  Closed:Active", "Closed:Inact_Adm");

    call.println(
        "PARAMETERS/STATISTICS\nPRIO NICE     STATUS       MAX JL/U JL/P JL/H NJOBS  PEND  RUN  SSUSP USUSP  RSV");
    call.printLine(
        "%4d %3d %-16s%s%5d %5d %5d     0 %5d    0%n",
        priority(queue),
        queue.get(Queue.PROCESS_NICE).orElse(0),
        status,
        slotLimits("- "),
        slots.all(),
        slots.pending(),
        slots.running(),
        slots.suspended());
    call.println("Interval for a host to accept two jobs is 0 seconds");
  }

  private void printLimits() {
    JobRequest usual = JobRequest.empty(Dialect.LSF).withDefaults(queue.list(Queue.JOB_DEFAULTS));
    Settings<Bounds> most = queue.maximum();
    String host = call.cluster().serverName();
    Optional<String> slotRange = most.get(Bounds.CPUS).map(atMost -> slotRange(atMost, usual));
    String defaults = LimitRows.of(kind -> kind.usual(usual, most), host, Optional.empty());
    String maximums = LimitRows.of(kind -> kind.maximum(usual, most), host, slotRange);
    String titled = "\nDEFAULT LIMITS:" + defaults + "\nMAXIMUM LIMITS:" + maximums;
    call.out().print(defaults.isEmpty() ? maximums : titled);
  }

  private String slotRange(int most, JobRequest usual) {
    int least = queue.minimum().get(Bounds.CPUS).orElse(1);
    int standard = usual.chunks().get(0).fewestTasks();
    return least == 1 && standard == 1
        ? Integer.toString(most)
        : least + " " + standard + " " + most;
  }

  private void printPolicies() {
    QueueShares shares = QueueShares.of(call, queue);
    String policies =
        (shares.isEmpty() ? "" : "  FAIRSHARE")
            + (queue.is(Queue.EXCLUSIVE_ALLOWED) ? "  EXCLUSIVE" : "")
            + (queue.is(Queue.BATCH_ONLY) ? "  NO_INTERACTIVE" : "")
            + (queue.is(Queue.INTERACTIVE_ONLY) ? "  ONLY_INTERACTIVE" : "");
    if (!policies.isEmpty()) {
      call.println("\nSCHEDULING POLICIES:" + policies);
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
        .or(() -> queue.get(key).filter(names -> written(setting).isEmpty()))
        .map(names -> LsfSiteView.of(call).marked(names, groups));
  }

  private Optional<String> written(String name) {
    return LsfSiteView.of(call).written("Queue", queue.name(), name);
  }
}
