package org.qferry.migration.verify.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.check.ProbeWriter;
import org.qferry.migration.verify.live.Cleanup;
import org.qferry.migration.verify.live.ProbeSender;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.RefusedException;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.submit.SbatchEnvironment;

/**
 * Runs jobs on the live Slurm, within a reservation of idle nodes. Slurm makes none on a node that
 * has a job, and starts no other job in it, so these jobs can preempt only each other.
 */
final class TinyJobs implements Closeable {
  /** Slurm's own timers are up to a minute. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration IN_ALL = Duration.ofMinutes(20);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

  /** The reservation and its jobs end by themselves then, even if this host fails. */
  private static final Duration LONGEST_RESERVATION = Duration.ofMinutes(10);

  private static final Bytes SLEEP =
      Bytes.of("#!/bin/sh\nexec sleep " + LONGEST_RESERVATION.toSeconds() + "\n");
  private static final Pattern NUMBER = Pattern.compile("(?m)^(\\d+)(;.*)?$");
  private static final String CLEARING = ShellScript.resource(TinyJobs.class, "clear.sh");

  private final Slurm slurm;
  private final ProbeSender sender;
  private final ProbeWriter writer;
  private final String name =
      "qferry-verify-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
  private final Instant deadline = Instant.now().plus(IN_ALL);
  private final Cleanup cleanup;
  private boolean reserved;
  private Optional<String> stopped = Optional.empty();

  /** Somebody else's job. */
  record OtherJob(String user, List<String> partitions) {}

  TinyJobs(Slurm slurm, ProbeSender sender, ProbeWriter writer) throws IOException {
    this.slurm = slurm;
    this.sender = sender;
    this.writer = writer;
    cleanup =
        atTheEnd(
            List.of(slurm.program("scontrol").toString(), "delete", "ReservationName=" + name));
  }

  /** Of the jobs, and of their reservation, by which a converted site's hooks know them. */
  String name() {
    return name;
  }

  /** Where Slurm's commands are. */
  String slurmFolder() throws IOException {
    return String.valueOf(slurm.program("scontrol").getParent());
  }

  /** Runs a command once these jobs are cancelled and gone, however this process ends. */
  Cleanup atTheEnd(List<String> command) throws IOException {
    return new Cleanup(
        slurm.neededVariables().with("PATH", "/usr/bin:/bin"),
        CLEARING,
        Stream.concat(
                Stream.of(name, slurm.program("scancel"), slurm.program("squeue")),
                command.stream())
            .map(Object::toString)
            .toArray(String[]::new));
  }

  /** Not those that Slurm keeps for a waiting job. */
  Set<String> idleNodes() throws IOException {
    return rows("sinfo", "--Node", "--format=%N|%T").stream()
        .filter(row -> row[1].equals("idle"))
        .map(row -> row[0])
        .collect(toSet());
  }

  /** Those that wait or run. */
  List<OtherJob> others() throws IOException {
    return rows("squeue", "--format=%u|%P|%v").stream()
        .filter(row -> !row[2].equals(name))
        .map(row -> new OtherJob(row[0], List.of(row[1].split(","))))
        .distinct()
        .toList();
  }

  private List<String[]> rows(String program, String... options) throws IOException {
    return slurm
        .ask(
            Stream.concat(Stream.of(program, "--all", "--noheader"), Stream.of(options))
                .toArray(String[]::new))
        .lines()
        .map(line -> line.strip().split("\\|", -1))
        .toList();
  }

  /** No further job is run. */
  void stop(String cause) {
    stopped = stopped.or(() -> Optional.of(cause));
  }

  /** Ends the jobs so far, and takes the nodes of these for their users. */
  void reserveFor(List<PinnedJob> jobs) throws IOException, NotTriedException {
    if (Instant.now().isAfter(deadline)) {
      stop("the " + IN_ALL.toMinutes() + " minutes for running jobs are up");
    }
    if (stopped.isPresent()) {
      throw new NotTriedException(stopped.get());
    }
    if (reserved) {
      slurm.ask("scancel", "--name=" + name);
      await(all -> all.values().stream().allMatch(JobStatus::hasEnded), "end a cancelled job");
      slurm.ask("scontrol", "delete", "ReservationName=" + name);
      reserved = false;
    }
    String nodes = names(jobs, job -> SlurmNames.node(job.node()));
    Answer answer =
        cleanup.before(
            () ->
                slurm.order(
                    List.of(
                        "scontrol",
                        "create",
                        "ReservationName=" + name,
                        "StartTime=now",
                        "Duration=" + LONGEST_RESERVATION.toMinutes(),
                        "Nodes=" + nodes,
                        "Users=" + names(jobs, job -> job.user().user()))));
    reserved = answer.succeeded();
    if (!reserved) {
      throw new NotTriedException(nodes + " could not be reserved (" + answer.cause() + ")");
    } else if (!rows("squeue", "--nodelist=" + nodes, "--format=%A").isEmpty()) {
      throw new NotTriedException("another job has come to " + nodes);
    }
  }

  private static String names(List<PinnedJob> jobs, Function<PinnedJob, String> name) {
    return jobs.stream().map(name).distinct().collect(joining(","));
  }

  /** Submits a job that only sleeps, and returns its number. */
  long submit(PinnedJob job) throws IOException, NotTriedException {
    return submit(job, List.of(), SLEEP);
  }

  /**
   * @param more options, which override the job's own
   */
  long submit(PinnedJob job, List<String> more, Bytes script)
      throws IOException, NotTriedException {
    List<String> command =
        Stream.of(
                List.of("sbatch", "--parsable", "--output=/dev/null", "--chdir=/"),
                options(job),
                List.of(
                    "--job-name=" + name,
                    "--reservation=" + name,
                    "--nodes=1",
                    "--nodelist=" + SlurmNames.node(job.node())),
                more)
            .flatMap(List::stream)
            .toList();
    // Not by --export, which would have the node log in as the user to get the rest.
    Environment home = Environment.EMPTY.with("HOME", job.user().home());
    Environment variables =
        job.byOldCommand() ? SbatchEnvironment.of(home, Environment.EMPTY).variables() : home;
    Answer answer = cleanup.before(() -> sender.send(job.user(), command, variables, script));
    Matcher number = NUMBER.matcher(answer.text());
    if (!number.find()) {
      throw new NotTriedException("Slurm refuses a job (" + answer.cause() + ")");
    }
    return Long.parseLong(number.group(1));
  }

  private List<String> options(PinnedJob job) throws NotTriedException {
    try {
      return job.byOldCommand()
          ? writer.ofOldCommand(job.old(), job.user())
          : writer.plain(job.probe());
    } catch (RefusedException e) {
      throw new NotTriedException("qferry refuses the job: " + e.refusal().describe());
    }
  }

  /** Jobs that were submitted in this order, for a report. */
  Differences.Example example(List<PinnedJob> jobs) {
    return new Differences.Example(
        jobs.get(jobs.size() - 1).user().user(),
        jobs.stream().map(this::typed).collect(joining("\nthen ")));
  }

  private String typed(PinnedJob job) {
    return writer.typed(job.probe())
        + (job.byOldCommand()
            ? ""
            : ", sent as " + ProbeWriter.typed("sbatch", writer.plain(job.probe())));
  }

  void cancel(long number) throws IOException, NotTriedException {
    slurm.ask("scancel", Long.toString(number));
    awaitEnd(number);
  }

  /** All run, or one will not. */
  List<JobStatus> awaitStart(List<Long> numbers) throws IOException, NotTriedException {
    return await(
        numbers,
        all ->
            all.stream().allMatch(JobStatus::runs)
                || all.stream().anyMatch(JobStatus::willNotRunNow),
        "start a job");
  }

  /** It has ended, with its Epilog, or is held. */
  JobStatus awaitEnd(long number) throws IOException, NotTriedException {
    return await(
            List.of(number),
            it -> it.get(0).hasEnded() || it.get(0).isHeld(),
            "run a job to its end")
        .get(0);
  }

  /**
   * Looks at some jobs until they are as wanted. If they never are, Slurm is too busy for more.
   *
   * @param what Slurm is waited for to do
   */
  List<JobStatus> await(List<Long> numbers, Predicate<List<JobStatus>> wanted, String what)
      throws IOException, NotTriedException {
    Function<Map<Long, JobStatus>, List<JobStatus>> these =
        all -> numbers.stream().map(number -> all.getOrDefault(number, JobStatus.GONE)).toList();
    return these.apply(await(all -> wanted.test(these.apply(all)), what));
  }

  private Map<Long, JobStatus> await(Predicate<Map<Long, JobStatus>> wanted, String what)
      throws IOException, NotTriedException {
    Instant end = Instant.now().plus(PATIENCE);
    Map<Long, JobStatus> all = statuses();
    while (!wanted.test(all)) {
      if (Instant.now().isAfter(end)) {
        stop(
            all.values().stream()
                .filter(job -> !job.hasEnded())
                .map(JobStatus::words)
                .distinct()
                .collect(
                    joining(
                        ", ",
                        "Slurm did not %s in %d s; the jobs were "
                            .formatted(what, PATIENCE.toSeconds()),
                        "")));
        throw new NotTriedException(stopped.orElseThrow());
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
      all = statuses();
    }
    return all;
  }

  /** Of all jobs of this name that Slurm remembers. */
  Map<Long, JobStatus> statuses() throws IOException {
    Map<Long, JobStatus> all = new TreeMap<>();
    for (String[] row :
        rows(
            "squeue",
            "--states=all",
            "--name=" + name,
            "--Format=JobID:|,State:|,PreemptTime:|,Reason:")) {
      all.put(Long.parseLong(row[0]), new JobStatus(row[1], row[3], row[2].matches("[1-9]\\d*")));
    }
    return all;
  }

  @Override
  public void close() {
    cleanup.close();
  }
}
