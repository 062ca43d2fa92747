package org.qferry.model.job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.user.Submitter;

/**
 * An accepted request. The elements of an array share one.
 *
 * @param request with the queue's and the site's defaults added, and names in its dependency
 *     resolved to ids
 * @param firstQueue where it was sent, before any routing
 * @param queues where it may run, in the order to try; never empty
 * @param warnings whatever is not done exactly as asked
 */
public record Submission(
    long number,
    JobRequest request,
    Submitter submitter,
    Instant submitted,
    String firstQueue,
    List<String> queues,
    List<Diagnostic> warnings) {
  private static final Duration FOR_A_WAITING_COMMAND = Duration.ofHours(1);

  /** The attribute of a job whose session may ask for its end at any time. */
  public static final String FOR_DRMAA = "drmaa";

  public Submission {
    queues = List.copyOf(queues);
    warnings = List.copyOf(warnings);
  }

  /** How long it is listed after its end. A command that waits for it may be without a server. */
  public Duration listedFor(Duration atThisSite) {
    return (request.is(Launch.WAIT) || request.attribute(FOR_DRMAA).isPresent())
            && atThisSite.compareTo(FOR_A_WAITING_COMMAND) < 0
        ? FOR_A_WAITING_COMMAND
        : atThisSite;
  }

  public Submission numbered(long given) {
    return new Submission(given, request, submitter, submitted, firstQueue, queues, warnings);
  }

  /** The same job, after a change to what it asks for. */
  public Submission with(JobRequest changed, List<String> itsQueues) {
    return new Submission(number, changed, submitter, submitted, firstQueue, itsQueues, warnings);
  }
}
