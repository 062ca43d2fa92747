package org.qferry.shims.drmaa;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.library.LibraryCall;
import org.qferry.shims.library.LibraryError;
import org.qferry.shims.library.NestedCommand;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.view.TorqueIds;

/**
 * Answers libdrmaa. The library keeps its session's jobs, so nothing lasts here from one request to
 * the next.
 */
public final class Libdrmaa implements LibraryCall.Library {
  public static final Libdrmaa FOR_TORQUE = new Libdrmaa(new TorqueSystem());
  public static final Libdrmaa FOR_LSF = new Libdrmaa(new LsfSystem());

  private static final int MOST_IN_BULK = 100_000;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Set<Job.Hold> OWN_HOLD = Set.of(Job.Hold.USER);
  private static final Pattern QUEUE_IS_FULL =
      Pattern.compile("Maximum number of jobs|job threshold|may have at most");

  private final NativeSystem system;

  /** In the order of {@code DRMAA_CONTROL_...}. */
  private static final List<Control> CONTROLS =
      List.of(
          new Control(
              new Change.Suspend(),
              job -> JobFacts.isIn(job, JobState.Phase.ACTIVE),
              DrmaaError.CANNOT_SUSPEND,
              "running"),
          new Control(
              new Change.Resume(),
              job -> JobFacts.isIn(job, JobState.Phase.SUSPENDED),
              DrmaaError.CANNOT_RESUME,
              "suspended"),
          new Control(new Change.Hold(OWN_HOLD), Job::isWaiting, DrmaaError.CANNOT_HOLD, "waiting"),
          new Control(
              new Change.Release(OWN_HOLD),
              job -> job.holds().contains(Job.Hold.USER),
              DrmaaError.CANNOT_RELEASE,
              "held by its user"),
          new Control(
              new Change.Cancel(), job -> !job.isFinished(), DrmaaError.INVALID_JOB, "unfinished"));

  private record Control(
      Change change, Predicate<Job> suits, DrmaaError ifUnsuited, String state) {}

  private Libdrmaa(NativeSystem system) {
    this.system = system;
  }

  @Override
  public void answer(String function, LibraryCall call)
      throws IOException, InterruptedException, LibraryError {
    switch (function) {
      case "init" -> call.reply(call.cluster().serverName(), system.name());
      case "run" -> submit(call, Optional.empty());
      case "bulk" -> submit(call, Optional.of(range(call.number(), call.number(), call.number())));
      case "state" -> {
        call.cluster().allowRecentAnswers();
        call.reply(JobReports.state(known(call, call.text())));
      }
      case "control" -> control(call, control(call.number()), call.text());
      case "control-all" -> controlAll(call, control(call.number()), call.rest());
      case "ends" -> awaitEnds(call, Duration.ofMillis(call.number()), call.rest());
      default ->
          throw DrmaaError.INTERNAL.saying("the server does not know the function " + function);
    }
  }

  private static ArraySpec.Range range(int first, int last, int step) throws LibraryError {
    if (first < 1 || last < first || step < 1) {
      throw DrmaaError.INVALID_ARGUMENT.saying(
          "a bulk job's indexes must rise from 1 or more, not go from %d to %d by %d"
              .formatted(first, last, step));
    } else if ((last - first) / step >= MOST_IN_BULK) {
      throw DrmaaError.DENIED.saying("a bulk job may have at most " + MOST_IN_BULK + " indexes");
    }
    return new ArraySpec.Range(first, last, step);
  }

  private void submit(LibraryCall call, Optional<ArraySpec.Range> indexes)
      throws IOException, LibraryError {
    try {
      call.reply(system.submit(call, JobTemplate.restOf(call), indexes).toArray());
    } catch (Complaint complaint) {
      String cause = NestedCommand.cause(complaint);
      throw (QUEUE_IS_FULL.matcher(cause).find() ? DrmaaError.TRY_LATER : DrmaaError.DENIED)
          .saying(cause);
    }
  }

  private static Control control(int action) throws LibraryError {
    if (action < 0 || action >= CONTROLS.size()) {
      throw DrmaaError.INVALID_ARGUMENT.saying(action + " is no action of drmaa_control");
    }
    return CONTROLS.get(action);
  }

  private static void control(LibraryCall call, Control control, String id) throws LibraryError {
    if (known(call, id).stream().anyMatch(control.suits())) {
      change(call, control, id);
    } else if (!(control.change() instanceof Change.Cancel)) {
      throw control.ifUnsuited().saying("job " + id + " is not " + control.state());
    }
  }

  /**
   * One failure does not stop the rest. The waiting go first, or they would start in the slots that
   * the others free.
   */
  private static void controlAll(LibraryCall call, Control control, List<String> ids)
      throws LibraryError {
    List<LibraryError> failures = new ArrayList<>();
    List<String> suited =
        ids.stream()
            .filter(id -> jobs(call, id).stream().anyMatch(control.suits()))
            .sorted(Comparator.comparing(id -> jobs(call, id).stream().anyMatch(Job::isRunning)))
            .toList();
    for (String id : suited) {
      try {
        change(call, control, id);
      } catch (LibraryError failure) {
        failures.add(failure);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private static void change(LibraryCall call, Control control, String id) throws LibraryError {
    try {
      call.cluster()
          .change(call.invocation().caller(), TorqueIds.parse(id).orElseThrow(), control.change());
    } catch (RefusedException e) {
      if (!(e.refusal() instanceof Refusal.AlreadyFinished
          && control.change() instanceof Change.Cancel)) {
        throw (e.refusal() instanceof Refusal.NotPermitted
                ? DrmaaError.NOT_AUTHORIZED
                : control.ifUnsuited())
            .saying(e.refusal().describe());
      }
    }
  }

  /**
   * Until one of the jobs has ended or is unknown. The results for each that has are its id, its
   * state, its status, and a count of usage entries followed by those. The state of one that is
   * unknown is 0.
   */
  private static void awaitEnds(LibraryCall call, Duration patience, List<String> ids)
      throws InterruptedException {
    call.cluster().allowRecentAnswers();
    long giveUp = System.nanoTime() + patience.toNanos();
    while (true) {
      boolean hasNews = ids.isEmpty();
      for (String id : ids) {
        List<Job> jobs = jobs(call, id);
        if (jobs.isEmpty()) {
          call.reply(id, 0, 0, 0);
        } else if (jobs.stream().allMatch(Job::isFinished)) {
          List<String> usage = JobReports.usage(JobReports.leading(jobs));
          call.reply(
              id,
              JobReports.state(jobs),
              JobReports.status(JobReports.leading(jobs)),
              usage.size());
          call.reply(usage.toArray());
        } else {
          continue;
        }
        hasNews = true;
      }
      if (hasNews || System.nanoTime() - giveUp >= 0 || !call.isListening()) {
        return;
      }
      call.cluster()
          .await(
              TorqueIds.parse(ids.get(0)).orElseThrow(),
              jobs -> jobs.stream().allMatch(Job::isFinished),
              POLL_INTERVAL);
    }
  }

  private static List<Job> known(LibraryCall call, String id) throws LibraryError {
    List<Job> jobs = jobs(call, id);
    if (jobs.isEmpty()) {
      throw DrmaaError.INVALID_JOB.saying("there is no job " + id);
    }
    return jobs;
  }

  /** LSF's ids are Torque's without the server. */
  private static List<Job> jobs(LibraryCall call, String id) {
    return TorqueIds.parse(id).map(call.cluster()::jobs).orElse(List.of()).stream()
        .filter(job -> call.cluster().maySee(call.invocation().caller(), job))
        .toList();
  }
}
