package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.lsf.view.LsfSiteView;

/** The sentences that {@code bjobs -l} and {@code bhist -l} share. */
record JobDescription(LsfJob shown, Paragraphs text) {
  /**
   * @param withState whether to say where it stands now
   */
  String identity(boolean withState) {
    Job job = shown.job();
    return (text.unbroken() ? "Job <" : "Job Id <")
        + job.id()
        + ">"
        + Paragraphs.item("Job Name", Optional.of(shown.name()).filter(name -> shown.isNamed()))
        + Paragraphs.item("User", job.owner().user())
        + Paragraphs.item("Project", shown.project())
        + Paragraphs.item("User Group", shown.option("-G"))
        + Paragraphs.item("Job Group", shown.option("-g"))
        + Paragraphs.item("Mail", shown.option("-u"))
        + (withState
            ? Paragraphs.item("Status", shown.status()) + Paragraphs.item("Queue", job.queue())
            : "")
        + mode()
        + Paragraphs.item("Command", shown.command());
  }

  private String mode() {
    return shown
        .job()
        .request()
        .get(Launch.INTERACTIVE)
        .map(
            how ->
                ", Interactive "
                    + (how == Launch.Interaction.PIPES ? "" : "pseudo-terminal ")
                    + (shown.option("-Is").isPresent() ? "shell " : "")
                    + "mode")
        .orElse("");
  }

  /**
   * @param toQueue whether to name the queue that it was sent to
   */
  String submission(boolean toQueue) {
    JobRequest request = shown.job().request();
    Count slots = shown.slotsAsked();
    return "Submitted from host <"
        + shown.fromHost()
        + ">"
        + (request.is(Timing.HELD) ? " on hold" : "")
        + (toQueue ? " to Queue <" + shown.job().submission().firstQueue() + ">" : "")
        + Paragraphs.item("Specified Start Time", request.get(Timing.BEGIN).map(text::at))
        + Paragraphs.item("Specified Termination Time", request.get(Timing.DEADLINE).map(text::at))
        + Paragraphs.item("CWD", shown.fromHome(shown.directory()))
        + Paragraphs.item("Input File", shown.option("-i"))
        + Paragraphs.item("Output File", shown.option("-o"))
        + Paragraphs.item("Output File (overwrite)", shown.option("-oo"))
        + Paragraphs.item("Error File", shown.option("-e"))
        + Paragraphs.item("Error File (overwrite)", shown.option("-eo"))
        + notices()
        + (shown.isExclusive() ? ", Exclusive Execution" : "")
        + (shown.option("-r").isPresent() ? ", Re-runnable" : "")
        + (slots.max() > 1 ? ", " + slots + " Processors Requested" : "")
        + Paragraphs.item("Requested Resources", shown.option("-R"))
        + Paragraphs.item("Requested GPU", shown.option("-gpu"))
        + Paragraphs.item("Dependency Condition", shown.option("-w"))
        + Paragraphs.item("Login Shell", shown.option("-L"))
        + Paragraphs.item("Pre-execute Command", shown.option("-E"))
        + Paragraphs.item("Post-execute Command", shown.option("-Ep"))
        + Paragraphs.item(
            "Specified Hosts",
            shown.option("-m").map(hosts -> String.join(">, <", LsfSiteView.words(hosts))))
        + ";";
  }

  private String notices() {
    String events =
        Stream.concat(
                shown.option("-B").map(on -> "begins").stream(),
                shown.option("-N").map(on -> "ends").stream())
            .collect(joining("/"));
    return events.isEmpty() ? "" : ", Notify when job " + events;
  }

  /** With no final stop. */
  static String end(Ending ending) {
    String used =
        ". The CPU time used is %.1f seconds"
            .formatted(ending.usage().cpuTime().toMillis() / 1000.0);
    return ending.succeeded()
        ? "Done successfully" + used
        : ending
            .exit()
            .map(Ending.Exit::shellStatus)
            .filter(code -> code != 0)
            .map(code -> "Exited with exit code " + code + used)
            .orElse("Exited");
  }
}
