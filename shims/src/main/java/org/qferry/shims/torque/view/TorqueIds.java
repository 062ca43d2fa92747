package org.qferry.shims.torque.view;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.ShimCall;

/** Job ids as Torque writes them: {@code 12.head}, {@code 12[].head}, {@code 12[3].head}. */
public final class TorqueIds {
  private static final Pattern ID =
      Pattern.compile("([0-9]{1,18})(?:\\[([0-9]{1,9})?])?(?:\\.[\\w.-]+)?(?:@[\\w.:-]+)?");

  private TorqueIds() {}

  /** Blanks around it are dropped: some clients keep the line end that qsub printed. */
  public static Optional<JobId> parse(String text) {
    return Optional.of(ID.matcher(text.strip())).filter(Matcher::matches).map(OptionValues::jobId);
  }

  /** For qdel, {@code all} is the caller's own jobs; a manager's means everyone's. */
  public static Stream<String> expand(ShimCall call, String operand) {
    if (!call.command().equals("qdel") || !operand.equalsIgnoreCase("all")) {
      return Stream.of(operand);
    }
    return call.cluster().unfinishedJobs().stream()
        .filter(job -> call.owns(job) || call.isManager())
        .map(job -> Long.toString(job.id().number()))
        .distinct();
  }

  /** Of {@code queue@server} or {@code user@host}. */
  public static String withoutServer(String name) {
    int at = name.indexOf('@');
    return at < 0 ? name : name.substring(0, at);
  }

  public static String of(JobId id, Cluster cluster) {
    return id + "." + cluster.serverName();
  }

  /** Of the job, or of the whole array. */
  public static String of(Submission submission, Cluster cluster) {
    return submission.number()
        + (submission.request().has(Timing.ARRAY) ? "[]." : ".")
        + cluster.serverName();
  }
}
