package org.qferry.shims.torque.view;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;

/** Job ids as Torque writes them: {@code 12.head}, {@code 12[].head}, {@code 12[3].head}. */
public final class TorqueIds {
  private static final Pattern ID =
      Pattern.compile("([0-9]{1,18})(?:\\[([0-9]{0,9})])?(?:\\.[\\w.-]+)?(?:@[\\w.:-]+)?");

  private TorqueIds() {}

  /** Blanks around it are dropped: some clients keep the line end that qsub printed. */
  public static Optional<JobId> parse(String text) {
    Matcher id = ID.matcher(text.strip());
    if (!id.matches()) {
      return Optional.empty();
    }
    long number = Long.parseLong(id.group(1));
    return Optional.of(
        id.group(2) == null || id.group(2).isEmpty()
            ? JobId.of(number)
            : JobId.of(number, Integer.parseInt(id.group(2))));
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
