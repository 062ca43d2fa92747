package org.qferry.scheduler.placement;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.scheduler.queue.Rig;

/**
 * Replays one recording of real Slurm, and compares each submission's fate with the recorded one.
 */
final class Recording {
  /**
   * One thing that happened to a submission, at three levels of detail.
   *
   * @param reason why it waits, in Slurm's word; empty if it does not
   */
  record Happening(String outcome, String counts, String ids, String reason) {}

  /** A submission's first outcome, and its later start if it had one. */
  record Comparison(String where, List<Happening> expected, List<Happening> got) {
    boolean agreesOn(Function<Happening, String> level) {
      return expected.stream().map(level).toList().equals(got.stream().map(level).toList());
    }

    @Override
    public String toString() {
      return "%s%n  expected %s%n  got      %s".formatted(where, describe(expected), describe(got));
    }

    private static List<String> describe(List<Happening> fate) {
      return fate.stream().map(happening -> happening.ids() + " " + happening.reason()).toList();
    }
  }

  private record Share(String node, List<Integer> cpuIds, long megabytes, List<Integer> gpus) {}

  private final Rig rig;
  private final Map<Integer, JobId> ids = new HashMap<>();
  private final Set<Integer> waiting = new TreeSet<>();
  private final Map<Integer, List<Happening>> expected = new TreeMap<>();
  private final Map<Integer, List<Happening>> got = new TreeMap<>();

  private Recording(JsonNode file) {
    rig = new Rig(Rig.slurmSite(texts(file.get("slurm_conf")), texts(file.get("gres_conf"))));
  }

  static List<Comparison> replay(Path path) throws IOException, RefusedException {
    JsonNode file = new ObjectMapper().readTree(path.toFile());
    Recording recording = new Recording(file);
    JsonNode steps = file.get("steps");
    for (int i = 0; i < steps.size(); i++) {
      recording.take(i, steps.get(i));
    }
    return recording.expected.keySet().stream()
        .map(
            i ->
                new Comparison(
                    "%s step %d: sbatch %s"
                        .formatted(
                            path.getFileName(),
                            i,
                            String.join(" ", texts(steps.get(i).get("submit")))),
                    recording.expected.get(i),
                    recording.got.get(i)))
        .toList();
  }

  private void take(int index, JsonNode step) throws RefusedException {
    rig.pass(Duration.ofSeconds(2));
    if (step.has("submit")) {
      JsonNode expect = step.get("expect");
      expected.put(
          index, new ArrayList<>(List.of(recorded(expect.get("outcome").asText(), expect))));
      got.put(index, new ArrayList<>(List.of(submit(index, step))));
    } else if (ids.containsKey(step.get("cancel").asInt())) {
      rig.cancel(ids.get(step.get("cancel").asInt()));
    }
    String outcome = "started by step " + index;
    step.path("expect_started")
        .forEach(s -> expected.get(s.get("step").asInt()).add(recorded(outcome, s)));
    for (int earlier : List.copyOf(waiting)) {
      Job job = rig.job(ids.get(earlier));
      job.run().ifPresent(run -> got.get(earlier).add(placed(outcome, run)));
      if (!job.isWaiting()) {
        waiting.remove(earlier);
      }
    }
  }

  private Happening submit(int index, JsonNode step) {
    Map<String, String> variables = new HashMap<>();
    step.path("env").properties().forEach(v -> variables.put(v.getKey(), v.getValue().asText()));
    Reading reading = rig.read(Dialect.SLURM, texts(step.get("submit")), variables);
    if (!reading.mistakes().isEmpty()) {
      return unplaced("rejected", "");
    }
    try {
      ids.put(index, rig.submit(reading.request()));
    } catch (RefusedException e) {
      return unplaced("rejected", "");
    }
    Job job = rig.job(ids.get(index));
    if (job.isWaiting()) {
      waiting.add(index);
      return unplaced("pending", slurmWord(rig.reason(job.id())));
    }
    return placed("running", job.run().orElseThrow());
  }

  private static String slurmWord(WaitReason reason) {
    if (reason instanceof WaitReason.OutsideQueueLimit outside) {
      if (outside.limit() instanceof Refusal.OutsideBounds bounds) {
        return Map.of("walltime", "PartitionTimeLimit", "nodes", "PartitionNodeLimit")
            .getOrDefault(bounds.measure(), "MaxMemPerLimit");
      }
      boolean nodes =
          ((Refusal.QueueTooSmall) outside.limit()).need() == Refusal.CannotFit.Need.NODES;
      return nodes ? "PartitionNodeLimit" : "PartitionConfig";
    }
    return Map.<Class<?>, String>of(
            WaitReason.InUse.class, "Resources",
            WaitReason.BehindOthers.class, "Priority",
            WaitReason.CountedInUse.class, "Licenses",
            WaitReason.Held.class, "JobHeldUser",
            WaitReason.QueueStopped.class, "PartitionDown",
            WaitReason.NodesUnavailable.class, "NodeNotAvail")
        .getOrDefault(reason.getClass(), reason.toString());
  }

  private static Happening recorded(String outcome, JsonNode event) {
    if (!event.has("nodes")) {
      return unplaced(
          outcome,
          event
              .path("reason")
              .asText()
              .replaceFirst("^(Nodes_required|ReqNodeNotAvail).*", "NodeNotAvail"));
    }
    List<Share> shares =
        stream(event.get("nodes"))
            .map(
                n ->
                    new Share(
                        n.get("name").asText(),
                        ranges(n.get("cpu_ids").asText()),
                        n.get("mem_mb").asLong(),
                        numbers(n.get("gpus"))))
            .toList();
    return placed(
        outcome,
        event.get("partition").asText(),
        shares,
        event.get("num_cpus").asInt(),
        numbers(event.get("tasks_per_node")));
  }

  private static Happening placed(String outcome, Run run) {
    List<Allocation.Share> nodes = run.allocation().nodes();
    List<Share> shares =
        nodes.stream()
            .map(s -> new Share(s.node(), s.cpuIds(), s.memory().megabytes(), s.gpus()))
            .toList();
    return placed(
        outcome,
        run.queue(),
        shares,
        run.allocation().cpus(),
        nodes.stream().map(Allocation.Share::tasks).toList());
  }

  private static Happening placed(
      String outcome, String queue, List<Share> shares, int cpus, List<Integer> tasks) {
    String totals = "%s in %s, %d CPUs, tasks %s:".formatted(outcome, queue, cpus, tasks);
    return new Happening(
        outcome,
        totals
            + shares.stream()
                .map(
                    s ->
                        " " + s.node() + List.of(s.cpuIds().size(), s.megabytes(), s.gpus().size()))
                .collect(joining()),
        totals
            + shares.stream()
                .map(
                    s ->
                        " %s%s %dM gpus%s".formatted(s.node(), s.cpuIds(), s.megabytes(), s.gpus()))
                .collect(joining()),
        "");
  }

  private static Happening unplaced(String outcome, String reason) {
    return new Happening(outcome, outcome, outcome, reason);
  }

  private static List<Integer> ranges(String text) {
    return Stream.of(text.split(","))
        .map(range -> range.split("-"))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .toList();
  }

  private static Stream<JsonNode> stream(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  private static List<String> texts(JsonNode array) {
    return stream(array).map(JsonNode::asText).toList();
  }

  private static List<Integer> numbers(JsonNode array) {
    return stream(array).map(JsonNode::asInt).toList();
  }
}
