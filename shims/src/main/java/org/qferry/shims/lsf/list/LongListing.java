package org.qferry.shims.lsf.list;

import java.io.PrintStream;
import java.util.List;
import java.util.OptionalInt;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.report.LimitRows;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;

/** {@code bjobs -l}, and {@code -UF}, which is the same with no line breaks. */
final class LongListing {
  private final LsfCall asked;
  private final PrintStream out;
  private final Paragraphs text;

  LongListing(LsfCall asked) {
    this.asked = asked;
    this.out = asked.out();
    this.text = Paragraphs.of(asked);
  }

  void print(List<LsfJob> jobs) {
    for (int n = 0; n < jobs.size(); n++) {
      out.println(n == 0 ? "" : Paragraphs.RULE + "\n");
      LsfJob shown = jobs.get(n);
      Job job = shown.job();
      JobDescription story = new JobDescription(shown, text);
      text.print(story.identity(true));
      text.print(job.submission().submitted(), story.submission(false));
      out.print(
          LimitRows.of(
              job.request(), JobFacts.hosts(job).stream().findFirst().orElse(shown.fromHost())));
      job.run().ifPresent(run -> printStart(shown, run));
      shown
          .reason()
          .ifPresent(
              reason ->
                  out.println(
                      (job.isWaiting() ? " PENDING" : "\n SUSPENDING")
                          + " REASONS:\n "
                          + reason
                          + ";"));
      job.ending().ifPresent(ending -> printEnd(job, ending));
      out.print("\n SCHEDULING PARAMETERS:\n" + Load.THRESHOLDS);
      shown
          .option("-R")
          .filter(requirement -> text.unbroken())
          .ifPresent(
              requirement ->
                  out.printf(
                      "%n RESOURCE REQUIREMENT DETAILS:%n Combined: %s%n Effective: %1$s%n",
                      requirement));
    }
  }

  private void printStart(LsfJob shown, Run run) {
    Job job = shown.job();
    OptionalInt index = job.id().index();
    text.print(
        run.started(),
        (index.isPresent() ? "[" + index.getAsInt() + "] started on " : "Started on ")
            + Paragraphs.hosts(shown.slots())
            + Paragraphs.item("Execution Home", job.owner().home())
            + Paragraphs.item("Execution CWD", shown.startDirectory())
            + ";");
  }

  private void printEnd(Job job, Ending ending) {
    String words = JobDescription.end(ending);
    text.print(ending.at(), words.equals("Exited") ? words : words + ".");
    if (job.run().isPresent()) {
      out.println(
          "\n MEMORY USAGE:\n MAX MEM: "
              + asked.cluster().usage(job).peakResident().megabytes()
              + " Mbytes;");
    }
  }
}
