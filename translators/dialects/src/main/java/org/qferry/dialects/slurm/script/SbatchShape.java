package org.qferry.dialects.slurm.script;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Layout.Distribution;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

/** Nodes, tasks and their layout, with the checks that sbatch makes before it submits. */
final class SbatchShape {
  private static final Pattern NODES = Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9}))?");
  private static final int LARGEST_LISTED_COUNT = 16_383;
  private static final Map<String, Distribution> DISTRIBUTIONS =
      Map.of(
          "block", Distribution.BLOCK,
          "cyclic", Distribution.CYCLIC,
          "fcyclic", Distribution.FULL_CYCLIC,
          "arbitrary", Distribution.ARBITRARY);
  private static final List<Key<JobRequest, Integer>> TOPOLOGY =
      List.of(Layout.SOCKETS_PER_NODE, Layout.CORES_PER_SOCKET, Layout.THREADS_PER_CORE);

  private SbatchShape() {}

  static void nodes(RequestDraft job, GivenOption given) throws SyntaxException {
    if (given.text().contains(",") || given.text().contains(":")) {
      nodeCounts(job, given);
      return;
    }
    Matcher parts = OptionValues.match(NODES, given.text(), "a number of nodes, or MIN-MAX");
    int min = OptionValues.positive(parts.group(1));
    int max = parts.group(2) == null ? min : OptionValues.natural(parts.group(2));
    job.sizeRange(Chunk.NODES, min, max, given, "nodes");
  }

  /** {@code --nodes=1,2,4} or {@code --nodes=2-8:2} */
  private static void nodeCounts(RequestDraft job, GivenOption given) throws SyntaxException {
    ArraySpec listed = ArrayRanges.parse(given.text());
    if (given.text().contains("%")
        || listed.ranges().stream()
            .anyMatch(range -> range.first() < 1 || range.last() > LARGEST_LISTED_COUNT)) {
      throw OptionValues.expected("numbers of nodes from 1 to " + LARGEST_LISTED_COUNT);
    }
    List<Integer> counts = listed.indexes().sorted().distinct().boxed().toList();
    job.size(Chunk.NODES, new Count(counts.get(0), counts.get(counts.size() - 1)), given.origin());
    job.size(Chunk.NODE_COUNTS, counts, given.origin());
    SbatchReleases.isNewer(job, given.origin(), "a list of node counts");
  }

  /** {@code -B sockets[:cores[:threads]]} */
  static void topology(RequestDraft job, GivenOption given) throws SyntaxException {
    String[] fields = given.text().split(":");
    if (fields.length > TOPOLOGY.size()) {
      throw OptionValues.expected("sockets[:cores[:threads]]");
    }
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].equals("*") && !fields[i].isEmpty()) {
        job.set(TOPOLOGY.get(i), OptionValues.positive(fields[i]), given);
      }
    }
  }

  /** {@code -m nodes[:sockets[:cores]][,Pack|NoPack]} */
  static void distribution(RequestDraft job, GivenOption given) throws SyntaxException {
    Origin origin = given.origin();
    for (List<Term> clause : TermLists.clauses(given.text()).clauses()) {
      String first = clause.get(0).name().toLowerCase(Locale.ROOT);
      if (first.equals("pack") || first.equals("nopack")) {
        job.set(Layout.PACK_NODES, first.equals("pack"), origin);
      } else if (first.startsWith("plane=")) {
        job.set(Layout.OVER_NODES, Distribution.PLANE, origin);
        job.set(
            Layout.PLANE_SIZE, OptionValues.positive(first.substring("plane=".length())), origin);
      } else if (!first.equals("*")) {
        job.set(Layout.OVER_NODES, OptionValues.oneOf(DISTRIBUTIONS, first), origin);
      }
      if (clause.size() > 1 && !clause.get(1).name().equals("*")) {
        job.set(
            Layout.OVER_SOCKETS, OptionValues.oneOf(DISTRIBUTIONS, clause.get(1).name()), origin);
      }
      if (clause.size() > 2 && !clause.get(2).name().equals("*")) {
        job.notActedOn("--distribution", origin, "the distribution over cores");
      }
    }
  }

  static void resolve(RequestDraft job) {
    coverNamedHosts(job);
    warnOfIdleNodes(job);
  }

  private static void coverNamedHosts(RequestDraft job) {
    int named = job.settings().list(Hosts.REQUIRED).size();
    Optional<Sourced<Count>> nodes = job.chunk().sourced(Chunk.NODES);
    if (nodes.isEmpty() || named <= nodes.get().value().min()) {
      return;
    }
    int max = nodes.get().value().max();
    if (named <= max) {
      job.size(Chunk.NODES, new Count(named, max), nodes.get().origin());
    } else if (!job.context().submitting()) {
      chooseAmongHosts(job);
    } else {
      String message =
          "--nodelist names %d nodes, but --nodes allows only %d; only Slurm's own sbatch, from 23.02, chooses among them"
              .formatted(named, max);
      job.refuse(
          Mistake.of(
                  ScriptCode.CONFLICT, "--nodes", named + "-" + max, nodes.get().origin(), message)
              .about("--nodelist"));
    }
  }

  private static void chooseAmongHosts(RequestDraft job) {
    GivenOption given = job.given("--nodelist").orElseThrow();
    job.set(
        Hosts.CANDIDATES,
        job.settings().list(Hosts.REQUIRED).stream()
            .map(host -> new Hosts.Choice(host, 0))
            .toList(),
        given);
    job.unset(Hosts.REQUIRED);
    SbatchReleases.needsSlurm(job, given, "a choice of hosts, from 23.02");
  }

  private static void warnOfIdleNodes(RequestDraft job) {
    List<String> named = job.settings().list(Hosts.REQUIRED);
    int nodes = job.chunk().get(Chunk.NODES).map(Count::min).orElse(named.size());
    Optional<Sourced<Count>> tasks = job.chunk().sourced(Chunk.TASKS);
    if (tasks.isEmpty() || tasks.get().value().min() >= nodes) {
      return;
    }
    int count = tasks.get().value().min();
    Origin origin = tasks.get().origin();
    job.warn(
        ScriptCode.ADJUSTED,
        origin,
        "%d tasks cannot fill %d nodes, so the job gets %d".formatted(count, nodes, count));
  }
}
