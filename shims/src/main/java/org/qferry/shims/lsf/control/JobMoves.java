package org.qferry.shims.lsf.control;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.Refusals;

/** {@code bswitch}, {@code btop}, {@code bbot} and {@code brequeue}. */
public final class JobMoves {
  private static final String ONE_JOB = "{JOBID | \"JOBID[INDEXES]\"} [POSITION]";

  public static final Shim BSWITCH =
      new LsfCommand("-J= -m= -q= -u=", "", "QUEUE " + JobControl.JOBS, JobMoves::switchQueue);
  public static final Shim BTOP = new LsfCommand("", "", ONE_JOB, asked -> reorder(asked, true));
  public static final Shim BBOT = new LsfCommand("", "", ONE_JOB, asked -> reorder(asked, false));
  public static final Shim BREQUEUE =
      new LsfCommand("-a -d -e -H -J= -r -u=", "-p", JobControl.JOBS, JobMoves::requeue);

  private JobMoves() {}

  private static int switchQueue(LsfCall asked)
      throws Complaint, IOException, InterruptedException {
    if (asked.operands().isEmpty()) {
      throw asked.misuse();
    }
    String queue = asked.view().queue(asked.operands().get(0)).name();
    JobChoice choice = new JobChoice(asked, asked.operands().subList(1, asked.operands().size()));
    return asked.forEach(
        choice.idsToChange(job -> !job.isFinished()),
        id -> {
          Optional<String> failure =
              JobControl.apply(asked, id, choice.named(id), job -> new Change.Move(queue, true));
          if (failure.isPresent()) {
            throw Lsf.failure(
                "Job <"
                    + id
                    + ">: "
                    + failure.get().replaceFirst("^" + Pattern.quote(queue + ": "), ""));
          }
          asked.out().println("Job <" + id + "> is switched to queue <" + queue + ">");
        });
  }

  private static int reorder(LsfCall asked, boolean fromTop) throws Complaint {
    List<String> operands = asked.operands();
    if (operands.isEmpty() || operands.size() > 2) {
      throw asked.misuse();
    } else if (operands.size() == 2 && !operands.get(1).matches("0*[1-9][0-9]{0,8}")) {
      throw Lsf.failure(operands.get(1) + ": Position value must be a positive integer");
    }
    String id = operands.get(0).strip();
    int position = operands.size() == 2 ? Integer.parseInt(operands.get(1)) : 1;
    boolean amongOwn = !asked.cluster().isOperator(asked.call().caller());
    List<Job> named = JobChoice.named(id, asked.call(), asked.cluster());
    Optional<String> failure =
        JobControl.apply(asked, id, named, job -> new Change.Reorder(position, fromTop, amongOwn));
    if (failure.isPresent()) {
      throw Lsf.failure(id + ": " + failure.get());
    }
    Job moved = named.get(0);
    Set<JobId> ids = named.stream().map(Job::id).collect(Collectors.toSet());
    long last =
        1
            + asked.cluster().unfinishedJobs().stream()
                .filter(
                    job ->
                        job.isWaiting()
                            && job.queue().equals(moved.queue())
                            && !ids.contains(job.id())
                            && (!amongOwn || job.owner().uid() == moved.owner().uid()))
                .count();
    if (position > last) {
      asked
          .call()
          .err()
          .println("Warning: position value <" + position + "> is beyond movable range.");
    }
    asked
        .call()
        .err()
        .println(
            "Job <"
                + id
                + "> has been moved to position "
                + Math.min(position, last)
                + " from "
                + (fromTop ? "top." : "bottom."));
    return 0;
  }

  private static int requeue(LsfCall asked) throws Complaint, IOException, InterruptedException {
    boolean running = asked.options().hasAny("-a", "-r") || !asked.options().hasAny("-d", "-e");
    Predicate<Job> eligible =
        job ->
            job.isRunning()
                ? running
                : job.ending()
                    .filter(
                        ending -> asked.has("-a") || asked.has(ending.succeeded() ? "-d" : "-e"))
                    .isPresent();
    JobChoice choice = new JobChoice(asked, asked.operands());
    return asked.forEach(
        choice.idsToChange(eligible),
        id -> {
          List<Job> named = choice.named(id);
          List<Job> again = named.stream().filter(eligible).toList();
          if (again.isEmpty()) {
            throw Lsf.failure("Job <" + id + "> : " + whyNot(named, running));
          }
          try {
            for (Job job : again) {
              asked
                  .cluster()
                  .change(asked.call().caller(), job.id(), new Change.Requeue(asked.has("-H")));
            }
          } catch (RefusedException e) {
            throw Lsf.failure("Job <" + id + "> : " + Refusals.words(e.refusal()));
          }
          asked.out().println("Job <" + id + "> is being requeued ");
        });
  }

  private static String whyNot(List<Job> named, boolean runningWasAsked) {
    if (named.stream().anyMatch(Job::isWaiting)) {
      return Refusals.NOT_STARTED;
    }
    return runningWasAsked && !named.isEmpty() ? Refusals.FINISHED : Refusals.NO_JOB;
  }
}
