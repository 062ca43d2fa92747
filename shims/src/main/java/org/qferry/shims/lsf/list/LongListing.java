package org.qferry.shims.lsf.list;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bjobs -l}, and {@code -UF}, which is the same with no line breaks. */
record LongListing(ShimCall call, LongFormat text) {

  void print(List<LsfJob> jobs) {
    for (int n = 0; n < jobs.size(); n++) {
      call.println(n == 0 ? "" : LongFormat.RULE + "\n");
      LsfJob shown = jobs.get(n);
      Job job = shown.job();
      String host = JobFacts.hosts(job).stream().findFirst().orElse(shown.fromHost());
      new JobDescription(shown, text).print(true, host, Set.of());
      job.run().ifPresent(run -> printStart(shown, run));
      String state = job.isWaiting() ? " PENDING" : "\n SUSPENDING";
      shown.reason().ifPresent(reason -> call.println(state + " REASONS:\n " + reason + ";"));
      job.ending().ifPresent(ending -> printEnd(job, ending));
      call.out().print("\n SCHEDULING PARAMETERS:\n" + Load.THRESHOLDS);
      String details = "%n RESOURCE REQUIREMENT DETAILS:%n Combined: %s%n Effective: %1$s%n";
      call.out().print(Text.ifAny(details, shown.option("-R").filter(given -> text.unbroken())));
    }
  }

  private void printStart(LsfJob shown, Run run) {
    Job job = shown.job();
    OptionalInt index = job.id().index();
    text.print(
        run.started(),
        (index.isPresent() ? "[" + index.getAsInt() + "] started on " : "Started on ")
            + LongFormat.hosts(shown.slots())
            + LongFormat.item("Execution Home", job.owner().home())
            + LongFormat.item("Execution CWD", shown.startDirectory())
            + ";");
  }

  private void printEnd(Job job, Ending ending) {
    String words = JobDescription.end(ending);
    text.print(ending.at(), words.equals("Exited") ? words : words + ".");
    if (job.run().isPresent()) {
      long peak = call.cluster().usage(job).peakResident().megabytes();
      call.println("\n MEMORY USAGE:\n MAX MEM: " + peak + " Mbytes;");
    }
  }
}
