package org.qferry.shims.lsf.control;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code bswitch}, {@code btop}, {@code bbot}, {@code brun} and {@code brequeue}. */
public record JobMoves(ShimCall call) {

  public int switchQueue() throws Complaint, IOException {
    String queue = call.operands().get(0);
    JobSelection choice = new JobSelection(call, call.operandsAfter(1));
    if (choice.ids().isEmpty() || !JobControl.isDenied(call, choice.named(choice.ids().get(0)))) {
      LsfSiteView.of(call).queue(queue);
    }
    return call.forEach(
        choice.idsToChange(job -> !job.isFinished()),
        id -> {
          Optional<String> failure =
              apply(id, choice.named(id), new Change.Move(queue, false))
                  .map(words -> words.replaceFirst("^" + Pattern.quote(queue + ": "), ""));
          JobControl.report(call, id, failure, "switched to queue <" + queue + ">");
        });
  }

  /** For a move, Openlava looks at whose job it is before it looks at its state. */
  private Optional<String> apply(String id, List<Job> named, Change change) {
    return JobControl.isDenied(call, named)
        ? Optional.of(LsfErrors.DENIED)
        : JobControl.apply(call, id, named, job -> change);
  }

  public int reorder(boolean fromTop) throws Complaint {
    List<String> operands = call.operands();
    if (operands.size() == 2 && !operands.get(1).matches("0*[1-9][0-9]{0,8}")) {
      throw Lsf.failure(operands.get(1) + ": Position value must be a positive integer.");
    }
    String id = operands.get(0).strip();
    int position = operands.size() == 2 ? Integer.parseInt(operands.get(1)) : 1;
    boolean amongOwn = !call.isOperator();
    List<Job> named = JobSelection.named(id, call);
    Optional<String> failure = apply(id, named, new Change.Reorder(position, fromTop, amongOwn));
    if (failure.isPresent()) {
      throw Lsf.failure(id + ": " + failure.get());
    }
    String place = position + " from " + (fromTop ? "top." : "bottom.");
    call.err().println("Job <" + id + "> has been moved to position " + place);
    return 0;
  }

  public int runNow() throws Complaint {
    List<String> hosts =
        LsfSiteView.words(call.value("-m").orElseThrow(() -> call.misuse(""))).stream()
            .distinct()
            .toList();
    String id = call.operands().get(0).strip();
    Optional<String> failure =
        !call.isOperator()
            ? Optional.of(LsfErrors.DENIED)
            : hosts.size() != 1
                ? Optional.of("qferry takes one host after -m; name several with bmod -m")
                : call.site().node(hosts.get(0)).isEmpty()
                    ? Optional.of(LsfSiteView.BAD_HOST)
                    : JobControl.apply(
                        call,
                        id,
                        JobSelection.named(id, call),
                        job -> new Change.RunNow(Optional.of(hosts.get(0))));
    if (failure.isPresent()) {
      throw Lsf.failure("Failed to run the job: " + failure.get());
    }
    call.println("Job <" + id + "> is being forced to run.");
    return 0;
  }

  public int requeue() throws Complaint, IOException {
    boolean running = call.hasAny("-a", "-r") || !call.hasAny("-d", "-e");
    Predicate<Ending> isAsked = ending -> call.hasAny("-a", ending.succeeded() ? "-d" : "-e");
    Predicate<Job> eligible =
        job -> job.isRunning() ? running : job.ending().filter(isAsked).isPresent();
    JobSelection choice = new JobSelection(call, call.operands());
    return call.forEach(
        choice.idsToChange(eligible),
        id -> {
          List<Job> named = choice.named(id);
          List<Job> again = named.stream().filter(eligible).toList();
          if (JobControl.isDenied(call, named)) {
            throw Lsf.failure("Job <" + id + "> : " + LsfErrors.DENIED);
          } else if (again.isEmpty()) {
            throw Lsf.failure("Job <" + id + "> : " + whyNot(named, running));
          }
          try {
            for (Job job : again) {
              call.change(job.id(), new Change.Requeue(call.has("-H")));
            }
          } catch (RefusedException e) {
            throw Lsf.failure("Job <" + id + "> : " + LsfErrors.words(e.refusal()));
          }
          call.println("Job <" + id + "> is being requeued ");
        });
  }

  private static String whyNot(List<Job> named, boolean runningWasAsked) {
    if (named.stream().anyMatch(Job::isWaiting)) {
      return LsfErrors.NOT_STARTED;
    }
    if (named.isEmpty()) {
      return LsfErrors.NO_JOB;
    } else if (runningWasAsked) {
      return LsfErrors.FINISHED;
    }
    return named.stream().anyMatch(Job::isRunning)
        ? "Job has already started"
        : "Bad or invalid action specification";
  }
}
