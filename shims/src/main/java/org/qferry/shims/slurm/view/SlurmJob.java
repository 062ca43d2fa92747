package org.qferry.shims.slurm.view;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.Per;
import org.qferry.model.source.Key;
import org.qferry.model.text.Ranges;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/**
 * A job as Slurm shows it.
 *
 * @param elements one job, or the waiting elements of an array that share a line
 */
public record SlurmJob(List<Job> elements, ZonedDateTime now) {
  public static final String NULL = "(null)";

  /** Slurm's priority/basic counts down from here. */
  private static final long TOP_PRIORITY = 4294901760L;

  /**
   * @param joinWaiting whether the waiting elements of an array share a line
   */
  public static List<SlurmJob> of(List<Job> jobs, boolean joinWaiting, ZonedDateTime now) {
    List<SlurmJob> rows = new ArrayList<>();
    for (List<Job> elements : JobFacts.bySubmission(jobs)) {
      List<Job> waiting =
          joinWaiting ? elements.stream().filter(Job::isWaiting).toList() : List.of();
      if (!waiting.isEmpty()) {
        rows.add(new SlurmJob(waiting, now));
      }
      elements.stream()
          .filter(job -> !joinWaiting || !job.isWaiting())
          .forEach(job -> rows.add(new SlurmJob(List.of(job), now)));
    }
    return rows;
  }

  public Job job() {
    return elements.get(0);
  }

  public JobRequest request() {
    return job().request();
  }

  public String id() {
    return elements.size() == 1
        ? SlurmValues.printId(job().id())
        : job().id().number() + "_[" + indexes().orElseThrow() + "]";
  }

  public Optional<String> indexes() {
    OptionalInt atOnce =
        request()
            .get(Timing.ARRAY)
            .filter(array -> elements.size() > 1)
            .map(ArraySpec::atOnce)
            .orElse(OptionalInt.empty());
    return job().id().index().isEmpty()
        ? Optional.empty()
        : Optional.of(
            Ranges.of(elements.stream().map(job -> job.id().index().getAsInt()).toList())
                + (atOnce.isPresent() ? "%" + atOnce.getAsInt() : ""));
  }

  public SlurmState state() {
    return SlurmState.of(job());
  }

  public String reason() {
    return SlurmReasons.of(job());
  }

  public String dependency() {
    return SlurmReasons.dependency(job());
  }

  public String partition() {
    return job().run().isPresent() ? job().queue() : String.join(",", job().submission().queues());
  }

  public String nodeList() {
    return HostLists.compress(JobFacts.hosts(job()));
  }

  public long priority() {
    return job().holds().isEmpty()
        ? Math.max(1, TOP_PRIORITY - job().rank() - request().get(Timing.NICE).orElse(0))
        : 0;
  }

  public Duration elapsed() {
    return JobFacts.elapsed(job(), now.toInstant());
  }

  public Optional<Duration> timeLimit() {
    return JobFacts.timeLimit(job());
  }

  public Optional<Instant> start() {
    return JobFacts.started(job())
        .or(() -> JobFacts.ended(job()))
        .or(() -> request().get(Timing.BEGIN));
  }

  public Optional<Instant> end() {
    return JobFacts.ended(job()).or(() -> JobFacts.deadline(job()));
  }

  public String submitted() {
    return SlurmValues.printMoment(job().submission().submitted(), now.getZone());
  }

  public String time(Optional<Instant> time, String otherwise) {
    return time.map(known -> SlurmValues.printMoment(known, now.getZone())).orElse(otherwise);
  }

  /** {@code status:signal}. */
  public String exitCode() {
    Optional<Ending.Exit> exit = JobFacts.exit(job());
    return exit.orElse(null) instanceof Ending.Exit.BySignal killed
        ? "0:" + killed.signal().number()
        : exit.map(Ending.Exit::shellStatus).orElse(0) + ":0";
  }

  public int cpusPerTask() {
    return request().chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1);
  }

  public int leastCpusPerNode() {
    return Math.max(
        request().get(Layout.MIN_CPUS_PER_NODE).orElse(1),
        cpusPerTask() * request().chunks().get(0).get(Chunk.TASKS_PER_NODE).orElse(1));
  }

  /** For each node, or for each CPU if it was asked for so. */
  public Memory leastMemory() {
    MemoryRequest memory = request().get(Resources.MEMORY).orElse(null);
    if (memory instanceof MemoryRequest.PerNode each) {
      return each.amount();
    } else if (memory instanceof MemoryRequest.PerCpu each) {
      return each.amount();
    } else if (memory instanceof MemoryRequest.PerJob whole) {
      return whole.amount().dividedBy(Math.max(1, JobFacts.nodes(job())));
    }
    return request().chunks().get(0).get(Chunk.MEMORY).orElse(Memory.ZERO);
  }

  public boolean asksMemoryPerCpu() {
    return request().get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerCpu;
  }

  /** {@code cpu=1,mem=128M,node=1,billing=1}: as given, or until then as asked. */
  public String trackedResources() {
    int cpus = JobFacts.cpus(job());
    int nodes = JobFacts.nodes(job());
    Memory memory =
        job()
            .run()
            .map(run -> run.allocation().memory())
            .orElse(leastMemory().times(asksMemoryPerCpu() ? cpus : nodes));
    String held = memory.bytes() > 0 ? ",mem=" + size(memory) : "";
    return "cpu=" + cpus + held + ",node=" + nodes + ",billing=" + cpus;
  }

  /** {@code gres:gpu:1}, for the GPUs that are counted so. */
  public Optional<String> gpusPer(Per per) {
    String text =
        request().list(Resources.GPUS).stream()
            .filter(gpus -> gpus.per() == per)
            .map(gpus -> "gres:gpu:" + Text.ifAny("%s:", gpus.type()) + gpus.count())
            .collect(joining(","));
    Optional<Integer> ofChunk =
        request().chunks().get(0).get(Chunk.GPUS).filter(count -> per == Per.NODE);
    return text.isEmpty()
        ? ofChunk.map(count -> "gres:gpu:" + count)
        : Optional.of(Text.plain(text));
  }

  /** An option as it was written. */
  public String written(String option) {
    return Text.plain(request().attribute(option).orElse(NULL));
  }

  public String label(Key<JobRequest, String> key) {
    return Text.plain(request().get(key).orElse(NULL));
  }

  public String path(Optional<PathTemplate> path, String otherwise) {
    return path.map(known -> JobFacts.path(job(), known, id())).orElse(otherwise);
  }

  public String workDirectory() {
    return path(request().get(Launch.START_DIRECTORY), JobFacts.submitDirectory(job()));
  }

  public String stdout() {
    return path(request().get(Launch.STDOUT).map(OutputFile::path), NULL);
  }

  public String stderr() {
    return path(request().get(Launch.STDERR).map(OutputFile::path), stdout());
  }

  /** {@code 2G}, {@code 100M} or {@code 0}. */
  public static String size(Memory size) {
    return size.bytes() == 0 ? "0" : SlurmValues.printSize(size);
  }

  /** {@code 7:00}, {@code 2:00:00} or {@code 1-02:04:00}. */
  public static String shortTime(Duration time) {
    return time.toDays() > 0
        ? SlurmValues.printTime(time)
        : Text.hours(time).replaceFirst("^(00:0|00:|0)", "");
  }
}
