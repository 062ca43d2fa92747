package org.qferry.engine.launch;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.ExecuteResultHandler;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.Failures;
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
import org.qferry.translators.launch.JobWrapper;
import org.qferry.translators.launch.Mailer;

/**
 * Carries out the scheduler's decisions about processes.
 *
 * <p>Its work is done on one thread, in the order asked, so an order never overtakes the start of
 * its job and the scheduler never waits for a fork. Every step is safe to repeat after a crash.
 */
public final class JobRunner implements AutoCloseable {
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
                  Timing.DEADLINE))
          .collect(Collectors.toUnmodifiableSet());

  private static final System.Logger LOG = System.getLogger(JobRunner.class.getName());
  private static final ThreadFactory DAEMONS =
      work -> {
        Thread thread = new Thread(null, work, "job-runner", 512 * 1024);
        thread.setDaemon(true);
        return thread;
      };

  private final LaunchSetup setup;
  private final Payloads payloads;
  private final BiConsumer<Job, Ending> onEnd;
  private final Clock clock;
  private final ExecutorService worker =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          DAEMONS,
          new ThreadPoolExecutor.DiscardPolicy());

  /** Where scripts and environments are kept. */
  public interface Payloads {
    Payload of(long number) throws IOException;
  }

  public JobRunner(LaunchSetup setup, Payloads payloads, BiConsumer<Job, Ending> onEnd, Clock clock)
      throws IOException {
    this.setup = setup;
    this.payloads = payloads;
    this.onEnd = onEnd;
    this.clock = clock;
    for (Path directory : List.of(setup.spools(), setup.undelivered())) {
      Files.setPosixFilePermissions(
          Files.createDirectories(directory), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  /** The site's mail program, if this machine has it. */
  static Optional<Mailer> mailer(Site site) {
    return Optional.of(Mailer.of(site)).filter(mailer -> new File(mailer.program()).canExecute());
  }

  /** Starts a job, or takes up the watch over one that an earlier server started. */
  public void start(Job job, Site site) {
    worker.execute(
        () -> {
          try {
            Spool spool = spool(job);
            if (!spool.exists()) {
              new SpoolContents(setup, site, job).writeTo(spool, payloads.of(job.id().number()));
            }
            supervise(job, true);
          } catch (IOException | RuntimeException e) {
            fail(job, e);
          }
        });
  }

  public void stop(Job job) {
    order(job, "cancel");
  }

  public void send(Job job, Signal signal, boolean scriptOnly) {
    order(job, (scriptOnly ? "signal-script " : "signal ") + signal.number());
  }

  public void retime(Job job) {
    order(job, SpoolContents.deadline(job));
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
    worker.execute(caughtUp::countDown);
    caughtUp.await();
    return spool(job).directory();
  }

  public Cluster.Follower follow(Job job) {
    Spool spool = spool(job);
    return new SpoolFollower(
        spool, () -> attempt("release the spool of job " + job.id(), spool::unfollow));
  }

  public Cluster.Follower watch(Job job) {
    return new SpoolFollower(spool(job), () -> {});
  }

  /**
   * For a job whose change has been stored: it may have ended, gone back to wait, or started again.
   * A spool that is being read stays until its reader is done.
   */
  public void clearAwayPastRun(Job job) {
    int past = job.isRunning() ? job.starts() - 1 : job.starts();
    if (past > 0) {
      attempt(
          "remove the spool of job " + job.id(), new Spool(setup.spools(), job.id(), past)::retire);
    }
  }

  /** Removes what a crash, or a reader that went away, left of jobs that are over. */
  public void clearAwayAllBut(List<Job> running) {
    Set<String> wanted = running.stream().map(job -> spool(job).name()).collect(Collectors.toSet());
    attempt(
        "remove old spools",
        () -> {
          try (DirectoryStream<Path> spools = Files.newDirectoryStream(setup.spools())) {
            for (Path spool : spools) {
              if (!wanted.contains(spool.getFileName().toString())) {
                Spool.remove(spool);
              }
            }
          }
        });
  }

  private Spool spool(Job job) {
    return new Spool(setup.spools(), job.id(), job.starts());
  }

  private void order(Job job, String line) {
    attempt("pass '" + line + "' to job " + job.id(), () -> spool(job).order(line));
  }

  private interface Chore {
    void run() throws IOException;
  }

  private void attempt(String what, Chore chore) {
    worker.execute(
        () -> {
          try {
            chore.run();
          } catch (NoSuchFileException jobIsOver) {
            // Its spool has been cleared away, so there is nothing left to do.
          } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot " + what + ": " + Failures.describe(e));
          }
        });
  }

  private void supervise(Job job, boolean mayRepeat) throws IOException {
    CommandLine command =
        new CommandLine(setup.supervisor()).addArgument(spool(job).directory().toString(), false);
    DefaultExecutor executor =
        DefaultExecutor.builder()
            .setThreadFactory(DAEMONS)
            .setExecuteStreamHandler(new NoStreams())
            .setWorkingDirectory(setup.home())
            .get();
    executor.execute(
        command,
        setup.serverEnvironment(),
        new ExecuteResultHandler() {
          @Override
          public void onProcessComplete(int status) {
            worker.execute(() -> collect(job, mayRepeat, "its supervisor left no status"));
          }

          @Override
          public void onProcessFailed(ExecuteException failure) {
            worker.execute(
                () -> collect(job, mayRepeat, "its supervisor failed: " + failure.getMessage()));
          }
        });
  }

  private void collect(Job job, boolean mayRepeat, String trouble) {
    try {
      Optional<Ending> ending = spool(job).ending();
      if (ending.isPresent()) {
        onEnd.accept(job, keepingUndelivered(job, ending.get()));
      } else if (mayRepeat) {
        // The supervisor was killed. Another delivers what output there is, and reports the loss.
        supervise(job, false);
      } else {
        fail(
            job,
            new IOException(
                String.join(
                    "; ",
                    Stream.concat(Stream.of(trouble), spool(job).notes().stream()).toList())));
      }
    } catch (IOException | RuntimeException e) {
      fail(job, e);
    }
  }

  private Ending keepingUndelivered(Job job, Ending ending) throws IOException {
    List<String> notes = new ArrayList<>(ending.notes());
    for (String stream : spool(job).undelivered()) {
      Path kept = setup.undelivered().resolve(spool(job).name() + "." + stream);
      Files.deleteIfExists(kept);
      Files.createLink(kept, spool(job).directory().resolve(stream));
      notes.add("the job's " + stream + " is kept in " + kept);
    }
    return ending.with(ending.cause(), notes);
  }

  private void fail(Job job, Exception cause) {
    String note = "the job could not be run: " + Failures.describe(cause);
    LOG.log(Level.WARNING, "job " + job.id() + ": " + note);
    onEnd.accept(job, Ending.withoutExit(Ending.Cause.LAUNCH_FAILED, clock.instant(), note));
  }

  /** Jobs go on. Whatever was still to be done, the next server does. */
  @Override
  public void close() {
    worker.shutdown();
    try {
      if (!worker.awaitTermination(10, TimeUnit.SECONDS)) {
        LOG.log(Level.WARNING, "some jobs were still being started; the next server takes them up");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A supervisor uses none of its pipes, and a thread to pump each would be three more a job. */
  private static final class NoStreams implements ExecuteStreamHandler {
    @Override
    public void setProcessInputStream(OutputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void setProcessOutputStream(InputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void setProcessErrorStream(InputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void start() {}

    @Override
    public void stop() {}
  }
}
