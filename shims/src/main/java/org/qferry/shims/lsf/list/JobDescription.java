package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.shims.lsf.report.LimitRows;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** The sentences that {@code bjobs -l} and {@code bhist -l} share. */
record JobDescription(LsfJob shown, LongFormat text) {
  /**
   * Who the job is, what it asked for, and its limits.
   *
   * @param withState whether to say where it stands now, rather than where it was sent
   * @param changedLater the options whose limits are left out, as they are not the submission's
   */
  void print(boolean withState, String host, Set<String> changedLater) {
    text.print(identity(withState));
    text.print(shown.job().submission().submitted(), submission(!withState));
    text.out().print(LimitRows.of(shown.job().request(), host, changedLater));
  }

  private String identity(boolean withState) {
    Job job = shown.job();
    return (text.unbroken() ? "Job <" : "Job Id <")
        + job.id()
        + ">"
        + LongFormat.item("Job Name", Optional.of(shown.name()).filter(name -> shown.isNamed()))
        + LongFormat.item("User", job.owner().user())
        + LongFormat.item("Project", shown.project())
        + LongFormat.items(shown::option, "User Group -G", "Mail -u")
        + (withState
            ? LongFormat.item("Status", shown.status()) + LongFormat.item("Queue", job.queue())
            : "")
        + mode()
        + LongFormat.item("Command", shown.command())
        + LongFormat.item("Job Group", shown.jobGroup());
  }

  private String mode() {
    Optional<Launch.Interaction> how = shown.job().request().get(Launch.INTERACTIVE);
    String terminal = how.orElse(null) == Launch.Interaction.PIPES ? "" : "pseudo-terminal ";
    String shell = shown.option("-Is").isPresent() ? "shell " : "";
    return how.isEmpty() ? "" : ", Interactive " + terminal + shell + "mode";
  }

  private String submission(boolean toQueue) {
    JobRequest request = shown.job().request();
    Count slots = shown.slotsAsked();
    return "Submitted from host <"
        + shown.fromHost()
        + ">"
        + (request.is(Timing.HELD) ? " on hold" : "")
        + (toQueue ? " to Queue <" + shown.job().submission().firstQueue() + ">" : "")
        + LongFormat.item("Specified Start Time", request.get(Timing.BEGIN).map(text::at))
        + LongFormat.item("Specified Termination Time", request.get(Timing.DEADLINE).map(text::at))
        + LongFormat.item("CWD", shown.fromHome(shown.directory()))
        + LongFormat.items(
            shown::option, "Input File -i", "Output File -o", "Output File (overwrite) -oo")
        + LongFormat.items(shown::option, "Error File -e", "Error File (overwrite) -eo")
        + LongFormat.item("Input File (Spooled)", shown.option("-is"))
        + Text.ifAny(", Copy Files %s", copies())
        + notices()
        + (shown.isExclusive() ? ", Exclusive Execution" : "")
        + (shown.option("-r").isPresent() ? ", Re-runnable" : "")
        + (slots.max() > 1 ? ", " + slots + " Processors Requested" : "")
        + LongFormat.items(shown::option, "Requested Resources -R", "Requested GPU -gpu")
        + LongFormat.items(shown::option, "Dependency Condition -w", "Login Shell -L")
        + LongFormat.items(shown::option, "Pre-execute Command -E", "Post-execute Command -Ep")
        + LongFormat.item(
            "Specified Hosts",
            shown.option("-m").map(hosts -> String.join(">, <", LsfSiteView.words(hosts))))
        + ";";
  }

  private Optional<String> copies() {
    return shown
        .job()
        .request()
        .attribute("-f")
        .map(all -> all.lines().map(copy -> '"' + Text.plain(copy) + '"').collect(joining(" ")));
  }

  private String notices() {
    StringJoiner events = new StringJoiner("/", ", Notify when job ", "").setEmptyValue("");
    shown.option("-B").ifPresent(on -> events.add("begins"));
    shown.option("-N").ifPresent(on -> events.add("ends"));
    return events.toString();
  }

  /** With no final stop. */
  static String end(Ending ending) {
    String used =
        Text.format(
            ". The CPU time used is %.1f seconds", ending.usage().cpuTime().toMillis() / 1e3);
    int code = ending.exit().map(Ending.Exit::shellStatus).orElse(0);
    return ending.succeeded()
        ? "Done successfully" + used
        : code == 0 ? "Exited" : "Exited with exit code " + code + used;
  }
}
