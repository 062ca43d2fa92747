package org.qferry.shims.call;

import java.io.IOException;
import java.io.PrintStream;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scripts.commands.Declaration;
import org.qferry.shims.text.Text;

/**
 * One call of an old command: its caller, its options, and the cluster as that caller may use it.
 */
public record ShimCall(
    Invocation invocation,
    Cluster cluster,
    Declaration declaration,
    Family family,
    CommandLine options,
    List<String> operands) {
  /** Something to do for one operand. */
  public interface Step<T> {
    void take(T operand) throws Complaint, IOException;
  }

  public String command() {
    return invocation.command();
  }

  public Account caller() {
    return invocation.caller();
  }

  public Submitter submitter() {
    return invocation.submitter();
  }

  public Environment environment() {
    return invocation.environment();
  }

  /** In the caller's time zone. */
  public ZonedDateTime now() {
    return invocation.now();
  }

  public boolean has(String option) {
    return options.has(option);
  }

  public boolean hasAny(String... names) {
    return options.hasAny(names);
  }

  /** The last, if it was given twice. A flag's is empty. */
  public Optional<String> value(String option) {
    return options.last(option).map(GivenOption::text);
  }

  /** The value cut at its commas. None if the option was not given. */
  public List<String> items(String option) {
    return Stream.of(value(option).orElse("").split(",")).filter(item -> !item.isEmpty()).toList();
  }

  /** For a filter: true if the option was not given, or lists this. */
  public boolean allows(String option, String item) {
    return !has(option) || items(option).contains(item);
  }

  /** Whether the operands name this, or there are none. */
  public boolean selects(String name) {
    return operands.isEmpty() || operands.contains(name);
  }

  public List<String> operandsAfter(int count) {
    return operands.stream().skip(count).toList();
  }

  public PrintStream out() {
    return invocation.out();
  }

  public PrintStream err() {
    return invocation.err();
  }

  public void println(String line) {
    out().println(line);
  }

  /** As {@link Text#format} lays the values out. */
  public void printLine(String layout, Object... values) {
    println(Text.format(layout, values));
  }

  /** Whether both stdin and stdout are a terminal. */
  public boolean isAtTerminal() {
    return invocation.isTerminal(Invocation.Channel.STDIN)
        && invocation.isTerminal(Invocation.Channel.STDOUT);
  }

  /** Only a person gets to see it, since programs parse the old commands' stderr. */
  public void warn(String text) {
    if (invocation.isTerminal(Invocation.Channel.STDERR)) {
      err().println(text);
    }
  }

  public void warn(List<Diagnostic> findings) {
    findings.stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .forEach(finding -> warn(DiagnosticText.of(finding).stripTrailing()));
  }

  /** The old program's words, and for a person at a terminal the place and the cause too. */
  public Complaint complaint(int status, String oldWords, Mistake mistake) {
    return explained(status, oldWords, Submitting.explanation(mistake));
  }

  public Complaint complaint(int status, String oldWords, Refusal refusal) {
    return oldWords.contains(refusal.describe())
        ? new Complaint(status, oldWords)
        : explained(status, oldWords, "qferry: " + refusal.describe());
  }

  private Complaint explained(int status, String oldWords, String cause) {
    boolean toPerson = invocation.isTerminal(Invocation.Channel.STDERR);
    return new Complaint(status, toPerson ? (oldWords + "\n" + cause).stripLeading() : oldWords);
  }

  public Complaint misuse(String problem) {
    return family.misuse(this, problem);
  }

  /** For a mistake that getopt found. */
  public Complaint misuse(Mistake mistake) {
    int status = misuse("").status();
    return switch (mistake.kind()) {
      case UNKNOWN_OPTION, AMBIGUOUS_OPTION -> family.badOption(this, mistake.option(), false);
      case UNEXPECTED_VALUE -> family.badOption(this, mistake.value(), false);
      case MISSING_VALUE -> family.badOption(this, mistake.value(), true);
      case NOT_ACTED_ON ->
          new Complaint(
              status, command() + ": qferry does not support the option " + mistake.value());
      default -> new Complaint(status, Submitting.explanation(mistake));
    };
  }

  /**
   * One operand's failure does not stop the others. Returns the status of the last failure, or 0.
   */
  public <T> int forEach(Collection<T> items, Step<T> step) throws IOException {
    int status = 0;
    for (T item : items) {
      try {
        step.take(item);
      } catch (Complaint complaint) {
        status = complaint.tell(invocation);
      }
    }
    return status;
  }

  public Site site() {
    return cluster.site();
  }

  public boolean isManager() {
    return cluster.isManager(caller());
  }

  public boolean isOperator() {
    return cluster.isOperator(caller());
  }

  public boolean owns(Job job) {
    return job.belongsTo(caller());
  }

  public boolean maySee(Job job) {
    return cluster.maySee(caller(), job);
  }

  /** The server reads the accounting logs with its own rights, so it must judge who sees them. */
  public boolean maySeeLogsOf(String user) {
    return (!site().is(Site.HIDE_OTHERS_JOBS) || isManager() || caller().user().equals(user))
        && cluster.reports().map(reports -> reports.showsLogsOf(user)).orElse(true);
  }

  public void change(JobId id, Change change) throws RefusedException {
    cluster.change(caller(), id, change);
  }

  /** See {@link Cluster#beginChanges}. */
  public void beginChanges(List<JobId> ids, Change change) {
    cluster.beginChanges(caller(), ids, change);
  }

  public void amend(List<SiteChange> changes) throws RefusedException {
    cluster.amend(caller(), changes);
  }

  public Context context() {
    return context(environment());
  }

  /** For a reader that is to see only these variables. */
  public Context context(Environment variables) {
    return Submitting.context(invocation, cluster, variables);
  }

  /** Submits a job with the variables that it passes on. It keeps the reader's findings. */
  public Submission submit(
      JobRequest request, Bytes script, Environment exported, List<Diagnostic> findings)
      throws RefusedException {
    Submitting.checkJobsAreTaken(invocation);
    if (submitter().directory().isEmpty()) {
      throw new RefusedException(new Refusal.Unavailable("the current directory no longer exists"));
    } else if (request.is(Launch.FORWARD_X11) && environment().get("DISPLAY").isEmpty()) {
      throw new RefusedException(
          new Refusal.Unavailable("X11 forwarding needs DISPLAY to be set; log in with ssh -X"));
    }
    Payload payload = new Payload(script, exported, false);
    Submission submission = cluster.submit(request, submitter(), payload, findings);
    warn(submission.warnings());
    return submission;
  }

  public Environment exported(JobRequest request) {
    return Submitting.exported(invocation, request);
  }

  public Waiting waiting() {
    return new Waiting(invocation, cluster);
  }

  public Teaching teaching() {
    return new Teaching(this);
  }
}
