package org.qferry.local.launch;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/**
 * One start of one job, from the making of its spool to the report of its end. Trouble with the
 * disk is no fault of the job's, so a step that meets it is tried again.
 *
 * <p>Used on the {@link SpoolWorker} thread only.
 */
final class Supervision {
  private static final System.Logger LOG = System.getLogger(Supervision.class.getName());

  /** A job's time limit runs from its start, so one that is later than this starts afresh. */
  private static final Duration LATE = Duration.ofSeconds(30);

  /** For the wrapper's own files, and the first of the job's output. */
  private static final long ROOM_TO_START = 8 << 20;

  /** What all jobs' supervisions share. */
  record Tools(
      LaunchSetup setup,
      JobRunner.Payloads payloads,
      SpoolWorker worker,
      Undelivered undelivered,
      Clock clock) {}

  private final Tools tools;
  private final Site site;
  private final Spool spool;
  private final Consumer<Ending> onEnd;
  private Job job;
  private boolean delayed;
  private int supervisorsLost;

  Supervision(Tools tools, Job job, Site site, Consumer<Ending> onEnd) {
    this.tools = tools;
    this.job = job;
    this.site = site;
    this.spool = new Spool(tools.setup().spools(), job.id(), job.starts());
    this.onEnd = onEnd;
  }

  void takeUp() {
    delayed = true;
    if (spool.exists()) {
      // The last server may have stored a change and not lived to pass it on.
      tools
          .worker()
          .insist(
              "bring job " + job.id() + " up to date",
              () -> spool.order(Orders.toCatchUp(job, spool.orders())));
      supervise();
    } else {
      start();
    }
  }

  void start() {
    if (Orders.isCancelled(job)) {
      endUnstarted(Ending.Cause.CANCELLED);
    } else if (tools.setup().freeBytes() < ROOM_TO_START) {
      startLater("the disk of " + tools.setup().home() + " is full");
    } else if (delayed
        && job.run().orElseThrow().started().plus(LATE).isBefore(tools.clock().instant())) {
      endUnstarted(Ending.Cause.NOT_READY);
    } else if (makeSpool()) {
      supervise();
    }
  }

  /**
   * @param changed the job as the order leaves it, which is what a spool yet to be made will hold
   */
  void order(Job changed, String line) {
    job = changed;
    tools
        .worker()
        .insist("pass '" + line + "' to job " + job.id(), () -> spool.order(List.of(line)));
  }

  private boolean makeSpool() {
    try {
      new SpoolContents(tools.setup(), site, job)
          .writeTo(spool, tools.payloads().of(job.id().number()));
      return true;
    } catch (IOException e) {
      if (SpoolWorker.isLackOfRoom(e)) {
        startLater(Failures.describe(e));
      } else {
        fail(Failures.describe(e));
      }
    } catch (RuntimeException e) {
      fail(Failures.describe(e));
    }
    return false;
  }

  private void startLater(String cause) {
    if (!delayed) {
      LOG.log(Level.WARNING, "job " + job.id() + " waits to start: " + cause);
    }
    delayed = true;
    tools.worker().later(this::start);
  }

  private void supervise() {
    try {
      Supervisors.run(tools.setup(), spool, exit -> tools.worker().soon(() -> collect(exit)));
    } catch (IOException | RuntimeException e) {
      collect(
          new Supervisors.Exit(
              false, "its supervisor could not be started: " + Failures.describe(e)));
    }
  }

  private void collect(Supervisors.Exit exit) {
    try {
      Optional<Ending> ending = spool.ending();
      if (ending.isPresent()) {
        report(ending.get());
      } else if (supervisorsLost++ == 0) {
        // Another ends what is left of the job, delivers its output, and reports the loss.
        supervise();
      } else if (exit.killed() || spool.isSupervised()) {
        tools.worker().later(this::supervise);
      } else {
        fail(Stream.concat(Stream.of(exit.words()), spool.notes().stream()).collect(joining("; ")));
      }
    } catch (IOException | RuntimeException e) {
      fail(Failures.describe(e));
    }
  }

  private void report(Ending ending) {
    List<String> notes = new ArrayList<>(ending.notes());
    try {
      notes.addAll(tools.undelivered().keepFrom(spool));
    } catch (IOException e) {
      if (SpoolWorker.isLackOfRoom(e)) {
        tools.worker().later(() -> report(ending));
        return;
      }
      notes.add("output that was not delivered could not be kept: " + Failures.describe(e));
    }
    onEnd.accept(ending.with(ending.cause(), notes));
  }

  private void fail(String cause) {
    String note = "the job could not be run: " + cause;
    LOG.log(Level.WARNING, "job " + job.id() + ": " + note);
    endUnstarted(Ending.Cause.LAUNCH_FAILED, note);
  }

  private void endUnstarted(Ending.Cause cause, String... notes) {
    onEnd.accept(Ending.withoutExit(cause, tools.clock().instant(), notes));
  }
}
