package org.qferry.dialects.torque.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Export;
import org.qferry.model.site.Node;
import org.qferry.model.source.Origin;

/**
 * The three languages of chunks: Torque's {@code nodes=} and {@code -L}, and PBS Pro's {@code
 * select=}.
 */
final class ChunkSpecs {
  private static final Pattern COUNT = Pattern.compile("[0-9]+");
  private static final Pattern MISTYPED = Pattern.compile("(ppn|gpus)[-_]?[0-9]*");
  private static final Set<String> USUAL_GPU_MODES = Set.of("shared", "default");
  private static final Set<String> OTHER_GPU_MODES =
      Set.of("exclusive", "exclusive_process", "exclusive_thread", "prohibited", "reseterr");

  private ChunkSpecs() {}

  /**
   * @param packing a count of nodes with one processor each is only a count of processors
   */
  static List<Chunk> nodes(RequestDraft job, GivenOption given, boolean packing)
      throws SyntaxException {
    List<Chunk> chunks = new ArrayList<>();
    Origin origin = given.origin();
    for (List<Term> terms : TermLists.chunks(given.text().replaceFirst("#(shared|excl)$", ""))) {
      Chunk chunk = Chunk.ONE_TASK.with(Chunk.NODES, Count.exactly(count(terms)), origin);
      for (Term term : afterCount(terms)) {
        if (term.value().isPresent()) {
          chunk = nodeSetting(job, chunk, term, given);
        } else if (term.equals(terms.get(0)) && !isProperty(job, term.name())) {
          chunk = chunk.with(Chunk.HOST, term.name(), origin);
        } else {
          chunk = property(job, chunk, term, given);
        }
      }
      if (packing
          && chunk.fewestNodes() > 1
          && chunk.get(Chunk.TASKS_PER_NODE).orElse(1) == 1
          && !chunk.has(Chunk.GPUS)) {
        chunk = chunk.with(Chunk.PACKABLE, true, origin);
      }
      chunks.add(chunk);
    }
    if (given.text().endsWith("#excl")) {
      job.set(Resources.SHARING, Resources.Sharing.EXCLUSIVE, origin);
    }
    return List.copyOf(chunks);
  }

  static List<Chunk> select(RequestDraft job, GivenOption given, String place)
      throws SyntaxException {
    List<Chunk> chunks = new ArrayList<>();
    for (List<Term> terms : TermLists.chunks(given.text())) {
      chunks.add(selected(job, given, terms, place));
    }
    return List.copyOf(chunks);
  }

  private static Chunk selected(RequestDraft job, GivenOption given, List<Term> terms, String place)
      throws SyntaxException {
    Origin origin = given.origin();
    int count = count(terms);
    int merged = place.contains("pack") ? count : 1;
    Chunk chunk = Chunk.ONE_TASK.with(Chunk.NODES, Count.exactly(count / merged), origin);
    if (merged > 1) {
      job.warn(
          ScriptCode.ADJUSTED,
          origin,
          "with place=pack, the " + count + " chunks become one host's");
    }
    int cpus = 0;
    int ranks = 1;
    for (Term term : afterCount(terms)) {
      switch (term.name()) {
        case "ncpus" -> cpus = number(term, 0);
        case "mpiprocs" -> ranks = Math.max(1, number(term, 0));
        case "mem" -> chunk = chunk.with(Chunk.MEMORY, size(term).times(merged), origin);
        case "ngpus" -> chunk = withGpus(chunk, times(number(term, 0), merged), origin);
        case "host", "vnode" -> chunk = chunk.with(Chunk.HOST, term.value().orElse(""), origin);
        case "ompthreads" -> exportThreads(job, number(term, 1), origin);
        case "arch" -> job.set(Hosts.ARCH, term.value().orElse(""), origin);
        default -> chunk = withSiteResource(job, chunk, term, given);
      }
    }
    if (cpus > ranks && cpus % ranks != 0) {
      job.set(Layout.MIN_CPUS_PER_NODE, times(cpus, merged), origin);
    } else if (cpus > 0 && ranks > cpus) {
      job.warn(
          ScriptCode.ADJUSTED,
          origin,
          "mpiprocs=%d is more than ncpus=%d; the job gets a task for each CPU"
              .formatted(ranks, cpus));
      ranks = cpus;
    }
    chunk = chunk.with(Chunk.TASKS_PER_NODE, times(ranks, merged), origin);
    if (cpus / ranks > 1) {
      chunk = chunk.with(Chunk.CPUS_PER_TASK, cpus / ranks, origin);
    }
    if ((cpus == 1 || (ranks == 1 && place.contains("free")))
        && chunk.fewestNodes() > 1
        && !place.contains("scatter")
        && !chunk.has(Chunk.GPUS)) {
      chunk = chunk.with(Chunk.PACKABLE, true, origin);
    }
    return chunk;
  }

  /** Each of Torque 6's tasks lies on one host, and a host may take several. */
  static Chunk tasks(RequestDraft job, GivenOption given) throws SyntaxException {
    List<List<Term>> requests = TermLists.chunks(given.text());
    List<Term> terms = requests.get(0);
    if (requests.size() > 1 || !terms.get(0).name().equals("tasks")) {
      throw OptionValues.expected("tasks=N first, and one request to each -L");
    }
    Origin origin = given.origin();
    int count = number(terms.get(0), 1);
    Chunk chunk = Chunk.ONE_TASK.with(Chunk.NODES, Count.exactly(count), origin);
    for (Term term : terms.subList(1, terms.size())) {
      switch (term.name()) {
        case "lprocs" -> {
          if (term.value().equals(Optional.of("all"))) {
            job.set(Resources.SHARING, Resources.Sharing.EXCLUSIVE, origin);
          } else {
            chunk = chunk.with(Chunk.CPUS_PER_TASK, number(term, 1), origin);
          }
        }
        case "memory" -> chunk = chunk.with(Chunk.MEMORY, size(term), origin);
        case "gpus" -> chunk = withGpus(chunk, number(term, 0), origin);
        case "feature" -> chunk = withFeature(chunk, term.value().orElse(""), origin);
        default -> job.notActedOn(term.name(), given.originAt(term.start()), term.toString());
      }
    }
    boolean packable = count > 1 && !chunk.has(Chunk.GPUS) && !given.text().contains("lprocs=all");
    return packable ? chunk.with(Chunk.PACKABLE, true, origin) : chunk;
  }

  /**
   * PBS Pro's sites make resources of their own, such as model=sky or ib=true, to choose nodes by.
   */
  private static Chunk withSiteResource(
      RequestDraft job, Chunk chunk, Term term, GivenOption given) {
    String value = term.value().orElse("true");
    String feature = value.equalsIgnoreCase("true") ? term.name() : value;
    if (isProperty(job, feature)) {
      return withFeature(chunk, feature, given.origin());
    }
    job.notHonoured(term.name(), given.originAt(term.start()), term.toString());
    return chunk;
  }

  private static void exportThreads(RequestDraft job, int threads, Origin origin) {
    Export export = job.settings().get(Launch.EXPORT).orElse(Export.NONE);
    List<Export.Named> named = new ArrayList<>(export.named());
    named.add(OptionValues.variable("OMP_NUM_THREADS=" + threads));
    job.set(Launch.EXPORT, new Export(export.all(), named, export.except()), origin);
  }

  private static Chunk nodeSetting(RequestDraft job, Chunk chunk, Term term, GivenOption given)
      throws SyntaxException {
    Origin origin = given.origin();
    return switch (term.name()) {
      case "ppn" -> chunk.with(Chunk.TASKS_PER_NODE, number(term, 1), origin);
      case "gpus" -> withGpus(chunk, number(term, 0), origin);
      case "mem" -> {
        job.forgiven(
            given.originAt(term.start()),
            "Torque takes no mem= inside nodes=; it is read as each node's memory");
        yield chunk.with(Chunk.MEMORY, size(term), origin);
      }
      case "mics" -> {
        job.notActedOn(term.name(), given.originAt(term.start()), term.toString());
        yield chunk;
      }
      default ->
          throw at(
              term,
              term.name()
                  + "= is not part of a node specification; resources are parted by commas");
    };
  }

  private static Chunk property(RequestDraft job, Chunk chunk, Term term, GivenOption given) {
    Origin place = given.originAt(term.start());
    if (chunk.has(Chunk.GPUS) && OTHER_GPU_MODES.contains(term.name())) {
      job.notActedOn("gpu_mode", place, "the GPU mode " + term.name());
      return chunk;
    } else if (chunk.has(Chunk.GPUS) && USUAL_GPU_MODES.contains(term.name())) {
      return chunk;
    }
    Matcher mistyped = MISTYPED.matcher(term.name());
    if (mistyped.matches() && !isProperty(job, term.name())) {
      job.warn(
          ScriptCode.SUSPICIOUS_VALUE,
          place,
          "'" + term.name() + "' is taken for a node property",
          "Was " + mistyped.group(1) + "=N meant?");
    }
    return withFeature(chunk, term.name(), given.origin());
  }

  private static boolean isProperty(RequestDraft job, String name) {
    return job.context().site().stream()
        .filter(site -> site.node(name).isEmpty())
        .flatMap(site -> site.nodes().stream())
        .anyMatch(node -> node.list(Node.FEATURES).contains(name));
  }

  private static Chunk withFeature(Chunk chunk, String feature, Origin origin) {
    return chunk.with(
        Chunk.FEATURES,
        Stream.concat(chunk.list(Chunk.FEATURES).stream(), Stream.of(feature)).toList(),
        origin);
  }

  private static Chunk withGpus(Chunk chunk, int count, Origin origin) {
    return count == 0 ? chunk : chunk.with(Chunk.GPUS, count, origin);
  }

  private static boolean isCounted(List<Term> terms) {
    return terms.get(0).value().isEmpty() && COUNT.matcher(terms.get(0).name()).matches();
  }

  private static int count(List<Term> terms) throws SyntaxException {
    return isCounted(terms) ? OptionValues.positive(terms.get(0).name()) : 1;
  }

  private static List<Term> afterCount(List<Term> terms) {
    return isCounted(terms) ? terms.subList(1, terms.size()) : terms;
  }

  private static int times(int each, int count) {
    return (int) Math.min(Integer.MAX_VALUE, (long) each * count);
  }

  private static int number(Term term, int least) throws SyntaxException {
    return value(term, text -> OptionValues.between(least, Integer.MAX_VALUE, text));
  }

  private static <T> T value(Term term, Option.Parser<T> parser) throws SyntaxException {
    try {
      return parser.parse(term.value().orElse(""));
    } catch (SyntaxException fault) {
      throw at(term, term.name() + ": " + fault.getMessage());
    }
  }

  private static Memory size(Term term) throws SyntaxException {
    return value(term, TorqueValues::size);
  }

  private static SyntaxException at(Term term, String problem) {
    return new SyntaxException(problem, term.start(), term.end());
  }
}
