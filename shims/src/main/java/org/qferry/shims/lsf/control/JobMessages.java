package org.qferry.shims.lsf.control;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.Text;

/** {@code bpost} and {@code bread}. */
public record JobMessages(ShimCall call) {
  private static final int LONGEST = 512;
  private static final int MOST = 128;

  public int post() throws Complaint {
    String message = Text.plain(call.value("-d").orElseThrow(() -> call.misuse("")));
    Job job = job("lsb_jobmsg()");
    String earlier = job.request().attribute(LsfJob.MESSAGES).orElse("");
    if (message.length() > LONGEST) {
      throw Lsf.failure("bpost: message bigger than " + LONGEST);
    } else if (earlier.lines().count() >= MOST) {
      throw Lsf.failure("bpost: a job may have at most " + MOST + " messages");
    }
    JobRequest note =
        JobRequest.empty(job.request().dialect())
            .withAttribute(
                LsfJob.MESSAGES, earlier + call.now().toEpochSecond() + " " + message + "\n");
    try {
      call.change(job.id(), new Change.Alter(note, Set.of()));
    } catch (RefusedException e) {
      throw Lsf.failure("lsb_jobmsg(): " + LsfErrors.words(e.refusal()));
    }
    call.println("Message to job " + job.id() + " posted all right.");
    return 0;
  }

  public int read() throws Complaint {
    Job job = job("lsb_getmsgjob()");
    Optional<String> messages = job.request().attribute(LsfJob.MESSAGES);
    call.println(
        messages.isEmpty()
            ? "Job " + job.id() + " has no posted messages"
            : "Messages posted to jobID " + job.id());
    for (String line : messages.orElse("").lines().toList()) {
      String[] parts = line.split(" ", 2);
      String time =
          Text.date(Instant.ofEpochSecond(Long.parseLong(parts[0])), call.now().getZone());
      call.println("POST_TIME: " + time.substring("Www ".length()) + "  MESSAGE: " + parts[1]);
    }
    return 0;
  }

  /** Of an array, its first element. */
  private Job job(String prefix) throws Complaint {
    Job job =
        JobSelection.named(call.operands().get(0).strip(), call).stream()
            .findFirst()
            .orElseThrow(() -> Lsf.failure(prefix + ": " + LsfErrors.NO_JOB));
    if (!call.owns(job) && !call.isOperator()) {
      throw Lsf.failure(prefix + ": " + LsfErrors.DENIED);
    }
    return job;
  }
}
