package org.qferry.dialects.torque.script;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Resources;

/** Chooses a job's chunks from the several ways in which PBS systems let it state its size. */
final class PbsShape {
  static final Set<String> RESOURCES =
      Set.of(
          "nodes",
          "select",
          "place",
          "procs",
          "ncpus",
          "tpn",
          "size",
          "mppwidth",
          "mppnppn",
          "mppdepth",
          "nmatchpolicy");

  /** No host of Torque's day had more CPUs. */
  private static final int LARGEST_HOST = 256;

  private final RequestDraft job;
  private final Map<String, GivenOption> resources;

  PbsShape(RequestDraft job, Map<String, GivenOption> resources) {
    this.job = job;
    this.resources = resources;
  }

  void resolve() {
    with("place", this::place);
    with("nodes", given -> nodes(given, ChunkSpecs.nodes(job, given, !isExact())));
    with("select", this::select);
    Action addsChunk =
        (draft, given) -> job.add(Resources.CHUNKS, ChunkSpecs.tasks(job, given), given.origin());
    job.all("-L").forEach(request -> job.attempt(request, ScriptCode.BAD_VALUE, addsChunk));
    with("procs", given -> chooseSize(given, tasks(given, "tpn")));
    with("size", given -> chooseSize(given, tasks(given, "tpn")));
    with("mppwidth", this::cray);
    with("ncpus", this::cpus);
    needs("tpn", "procs");
    needs("mppnppn", "mppwidth");
    needs("mppdepth", "mppwidth");
  }

  @FunctionalInterface
  private interface Step {
    void take(GivenOption resource) throws SyntaxException;
  }

  private void with(String name, Step step) {
    ScriptCode kind =
        name.equals("nodes") ? ScriptCode.BAD_NODE_SPEC : ScriptCode.BAD_RESOURCE_VALUE;
    GivenOption resource = resources.get(name);
    if (resource != null && !resource.text().isEmpty()) {
      ResourceList.attempt(job, resource, kind, (draft, given) -> step.take(given));
    }
  }

  private void needs(String name, String other) {
    GivenOption resource = resources.get(name);
    if (resource != null && !resources.containsKey(other)) {
      job.notActedOn(name, resource.origin(), ResourceList.written(resource) + " without " + other);
    }
  }

  private String text(String name) {
    GivenOption resource = resources.get(name);
    return resource == null ? "" : resource.text().toLowerCase(Locale.ROOT);
  }

  private boolean isExact() {
    return text("nmatchpolicy").equals("exactnode");
  }

  private void place(GivenOption given) {
    for (String rule : given.text().split(":")) {
      switch (rule) {
        case "excl", "exclhost" -> job.set(Resources.SHARING, Resources.Sharing.EXCLUSIVE, given);
        case "free", "pack", "scatter", "vscatter", "shared" -> {}
        default -> job.notActedOn("place", given.origin(), "place=" + rule);
      }
    }
  }

  private void nodes(GivenOption given, List<Chunk> chunks) {
    job.set(Resources.CHUNKS, chunks, given);
    job.attribute("Resource_List.nodect", Long.toString(nodeCount(chunks)));
  }

  private void select(GivenOption given) throws SyntaxException {
    GivenOption rival = resources.get("nodes");
    if (rival != null) {
      job.warn(
          ScriptCode.OVERRIDDEN,
          given.origin(),
          "select= has no effect beside " + ResourceList.written(rival));
      return;
    }
    List<Chunk> chunks = ChunkSpecs.select(job, given, text("place"));
    nodes(given, chunks);
    job.attribute("Resource_List.nodes", Long.toString(nodeCount(chunks)));
  }

  private Chunk tasks(GivenOption count, String perNode) throws SyntaxException {
    Chunk chunk =
        Chunk.ONE_TASK.with(
            Chunk.TASKS, Count.exactly(OptionValues.positive(count.text())), count.origin());
    GivenOption each = resources.get(perNode);
    return each == null
        ? chunk
        : chunk.with(
            Chunk.TASKS_PER_NODE,
            Math.min(chunk.fewestTasks(), OptionValues.positive(each.text())),
            each.origin());
  }

  private void cray(GivenOption width) throws SyntaxException {
    Chunk chunk = tasks(width, "mppnppn");
    GivenOption depth = resources.get("mppdepth");
    chooseSize(
        width,
        depth == null
            ? chunk
            : chunk.with(Chunk.CPUS_PER_TASK, OptionValues.positive(depth.text()), depth.origin()));
  }

  /** To Torque these are one host's. Where PBS Pro's own resources appear, they may span hosts. */
  private void cpus(GivenOption given) throws SyntaxException {
    int cpus = OptionValues.positive(given.text());
    boolean spans =
        cpus > LARGEST_HOST || Stream.of("wd", "storage", "jobfs").anyMatch(resources::containsKey);
    chooseSize(
        given,
        spans
            ? tasks(given, "tpn")
            : Chunk.ONE_TASK
                .with(Chunk.NODES, Count.exactly(1), given.origin())
                .with(Chunk.CPUS_PER_TASK, cpus, given.origin()));
  }

  /** Of two statements of the job's size, the larger counts: too few CPUs would harm the job. */
  private void chooseSize(GivenOption given, Chunk chunk) {
    List<Chunk> stated = job.settings().list(Resources.CHUNKS);
    long cpus = stated.stream().mapToLong(Chunk::fewestCpus).sum();
    if (!stated.isEmpty() && cpus != chunk.fewestCpus()) {
      job.warn(
          ScriptCode.ADJUSTED,
          given.origin(),
          "the job states its size twice, as %d and as %d CPUs; it gets the larger"
              .formatted(cpus, chunk.fewestCpus()));
    }
    if (chunk.fewestCpus() <= cpus) {
      return;
    }
    Chunk first = job.chunk();
    int nodes = first.fewestNodes();
    if (stated.size() == 1 && first.has(Chunk.NODES) && chunk.fewestCpus() % nodes == 0) {
      Chunk placed =
          new Chunk(first.settings().without(Chunk.PACKABLE).without(Chunk.CPUS_PER_TASK));
      Chunk wider = placed.with(Chunk.TASKS_PER_NODE, chunk.fewestCpus() / nodes, given.origin());
      job.set(Resources.CHUNKS, List.of(wider), given);
    } else {
      job.set(Resources.CHUNKS, List.of(chunk), given);
    }
  }

  private static long nodeCount(List<Chunk> chunks) {
    return chunks.stream().mapToLong(Chunk::fewestNodes).sum();
  }
}
