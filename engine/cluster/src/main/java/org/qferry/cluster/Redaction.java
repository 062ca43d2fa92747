package org.qferry.cluster;

import java.util.Optional;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.source.Origin;

/**
 * Openlava shows the start of a script wherever a command or a name would stand. On a shared server
 * a script is for its owner and the managers only, so others, and the logs, get a word in its
 * place.
 */
public final class Redaction {
  private static final String IN_ITS_PLACE = "(script)";

  private Redaction() {}

  /** The job's name, as anybody may read it. */
  public static String name(JobRequest request) {
    return showsScript(request) && request.attribute("command").equals(Optional.of(request.name()))
        ? IN_ITS_PLACE
        : request.name();
  }

  static boolean showsScript(JobRequest request) {
    return request.attribute("command_is_script").isPresent();
  }

  public static Job withoutScript(Job job) {
    if (!showsScript(job.request())) {
      return job;
    }
    JobRequest request = job.request().withAttribute("command", IN_ITS_PLACE);
    if (!name(job.request()).equals(request.name())) {
      request = request.with(Labels.NAME, IN_ITS_PLACE, new Origin.Default("bsub"));
    }
    Submission whole = job.submission();
    return job.with(whole.with(request, whole.queues()));
  }
}
