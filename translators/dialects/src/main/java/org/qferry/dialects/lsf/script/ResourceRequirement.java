package org.qferry.dialects.lsf.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.requirement.Amount;
import org.qferry.grammars.requirement.Requirements;
import org.qferry.grammars.requirement.Section;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

/**
 * A job's {@code -R} strings, merged: selections and reservations add up, and the first span stays.
 */
final class ResourceRequirement {
  private static final Set<String> GPUS =
      Set.of("ngpus", "ngpus_physical", "ngpus_excl_p", "ngpus_excl_t", "ngpus_shared");
  private static final Set<String> LOAD_RESERVATIONS =
      Set.of(
          "swp", "swap", "duration", "decay", "r15s", "r1m", "r15m", "ut", "pg", "io", "ls", "it");
  private static final Pattern CORES =
      Pattern.compile("(core|thread|cpu)\\(([0-9]{1,9})(,[^)]*)?\\)(?:\\*([0-9]{1,4}))?(:.*)?");
  private static final Selection ANY_TYPE =
      new Selection.Compare(
          new Selection.Name("type"), Comparison.EQUAL, new Selection.Name("any"));

  private final RequestDraft job;
  private final Memory unit;
  private final List<Sourced<Selection>> selections = new ArrayList<>();
  private final Map<String, Sourced<Amount>> reserved = new LinkedHashMap<>();
  private final Map<String, String> bodies = new LinkedHashMap<>();
  private final List<String> texts = new ArrayList<>();

  ResourceRequirement(RequestDraft job, Optional<Memory> bareSizeUnit) {
    this.job = job;
    // Where limits are in KB, as they are unless a site says otherwise, reservations are in MB.
    Memory megabyte = Memory.ofMegabytes(1);
    this.unit = bareSizeUnit.filter(bare -> bare.exceeds(megabyte)).orElse(megabyte);
  }

  void add(GivenOption given) throws SyntaxException {
    texts.add(given.text());
    Optional<BracedRequirement> braced = BracedRequirement.parse(given.text());
    if (braced.isPresent()) {
      braced.get().addTo(this, job, given);
    } else {
      addSections(given.text(), given);
    }
  }

  /** A requirement for some of the job's slots, read apart from the job. */
  JobRequest ofTerm(int slots, String text, GivenOption given) throws SyntaxException {
    RequestDraft term = job.part();
    term.size(Chunk.TASKS, Count.exactly(slots), given.origin());
    ResourceRequirement requirement = new ResourceRequirement(term, Optional.of(unit));
    requirement.addSections(text, given);
    requirement.resolve();
    return term.request();
  }

  void addSections(String text, GivenOption given) throws SyntaxException {
    List<Section> sections = Section.allOf(text);
    boolean selects = sections.stream().anyMatch(section -> section.keyword().equals("select"));
    for (Section section : sections) {
      boolean leads = section.keyword().isEmpty() && section.equals(sections.get(0)) && !selects;
      try {
        add(leads ? "select" : section.keyword(), section, given.originAt(section.start()));
      } catch (SyntaxException fault) {
        throw fault.shifted(section.start());
      }
    }
  }

  private void add(String keyword, Section section, Origin origin) throws SyntaxException {
    String body = section.body();
    if (body.isBlank()) {
      return;
    }
    switch (keyword) {
      case "select" -> select(Requirements.selection(body, unit), origin);
      case "rusage" -> reserve(Requirements.amounts(body), origin);
      case "span" -> {
        if (bodies.containsKey("span")) {
          job.warn(
              ScriptCode.OVERRIDDEN, origin, section + " has no effect: the first span counts");
          return;
        }
        span(body, origin);
      }
      case "affinity" -> affinity(section, origin);
      case "order" -> order(body, origin);
      case "same", "cu" -> job.notActedOn(keyword, origin, section.toString());
      default -> {
        job.warn(
            ScriptCode.STRAY_WORD, origin, "'" + section + "' in the requirement has no effect");
        return;
      }
    }
    bodies.merge(
        keyword, body, (old, more) -> old + (keyword.equals("select") ? "&&" : ",") + more);
  }

  void resolve() {
    if (!texts.isEmpty()) {
      job.attribute("-R", texts.size() == 1 ? texts.get(0) : merged());
    }
    if (!selections.isEmpty()) {
      List<Selection> all = selections.stream().map(Sourced::value).toList();
      job.set(
          Hosts.SELECTION,
          all.size() == 1 ? all.get(0) : new Selection.All(all),
          selections.get(0).origin());
    }
    for (Sourced<Amount> amount : reserved.values()) {
      try {
        reserve(amount.value(), amount.origin());
      } catch (SyntaxException fault) {
        GivenOption whole = GivenOption.of("-R", String.join(" ", texts), amount.origin());
        String message = RequestDraft.cannotRead(amount.value().toString(), fault);
        job.refuse(Mistake.of(ScriptCode.BAD_VALUE, whole, message));
      }
    }
  }

  private String merged() {
    return Stream.concat(Stream.of("select", "order", "rusage", "span"), bodies.keySet().stream())
        .distinct()
        .filter(bodies::containsKey)
        .map(keyword -> keyword + "[" + bodies.get(keyword) + "]")
        .collect(joining());
  }

  void select(Selection selection, Origin origin) {
    if (selection instanceof Selection.All all) {
      all.operands().forEach(operand -> select(operand, origin));
    } else if (!selection.equals(ANY_TYPE)) {
      selections.add(new Sourced<>(selection, origin));
    }
  }

  private void reserve(List<List<Amount>> alternatives, Origin origin) {
    alternatives
        .get(0)
        .forEach(amount -> reserved.put(amount.name(), new Sourced<>(amount, origin)));
    if (alternatives.size() > 1) {
      job.notActedOn("alternatives", origin, "what follows || in rusage[]");
    }
  }

  private void reserve(Amount amount, Origin origin) throws SyntaxException {
    String per = amount.per().orElse("");
    if (LOAD_RESERVATIONS.contains(amount.name())) {
      job.notActedOn("load", origin, "rusage[" + amount + "]");
      return;
    }
    boolean isSize = amount.name().equals("mem") || amount.name().equals("tmp");
    Memory size = LsfValues.size(amount.value(), isSize ? unit : new Memory(1));
    if (size.equals(Memory.ZERO)) {
      return;
    }
    if (amount.name().equals("mem")) {
      job.set(Resources.MEMORY, memory(size, per), origin);
    } else if (amount.name().equals("tmp")) {
      job.set(Resources.TEMPORARY_DISK, size, origin);
    } else if (!GPUS.contains(amount.name())) {
      job.add(
          Resources.COUNTED,
          new CountedResource(
              amount.name(), size.bytes(), per(per, reservesPerTask() ? Per.TASK : Per.JOB)),
          origin);
    } else if (!job.settings().has(Resources.GPUS)) {
      int count = OptionValues.positive(Long.toString(size.bytes()));
      job.setGpus(count, per(per, Per.NODE), Optional.empty(), origin);
    }
  }

  /** For each slot, but for the whole job where that is a fixed number of slots on one host. */
  private MemoryRequest memory(Memory size, String per) throws SyntaxException {
    Chunk chunk = job.chunk();
    boolean oneHost =
        job.given("-nnodes").isEmpty()
            && chunk.get(Chunk.NODES).equals(Optional.of(Count.exactly(1)));
    boolean fixed = chunk.get(Chunk.TASKS).map(Count::isExact).orElse(true);
    return switch (per(per, oneHost && fixed && !reservesPerTask() ? Per.JOB : Per.TASK)) {
      case JOB -> new MemoryRequest.PerJob(size);
      case NODE, SOCKET -> new MemoryRequest.PerNode(size);
      case TASK ->
          new MemoryRequest.PerCpu(size.dividedBy(chunk.get(Chunk.CPUS_PER_TASK).orElse(1)));
    };
  }

  private boolean reservesPerTask() {
    return job.context().site().filter(site -> site.is(Site.RESERVES_PER_TASK)).isPresent();
  }

  private static Per per(String written, Per usual) throws SyntaxException {
    return written.isEmpty()
        ? usual
        : OptionValues.oneOf(Map.of("job", Per.JOB, "host", Per.NODE, "task", Per.TASK), written);
  }

  private void span(String body, Origin origin) throws SyntaxException {
    for (Amount amount : Requirements.amounts(body).get(0)) {
      if (amount.toString().equals("hosts=1")) {
        job.size(Chunk.NODES, Count.exactly(1), origin);
      } else if (amount.name().equals("ptile") && !amount.value().contains("!")) {
        job.size(
            Chunk.TASKS_PER_NODE,
            Math.min(mostSlots(), OptionValues.positive(amount.value())),
            origin);
      } else if (Set.of("ptile", "block", "stripe", "gtile").contains(amount.name())) {
        job.notActedOn(
            amount.name().matches("stripe|gtile") ? "span" : amount.name(),
            origin,
            "span[" + amount + "]");
      } else if (!amount.toString().equals("hosts=-1")) {
        throw new SyntaxException("a span is hosts=1 or ptile=N", amount.start(), amount.start());
      }
    }
  }

  /** A queue's requirement comes with no options, and is for jobs of any size. */
  private int mostSlots() {
    boolean open = job.options().isEmpty() || job.given("-nnodes").isPresent();
    return job.chunk().get(Chunk.TASKS).map(Count::max).orElse(open ? Integer.MAX_VALUE : 1);
  }

  /** {@code mem:-slots}: the best first, unless a name has a minus. */
  private void order(String body, Origin origin) {
    for (String index : body.replace(" ", "").split(":", -1)) {
      Hosts.Measure measure =
          switch (index.replaceFirst("^-", "")) {
            case "slots" -> Hosts.Measure.FREE_CPUS;
            case "maxslots", "ncpus" -> Hosts.Measure.CPUS;
            case "mem" -> Hosts.Measure.FREE_MEMORY;
            case "maxmem" -> Hosts.Measure.MEMORY;
            case "r15s", "r1m", "r15m", "cpu", "ut" -> Hosts.Measure.LOAD;
            default -> null;
          };
      if (measure == null) {
        job.notActedOn("order", origin, "order[" + index + "]");
      } else {
        job.add(
            Hosts.ORDER,
            new Hosts.Rank(measure, (measure == Hosts.Measure.LOAD) == index.startsWith("-")),
            origin);
      }
    }
  }

  private void affinity(Section section, Origin origin) throws SyntaxException {
    Matcher cores = CORES.matcher(section.body().replace(" ", ""));
    if (!cores.matches()) {
      job.notActedOn("affinity", origin, section.toString());
      return;
    }
    long count = OptionValues.field(cores, 2) * Math.max(1, OptionValues.field(cores, 4));
    job.size(Chunk.CPUS_PER_TASK, OptionValues.positive(Long.toString(count)), origin);
    if (cores.group(3) != null || cores.group(5) != null) {
      job.notActedOn("binding", origin, "the binding in " + section);
    }
  }
}
