package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.report.Interval;
import org.qferry.shims.lsf.report.LimitRows;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.lsf.view.Refusals;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code bhist}: what has happened to jobs, and how long they spent in each state. */
public final class Bhist {
  public static final Shim COMMAND =
      new LsfCommand(
          "-a -b -C= -d -D= -e -J= -l -m= -n= -p -P= -q= -r -s -S= -u= -UF -w",
          "-f= -N= -t -T=",
          "[JOBID | \"JOBID[INDEXES]\"]...",
          Bhist::run);

  private static final List<String> STATES =
      List.of("PEND", "PSUSP", "RUN", "USUSP", "SSUSP", "UNKWN");

  private Bhist() {}

  private static int run(LsfCall asked) throws Complaint, IOException {
    List<Job> jobs = chosen(asked);
    if (jobs.isEmpty()) {
      asked.out().println(Refusals.NO_JOB);
      return Lsf.FAILED;
    }
    boolean isLong = asked.options().hasAny("-b", "-l", "-UF");
    if (!isLong) {
      asked.out().println("Summary of time in seconds spent in various states:");
      asked
          .out()
          .println(
              "JOBID   USER    JOB_NAME  PEND    PSUSP   RUN     USUSP   SSUSP   UNKWN   TOTAL");
    }
    for (int n = 0; n < jobs.size(); n++) {
      BhistEvents timeline = new BhistEvents(asked, jobs.get(n));
      if (isLong) {
        asked.out().println(n == 0 ? "" : Paragraphs.RULE + "\n");
        printLong(asked, timeline);
      } else {
        printRow(asked, timeline);
      }
    }
    asked.out().println();
    return 0;
  }

  private static List<Job> chosen(LsfCall asked) throws Complaint {
    JobChoice choice = new JobChoice(asked, asked.operands());
    Options options = asked.options();
    Map<JobId, Job> named = new TreeMap<>();
    for (String id : choice.ids()) {
      choice.named(id).stream().filter(choice::passes).forEach(job -> named.put(job.id(), job));
    }
    boolean everyState = !choice.ids().isEmpty() || options.has("-C");
    Predicate<Job> inState =
        job ->
            options.has("-a")
                || (options.hasAny("-d", "-e", "-p", "-r", "-s")
                    ? Bjobs.isInState(job, options)
                        || (options.has("-e") && new LsfJob(job).status().equals("EXIT"))
                    : everyState || !job.isFinished());
    return (choice.ids().isEmpty() ? choice.filtered() : named.values())
        .stream()
            .filter(inState)
            .filter(within(asked, "-S", job -> Optional.of(job.submission().submitted())))
            .filter(within(asked, "-D", job -> job.run().map(Run::started)))
            .filter(within(asked, "-C", job -> job.ending().map(Ending::at)))
            .toList();
  }

  private static Predicate<Job> within(
      LsfCall asked, String option, Function<Job, Optional<Instant>> time) throws Complaint {
    Optional<Interval> interval = Interval.of(asked, option);
    return job ->
        interval.isEmpty() || time.apply(job).filter(interval.get()::contains).isPresent();
  }

  private static void printRow(LsfCall asked, BhistEvents timeline) {
    LsfJob shown = timeline.shown();
    String user = shown.job().owner().user();
    boolean wide = asked.has("-w");
    asked
        .out()
        .println(
            Text.left(shown.job().id(), 7)
                + " "
                + Text.left(wide ? user : Text.head(user, 7), 7)
                + " "
                + Text.left(wide ? shown.name() : Text.tail(shown.name(), 8, "*"), 9)
                + " "
                + seconds(timeline, 8, 10));
  }

  private static void printLong(LsfCall asked, BhistEvents timeline) {
    Paragraphs text = Paragraphs.of(asked);
    LsfJob shown = timeline.shown();
    JobDescription story = new JobDescription(shown, text);
    text.print(story.identity(false));
    text.print(shown.job().submission().submitted(), story.submission(true));
    asked.out().print(LimitRows.of(shown.job().request(), shown.fromHost()));
    timeline.tell(text);
    if (!asked.has("-b")) {
      asked
          .out()
          .println(
              "\nSummary of time in seconds spent in various states by  "
                  + text.at(timeline.end()));
      asked
          .out()
          .println(
              "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  "
                  + seconds(timeline, 9, 12));
    }
  }

  private static String seconds(BhistEvents timeline, int width, int totalWidth) {
    Map<String, Long> spent = timeline.secondsByStatus();
    return STATES.stream()
            .map(state -> Text.left(spent.getOrDefault(state, 0L) + " ", width))
            .collect(joining())
        + Text.left(spent.values().stream().mapToLong(Long::longValue).sum(), totalWidth);
  }
}
