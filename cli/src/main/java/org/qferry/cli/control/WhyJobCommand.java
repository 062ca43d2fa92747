package org.qferry.cli.control;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.cli.why.ExplanationText;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.why.Explanation;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The half of {@code qferry why} that needs the server. */
@Command(name = "why")
final class WhyJobCommand implements InServer {
  /** In any dialect's spelling: 12, 12.head, 12[].head, 12[3], 12_3. */
  private static final Pattern ID =
      Pattern.compile("([0-9]{1,18})(?:\\[]|\\[([0-9]{1,9})]|_([0-9]{1,9}))?(?:\\.[\\w.-]+)?");

  @Parameters(paramLabel = "JOB")
  private String subject = "";

  @Override
  public int run(Invocation call, Server server) throws Complaint {
    Matcher parts = ID.matcher(subject.strip());
    if (!parts.matches()) {
      throw new Complaint(
          2, "qferry: " + Bytes.ofRaw(subject) + " is neither a file nor a job's id");
    }
    long number = Long.parseLong(parts.group(1));
    String index = parts.group(2) != null ? parts.group(2) : parts.group(3);
    JobId id = index == null ? JobId.of(number) : JobId.of(number, Integer.parseInt(index));
    try {
      Cluster cluster = server.cluster(call);
      // The answer quotes the job's script.
      if (!cluster.isManager(call.caller())
          && cluster.jobs(id).stream().anyMatch(job -> job.owner().uid() != call.caller().uid())) {
        throw new RefusedException(new Refusal.NotPermitted(id));
      }
      Explanation explanation = cluster.explain(id);
      explanation.warnings().forEach(finding -> call.err().print(DiagnosticText.of(finding)));
      call.out().print(ExplanationText.of("Job " + id, explanation, call.now().getZone()));
      return ExplanationText.exitStatus(explanation);
    } catch (RefusedException e) {
      throw new Complaint(2, "qferry: " + e.getMessage());
    }
  }
}
