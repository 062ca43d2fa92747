package org.qferry.dialects.lsf.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.requirement.Requirements;
import org.qferry.grammars.requirement.Section;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.source.Origin;

/**
 * IBM LSF's compound requirement, {@code 1*{...} + 24*{...}}, or the first of its alternatives,
 * {@code {...} || {...}}.
 *
 * @param alternatives each with its terms
 */
record BracedRequirement(List<List<Term>> alternatives) {
  private static final Pattern TERM =
      Pattern.compile(
          "\\s*(?:([0-9]{1,9})\\s*\\*\\s*)?\\{([^{}]*)}\\s*(?:@[0-9]+\\s*)?(\\+|\\|\\||$)");
  private static final Pattern OUTER_BRACES =
      Pattern.compile("\\{((?:[^{}]*+\\{[^{}]*+})++\\s*+)}");

  /**
   * @param slots absent for those that the other terms leave
   */
  record Term(OptionalInt slots, String text) {}

  /** Absent if the text has no braces. */
  static Optional<BracedRequirement> parse(String written) throws SyntaxException {
    if (!written.contains("{")) {
      return Optional.empty();
    }
    String text = OUTER_BRACES.matcher(written).replaceAll("$1");
    List<List<Term>> alternatives = new ArrayList<>();
    Matcher term = TERM.matcher(text);
    String joiner = "||";
    for (int at = 0; !joiner.isEmpty(); at = term.end()) {
      if (!term.region(at, text.length()).lookingAt()) {
        throw new SyntaxException("expected {...} or SLOTS*{...}, joined by + or ||", at, at);
      } else if (joiner.equals("||")) {
        alternatives.add(new ArrayList<>());
      }
      OptionalInt slots =
          term.group(1) == null
              ? OptionalInt.empty()
              : OptionalInt.of(OptionValues.positive(term.group(1)));
      alternatives.get(alternatives.size() - 1).add(new Term(slots, term.group(2)));
      joiner = term.group(3);
    }
    return Optional.of(new BracedRequirement(alternatives));
  }

  void addTo(ResourceRequirement whole, RequestDraft job, GivenOption given)
      throws SyntaxException {
    List<Term> first = alternatives.get(0);
    if (first.size() > 1 || first.get(0).slots().isPresent()) {
      addCompound(first, whole, job, given);
    } else if (addChoiceOfHosts(whole, job, given)) {
      return;
    } else {
      whole.addSections(first.get(0).text(), given);
    }
    if (alternatives.size() > 1) {
      job.notActedOn("alternatives", given.origin(), "what follows || in the requirement");
    }
  }

  /** Alternatives that differ only in their selections are one requirement. */
  private boolean addChoiceOfHosts(ResourceRequirement whole, RequestDraft job, GivenOption given)
      throws SyntaxException {
    Set<String> rest = new HashSet<>();
    List<Selection> choices = new ArrayList<>();
    for (List<Term> terms : alternatives) {
      if (alternatives.size() == 1 || terms.size() > 1 || terms.get(0).slots().isPresent()) {
        return false;
      }
      String text = terms.get(0).text();
      rest.add(
          Section.allOf(text).stream()
              .filter(section -> !section.keyword().matches("select|"))
              .map(Section::toString)
              .collect(joining(" ")));
      whole
          .ofTerm(job.chunk().fewestTasks(), text, given)
          .get(Hosts.SELECTION)
          .ifPresent(choices::add);
    }
    if (rest.size() > 1) {
      return false;
    } else if (choices.size() == alternatives.size()) {
      whole.select(new Selection.Any(List.copyOf(choices)), given.origin());
    }
    whole.addSections(rest.iterator().next(), given);
    return true;
  }

  private static void addCompound(
      List<Term> terms, ResourceRequirement whole, RequestDraft job, GivenOption given)
      throws SyntaxException {
    long counted = terms.stream().flatMapToInt(term -> term.slots().stream()).asLongStream().sum();
    long open = terms.stream().filter(term -> term.slots().isEmpty()).count();
    long left = job.chunk().get(Chunk.TASKS).map(count -> count.min() - counted).orElse(open);
    if (open > 1 || (open == 1 ? left < 1 : left != 0)) {
      throw OptionValues.expected("terms whose slots add up to those of -n");
    }
    List<Chunk> chunks = new ArrayList<>();
    Memory perCpu = Memory.ZERO;
    for (Term term : terms) {
      JobRequest part = whole.ofTerm(term.slots().orElse((int) left), term.text(), given);
      Chunk chunk = part.chunks().get(0);
      chunks.add(withHosts(chunk, part, whole, job, given.origin()));
      MemoryRequest memory =
          part.get(Resources.MEMORY).orElse(new MemoryRequest.PerCpu(Memory.ZERO));
      Memory each =
          memory
              .size()
              .orElseThrow()
              .dividedBy(
                  memory instanceof MemoryRequest.PerCpu
                      ? 1
                      : memory instanceof MemoryRequest.PerJob
                          ? chunk.fewestCpus()
                          : chunk.get(Chunk.TASKS_PER_NODE).orElse(1));
      perCpu = each.exceeds(perCpu) ? each : perCpu;
      part.list(Resources.COUNTED)
          .forEach(item -> job.add(Resources.COUNTED, item, given.origin()));
      if (part.has(Resources.GPUS) || part.has(Resources.TEMPORARY_DISK)) {
        job.notHonoured(
            "-R", given.origin(), "reserving GPUs or disk for only some of the job's slots");
      }
    }
    job.set(Resources.CHUNKS, List.copyOf(chunks), given);
    if (perCpu.exceeds(Memory.ZERO)) {
      // The job has one figure for its memory, so every slot gets the most that any needs.
      job.set(Resources.MEMORY, new MemoryRequest.PerCpu(perCpu), given);
    }
  }

  /** A chunk can name a host and features. Any other test must hold of all the job's hosts. */
  private static Chunk withHosts(
      Chunk sized, JobRequest part, ResourceRequirement whole, RequestDraft job, Origin origin) {
    Chunk chunk = sized;
    for (Selection test :
        part.get(Hosts.SELECTION)
            .map(all -> all instanceof Selection.All each ? each.operands() : List.of(all))
            .orElse(List.of())) {
      if (test instanceof Selection.Name name && isFeature(job, name.name())) {
        chunk =
            chunk.with(
                Chunk.FEATURES,
                Stream.concat(chunk.list(Chunk.FEATURES).stream(), Stream.of(name.name())).toList(),
                origin);
      } else if (test instanceof Selection.Compare compare
          && compare.left().equals(new Selection.Name("hname"))
          && compare.comparison() == Comparison.EQUAL) {
        chunk =
            chunk
                .with(
                    Chunk.HOST, Requirements.print(compare.right()).replaceAll("['\"]", ""), origin)
                .with(Chunk.NODES, Count.exactly(1), origin);
      } else {
        whole.select(test, origin);
      }
    }
    // Slots that may lie anywhere can share a host with those of another term.
    return chunk.has(Chunk.NODES) || chunk.has(Chunk.TASKS_PER_NODE)
        ? chunk
        : new Chunk(chunk.settings().without(Chunk.TASKS))
            .with(Chunk.NODES, Count.exactly(chunk.fewestTasks()), origin)
            .with(Chunk.PACKABLE, true, origin);
  }

  private static boolean isFeature(RequestDraft job, String name) {
    return job.context()
        .site()
        .map(
            site -> site.nodes().stream().anyMatch(node -> node.list(Node.FEATURES).contains(name)))
        .orElse(true);
  }
}
