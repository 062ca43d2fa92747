package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.Past;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.accounting.EndedJobs;
import org.qferry.shims.lsf.report.Interval;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bhist}: what has happened to jobs, and how long they spent in each state. */
public record Bhist(ShimCall call) {

  private static final List<String> STATES =
      List.of("PEND", "PSUSP", "RUN", "USUSP", "SSUSP", "UNKWN");

  public int run() throws Complaint, IOException {
    IdentityHashMap<Job, List<Moment>> unlisted = new IdentityHashMap<>();
    List<Job> jobs = chosen(unlisted);
    if (jobs.isEmpty()) {
      call.println(LsfErrors.NO_JOB);
      return Lsf.FAILED;
    }
    boolean isLong = call.hasAny("-b", "-l", "-UF");
    if (!isLong) {
      call.println("Summary of time in seconds spent in various states:");
      call.println(
          "JOBID   USER    JOB_NAME  PEND    PSUSP   RUN     USUSP   SSUSP   UNKWN   TOTAL");
    }
    for (int n = 0; n < jobs.size(); n++) {
      Job job = jobs.get(n);
      List<Moment> told = unlisted.get(job);
      BhistEvents events =
          new BhistEvents(call, job, told != null ? told : call.cluster().history(job));
      if (isLong) {
        call.println(n == 0 ? "" : LongFormat.RULE + "\n");
        printLong(events);
      } else {
        printRow(events);
      }
    }
    call.println("");
    return 0;
  }

  /**
   * @param unlisted gets the histories of the jobs that only the accounting has
   */
  private List<Job> chosen(IdentityHashMap<Job, List<Moment>> unlisted)
      throws Complaint, IOException {
    JobSelection choice = new JobSelection(call, call.operands());

    boolean everyState = !choice.ids().isEmpty() || call.has("-C");
    Predicate<Job> inState =
        job ->
            call.has("-a")
                || (call.hasAny("-d", "-e", "-p", "-r", "-s")
                    ? Bjobs.isInState(job, call)
                        || (call.has("-e") && new LsfJob(job).status().equals("EXIT"))
                    : everyState || !job.isFinished());
    List<String> unknown = new ArrayList<>();
    List<Job> jobs =
        new ArrayList<>(
            choice.ids().isEmpty() ? choice.filtered() : choice.named(job -> true, unknown::add));
    boolean wantsPast =
        choice.ids().isEmpty()
            ? call.hasAny("-a", "-d", "-e", "-C")
            : !unknown.isEmpty() || jobs.stream().anyMatch(JobFacts::hasEndedAfterRequeue);
    if (wantsPast) {
      unlisted(jobs, choice.ids()).forEach(each -> unlisted.put(each.job(), each.history()));
      List<Job> more = List.copyOf(unlisted.keySet());
      Set<JobId> told = more.stream().map(Job::id).collect(Collectors.toSet());
      jobs.removeIf(job -> told.contains(job.id()));
      jobs.addAll(
          choice.ids().isEmpty()
              ? choice.filtered(more)
              : more.stream().filter(job -> call.maySee(job) && choice.passes(job)).toList());
      jobs.sort(Comparator.comparing(Job::id).thenComparing(job -> job.submission().submitted()));
    }
    return jobs.stream()
        .filter(inState)
        .filter(Interval.filter(call, "-S", job -> Optional.of(job.submission().submitted())))
        .filter(Interval.filter(call, "-D", JobFacts::started))
        .filter(Interval.filter(call, "-C", JobFacts::ended))
        .toList();
  }

  /**
   * The ended jobs, in full. Under Openlava, {@code -n 0} searches all the event logs, and
   * otherwise only the latest.
   */
  private List<Past.Ended> unlisted(List<Job> listed, List<String> ids)
      throws Complaint, IOException {
    Set<JobId> known =
        listed.stream()
            .filter(job -> !job.isFinished() || call.cluster().reports().isEmpty())
            .map(Job::id)
            .collect(Collectors.toSet());
    List<Predicate<JobId>> named = new ArrayList<>();
    for (String id : ids) {
      named.add(JobSelection.covering(id));
    }
    Instant since =
        call.value("-n").equals(Optional.of("0"))
            ? Instant.EPOCH
            : call.now().toInstant().minus(Past.RECENT);
    return new EndedJobs(call, since)
        .withHistories(
            id ->
                !known.contains(id)
                    && (named.isEmpty() || named.stream().anyMatch(test -> test.test(id))));
  }

  private void printRow(BhistEvents events) {
    LsfJob shown = events.shown();
    String user = shown.job().owner().user();
    String name = call.has("-w") ? shown.name() : Text.tail(shown.name(), 8, "*");
    String layout = Lsf.layout(call, "%-7s %-7.7s %-9s %s");
    call.printLine(layout, shown.job().id(), user, name, seconds(events, 8, 10));
  }

  private void printLong(BhistEvents events) {
    LongFormat text = LongFormat.of(call);
    new JobDescription(events.shown(), text)
        .print(false, events.shown().fromHost(), events.changedOptions());
    events.print(text);
    call.println(
        "\nSummary of time in seconds spent in various states by  " + text.at(events.end()));
    call.println(
        "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  "
            + seconds(events, 9, 12));
  }

  private static String seconds(BhistEvents events, int width, int totalWidth) {
    Map<String, Long> spent = events.secondsByStatus();
    return STATES.stream()
            .map(state -> Text.left(spent.getOrDefault(state, 0L) + " ", width))
            .collect(joining())
        + Text.left(spent.values().stream().mapToLong(Long::longValue).sum(), totalWidth);
  }
}
