package org.qferry.local.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.cluster.OutputFollower;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;

/**
 * Runs jobs on this machine, each under a supervisor.
 *
 * <p>Its work is done on one thread, so an order never overtakes the start of its job and the
 * scheduler never waits for a fork.
 */
public final class JobRunner implements Runner, AutoCloseable {
  /** What launching honours. */
  public static final Set<Key<?, ?>> ACTS_ON =
      Stream.concat(
              JobWrapper.ACTS_ON.stream(),
              Stream.<Key<?, ?>>of(
                  Site.PROLOG,
                  Site.EPILOG,
                  Site.KILL_DELAY,
                  Queue.KILL_DELAY,
                  Labels.GROUP,
                  Site.CLUSTER_NAME,
                  Site.SERVER_NAME,
                  Limits.WALLTIME,
                  Limits.WARNING_SIGNAL,
                  Limits.KILL_DELAY,
                  Timing.DEADLINE))
          .collect(Collectors.toUnmodifiableSet());

  private final LaunchSetup setup;
  private final SpoolWorker worker = new SpoolWorker();
  private final Supervision.Tools tools;
  private final Map<JobId, Supervision> supervised = new HashMap<>();

  /** Where scripts and environments are kept. */
  public interface Payloads {
    Payload of(long number) throws IOException;
  }

  public JobRunner(LaunchSetup setup, Payloads payloads, Clock clock) throws IOException {
    this.setup = setup;
    this.tools =
        new Supervision.Tools(
            setup, payloads, worker, new Undelivered(setup.undelivered(), clock), clock);
    for (Path directory : List.of(setup.spools(), setup.undelivered())) {
      Files.setPosixFilePermissions(
          Files.createDirectories(directory), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  /** The site's mail program, if this machine has it. */
  static Optional<Mailer> mailer(Site site) {
    return Optional.of(Mailer.of(site)).filter(mailer -> new File(mailer.program()).canExecute());
  }

  @Override
  public void start(Job job, Site site, Consumer<Ending> onEnd) {
    worker.soon(() -> supervision(job, site, onEnd).start());
  }

  @Override
  public void takeUp(Job job, Site site, Consumer<Ending> onEnd) {
    worker.soon(() -> supervision(job, site, onEnd).takeUp());
  }

  private Supervision supervision(Job job, Site site, Consumer<Ending> onEnd) {
    Supervision supervision =
        new Supervision(
            tools,
            job,
            site,
            ending -> {
              supervised.remove(job.id());
              onEnd.accept(ending);
              pruneUndelivered();
            });
    supervised.put(job.id(), supervision);
    return supervision;
  }

  @Override
  public void stop(Job job) {
    order(job, Orders.CANCEL);
  }

  @Override
  public void send(Job job, Signal signal, boolean scriptOnly) {
    order(job, Orders.signal(job, signal, scriptOnly));
  }

  @Override
  public void retime(Job job) {
    order(job, Orders.deadline(job));
  }

  private void order(Job job, String line) {
    worker.soon(
        () -> Optional.ofNullable(supervised.get(job.id())).ifPresent(its -> its.order(job, line)));
  }

  public Ending.Usage usage(Job job) {
    return spool(job).usage();
  }

  public Optional<Long> processId(Job job) {
    return spool(job).processId();
  }

  /** Returns once the job's spool has been made, since its absence means that the job is over. */
  public Path attachmentPoint(Job job) throws InterruptedException {
    CountDownLatch caughtUp = new CountDownLatch(1);
    worker.soon(caughtUp::countDown);
    caughtUp.await();
    return spool(job).directory();
  }

  public OutputFollower.Source output(Job job) {
    return new SpooledOutput(spool(job));
  }

  /** Nobody is reading the job's output any more. */
  public void unfollow(Job job) {
    attempt("release the spool of job " + job.id(), spool(job)::unfollow);
  }

  /** A spool that is being read stays until its reader is done. */
  @Override
  public void clearAwayPastRun(Job job) {
    int past = job.isRunning() ? job.starts() - 1 : job.starts();
    if (past > 0) {
      attempt(
          "remove the spool of job " + job.id(), new Spool(setup.spools(), job.id(), past)::retire);
    }
  }

  @Override
  public void clearAwayAllBut(List<Job> running) {
    Set<String> wanted = running.stream().map(job -> spool(job).name()).collect(Collectors.toSet());
    attempt(
        "remove old spools",
        () -> {
          try (DirectoryStream<Path> spools = Files.newDirectoryStream(setup.spools())) {
            for (Path spool : spools) {
              if (!wanted.contains(spool.getFileName().toString())
                  && !Spool.awaitsItsReader(spool)) {
                worker.insist("remove " + spool, () -> Spool.remove(spool));
              }
            }
          }
          pruneUndelivered();
        });
  }

  private void pruneUndelivered() {
    worker.insist("remove old undelivered output", tools.undelivered()::prune);
  }

  private Spool spool(Job job) {
    return new Spool(setup.spools(), job.id(), job.starts());
  }

  private void attempt(String what, SpoolWorker.Task task) {
    worker.soon(() -> worker.insist(what, task));
  }

  /** Jobs go on. Whatever was still to be done, the next server does. */
  @Override
  public void close() {
    worker.close();
  }
}
