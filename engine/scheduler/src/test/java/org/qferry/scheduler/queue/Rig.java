package org.qferry.scheduler.queue;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.policy.FairshareUsage;

/** A scheduler with a clock and a store of its own, driven with real submit options. */
public final class Rig {
  public static final Instant START = Instant.parse("2030-01-07T08:00:00Z");

  /** What a store would hold, had it followed the decisions. */
  final Map<JobId, Job> stored = new TreeMap<>();

  private final Set<JobId> purged = new HashSet<>();
  private final List<FairshareUsage.Total> usage = new ArrayList<>();
  Scheduler scheduler;
  Instant now = START;
  String user = "ann";
  private List<String> groups = List.of(user);
  List<Decision> last = List.of();

  public Rig(Site site) {
    scheduler = new Scheduler(site, 1, List.of());
  }

  /** From the lines of a slurm.conf. */
  public static Site slurmSite(String... lines) {
    return slurmSite(List.of(lines), List.of());
  }

  public static Site slurmSite(List<String> slurmConf, List<String> gresConf) {
    List<SourceFile> files = new ArrayList<>();
    files.add(SourceFile.of("slurm.conf", String.join("\n", slurmConf) + "\n"));
    if (!gresConf.isEmpty()) {
      files.add(SourceFile.of("gres.conf", String.join("\n", gresConf) + "\n"));
    }
    SiteReading reading = SiteReader.of(files);
    assertThat(reading.diagnostics()).noneMatch(Diagnostic::isError);
    return reading.site();
  }

  /**
   * The site of the recorded {@code torque} or {@code openlava} cluster, with any files replaced.
   */
  public static Site recordedSite(String system, SourceFile... replaced) throws IOException {
    Map<String, SourceFile> files = new TreeMap<>();
    try (Stream<Path> paths =
        Files.list(
            Path.of(
                System.getProperty("qferry.root"), "test-scripts/conformance", system, "site"))) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        String name = path.getFileName().toString();
        files.put(name, SourceFile.of(name, Files.readString(path)));
      }
    }
    Stream.of(replaced).forEach(file -> files.put(file.path(), file));
    SiteReading reading = SiteReader.of(List.copyOf(files.values()));
    assertThat(reading.diagnostics()).noneMatch(Diagnostic::isError);
    return reading.site();
  }

  /**
   * The recorded Torque cluster, of four nodes with four slots each, under these lines of maui.cfg.
   */
  public static Site mauiSite(String... lines) throws IOException {
    return recordedSite(
        "torque",
        SourceFile.of(
            "maui.cfg",
            "SERVERHOST head\nRMCFG[head] TYPE=PBS\n" + String.join("\n", lines) + "\n"));
  }

  /** Nodes n1 and up, of four cores and 8000 MB each, in the partition "batch". */
  public static Site plainSite(int nodes, String... moreLines) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "SelectType=select/cons_tres",
                "SelectTypeParameters=CR_Core_Memory",
                "DefMemPerCPU=100",
                "NodeName=n[1-"
                    + nodes
                    + "] CPUs=4 Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=8000",
                "PartitionName=batch Nodes=ALL Default=YES"));
    lines.addAll(List.of(moreLines));
    return slurmSite(lines, List.of());
  }

  /**
   * @param groups the user's own first; by default one of their name
   */
  public Rig as(String name, String... groups) {
    user = name;
    this.groups = groups.length == 0 ? List.of(name) : List.of(groups);
    return this;
  }

  public Instant now() {
    return now;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Submitter submitter() {
    Account account =
        new Account(user, 1000, groups.get(0), 1000, groups, "/home/" + user, "/bin/sh");
    return new Submitter(account, "head", Bytes.of("/home/" + user), new Umask(18));
  }

  public Reading read(Dialect dialect, List<String> options, Map<String, String> variables) {
    JobReader reader = JobReaders.of(dialect);
    CommandLine line = reader.parse(options.stream().map(Bytes::of).toList());
    Context context =
        Context.toSubmit(
            Environment.of(variables),
            now.atZone(ZoneOffset.UTC),
            Optional.of(scheduler.site()),
            path -> false);
    return reader.read(line, Optional.of(SourceFile.of("job.sh", "#!/bin/sh\ntrue\n")), context);
  }

  /** A command line such as {@code qsub -l nodes=2}. A word in single quotes may hold blanks. */
  public JobRequest request(String command) {
    List<String> words =
        Pattern.compile("'([^']*)'|\\S+")
            .matcher(command)
            .results()
            .map(m -> m.group(1) != null ? m.group(1) : m.group())
            .toList();
    Dialect dialect =
        Map.of("qsub", Dialect.PBS, "bsub", Dialect.LSF, "sbatch", Dialect.SLURM).get(words.get(0));
    Reading reading = read(dialect, words.subList(1, words.size()), Map.of());
    assertThat(reading.mistakes()).isEmpty();
    return reading.request();
  }

  public JobId submit(String command) throws RefusedException {
    return submit(request(command));
  }

  public JobId submit(JobRequest request) throws RefusedException {
    JobId id = JobId.of(scheduler.nextNumber());
    apply(new Event.Submitted(request, submitter(), List.of()));
    return id;
  }

  /** Fails unless the command is refused, and changes nothing. */
  public Refusal refusal(String command) {
    return refusal(new Event.Submitted(request(command), submitter(), List.of()));
  }

  public Refusal refusal(JobId id, Change change) {
    return refusal(new Event.Requested(id, change));
  }

  private Refusal refusal(Event event) {
    List<Job> before = scheduler.jobs();
    long number = scheduler.nextNumber();
    try {
      apply(event);
    } catch (RefusedException e) {
      assertThat(scheduler.jobs()).isEqualTo(before);
      assertThat(scheduler.nextNumber()).isEqualTo(number);
      return e.refusal();
    }
    throw new AssertionError("not refused: " + event);
  }

  public void apply(Event event) throws RefusedException {
    last = scheduler.apply(event, now);
    for (Decision decision : last) {
      if (decision instanceof Decision.Changed changed) {
        stored.put(changed.job().id(), changed.job());
      } else if (decision instanceof Decision.Forget forget) {
        stored.keySet().removeIf(id -> id.number() == forget.number());
      } else if (decision instanceof Decision.Purged gone) {
        purged.add(gone.id());
      } else if (decision instanceof Decision.Booked booked) {
        usage.addAll(booked.posting().totals());
      }
    }
  }

  public void change(JobId id, Change change) throws RefusedException {
    apply(new Event.Requested(id, change));
  }

  public void exit(JobId id, int code) throws RefusedException {
    end(id, Ending.Cause.BY_ITSELF, code);
  }

  public void end(JobId id, Ending.Cause cause, int code) throws RefusedException {
    Optional<Ending.Exit> exit = Optional.of(new Ending.Exit.WithCode(code));
    apply(new Event.Ended(id, new Ending(cause, exit, Ending.Usage.NONE, now, List.of())));
  }

  /** Cancels a job, and lets its processes end. */
  public void cancel(JobId id) throws RefusedException {
    change(id, new Change.Cancel());
    exit(id, 143);
  }

  public void pass(Duration time) throws RefusedException {
    now = now.plus(time);
    apply(new Event.Tick());
  }

  public void restart() throws RefusedException {
    restart(scheduler.site());
  }

  public void restart(Site site) throws RefusedException {
    scheduler =
        new Scheduler(
            site,
            scheduler.nextNumber(),
            List.copyOf(stored.values()),
            new Scheduler.Past(purged, usage));
    apply(new Event.Tick());
  }

  public Job job(JobId id) {
    return scheduler.jobs(id).get(0);
  }

  public WaitReason reason(JobId id) {
    return ((JobState.Waiting) job(id).state()).reason();
  }

  public Allocation allocation(JobId id) {
    return job(id).run().orElseThrow().allocation();
  }

  /** As in {@code n1*4 n2*2}. */
  public String tasks(JobId id) {
    return allocation(id).nodes().stream()
        .map(share -> share.node() + "*" + share.tasks())
        .collect(joining(" "));
  }

  /** A letter for each listed job: Waiting, Running or Finished. */
  public String states() {
    return scheduler.jobs().stream()
        .map(job -> job.isWaiting() ? "W" : job.isRunning() ? "R" : "F")
        .collect(joining());
  }
}
