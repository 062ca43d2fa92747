package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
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
    List<Job> jobs = chosen();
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
      BhistEvents events = new BhistEvents(call, jobs.get(n));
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

  private List<Job> chosen() throws Complaint {
    JobSelection choice = new JobSelection(call, call.operands());

    boolean everyState = !choice.ids().isEmpty() || call.has("-C");
    Predicate<Job> inState =
        job ->
            call.has("-a")
                || (call.hasAny("-d", "-e", "-p", "-r", "-s")
                    ? Bjobs.isInState(job, call)
                        || (call.has("-e") && new LsfJob(job).status().equals("EXIT"))
                    : everyState || !job.isFinished());
    return (choice.ids().isEmpty() ? choice.filtered() : choice.named(job -> true, unknown -> {}))
        .stream()
            .filter(inState)
            .filter(Interval.filter(call, "-S", job -> Optional.of(job.submission().submitted())))
            .filter(Interval.filter(call, "-D", JobFacts::started))
            .filter(Interval.filter(call, "-C", JobFacts::ended))
            .toList();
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
    new JobDescription(events.shown(), text).print(false, events.shown().fromHost());
    events.print(text);
    if (!call.has("-b")) {
      call.println(
          "\nSummary of time in seconds spent in various states by  " + text.at(events.end()));
      call.println(
          "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  "
              + seconds(events, 9, 12));
    }
  }

  private static String seconds(BhistEvents events, int width, int totalWidth) {
    Map<String, Long> spent = events.secondsByStatus();
    return STATES.stream()
            .map(state -> Text.left(spent.getOrDefault(state, 0L) + " ", width))
            .collect(joining())
        + Text.left(spent.values().stream().mapToLong(Long::longValue).sum(), totalWidth);
  }
}
