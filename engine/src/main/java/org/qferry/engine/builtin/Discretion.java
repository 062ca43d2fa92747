package org.qferry.engine.builtin;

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
final class Discretion {
  private static final String IN_ITS_PLACE = "(script)";

  private Discretion() {}

  static Job withoutScript(Job job) {
    JobRequest request = job.request();
    if (request.attribute("command_is_script").isEmpty()) {
      return job;
    }
    String script = request.attribute("command").orElse("");
    request = request.withAttribute("command", IN_ITS_PLACE);
    if (request.name().equals(script)) {
      request = request.with(Labels.NAME, IN_ITS_PLACE, new Origin.Default("bsub"));
    }
    Submission whole = job.submission();
    return job.with(
        new Submission(
            whole.number(),
            request,
            whole.submitter(),
            whole.submitted(),
            whole.firstQueue(),
            whole.queues(),
            whole.warnings()));
  }
}
