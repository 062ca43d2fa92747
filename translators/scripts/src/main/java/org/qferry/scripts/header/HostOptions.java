package org.qferry.scripts.header;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.scripts.common.TranslateCode;

/** Which nodes a job may get, and what it needs on them beside CPUs and memory. */
final class HostOptions {
  /** Facts that become a feature named after their value. */
  private static final Set<String> NAMING_FACTS = Set.of("model", "type");

  private static final Set<String> LOAD_INDEXES =
      Set.of("r15s", "r1m", "r15m", "ut", "pg", "io", "ls", "it", "tmp", "swp", "mem");

  private static final int MOST_SPELLED_OUT = 16;

  private final SbatchDraft header;
  private final SizeOptions size;
  private final List<Sourced<Selection>> features = new ArrayList<>();
  private final List<Sourced<Selection>> unsaid = new ArrayList<>();
  private final List<Sourced<String>> required = new ArrayList<>();
  private final List<Sourced<String>> excluded = new ArrayList<>();
  private final List<Sourced<String>> generic = new ArrayList<>();
  private final List<Sourced<String>> licences = new ArrayList<>();

  HostOptions(SbatchDraft header, SizeOptions size) {
    this.header = header;
    this.size = size;
    read();
  }

  /** The parts of the selection that Slurm has no way to say. */
  List<Sourced<Selection>> unsaid() {
    return unsaid;
  }

  void exclude(List<String> hosts, Origin origin) {
    hosts.forEach(host -> excluded.add(new Sourced<>(host, origin)));
  }

  private void read() {
    chunks();
    header
        .take(Resources.GPUS)
        .ifPresent(gpus -> gpus.value().forEach(each -> gpus(each, gpus.origin())));
    header
        .take(Resources.COUNTED)
        .ifPresent(all -> all.value().forEach(each -> counted(each, all.origin())));
    header
        .takeWritten(Resources.TEMPORARY_DISK)
        .ifPresent(disk -> disk(disk.value(), disk.origin()));
    header
        .take(Resources.SHARING)
        .ifPresent(
            sharing ->
                header.add(
                    "--exclusive",
                    sharing.value() == Resources.Sharing.SAME_USER ? "user" : "",
                    sharing.origin()));
    header
        .take(Hosts.REQUIRED)
        .ifPresent(
            hosts ->
                hosts.value().forEach(host -> required.add(new Sourced<>(host, hosts.origin()))));
    header.take(Hosts.EXCLUDED).ifPresent(hosts -> exclude(hosts.value(), hosts.origin()));
    header.take(Hosts.ARCH).ifPresent(arch -> features.add(arch.map(HostOptions::feature)));
    header
        .take(Hosts.SELECTION)
        .ifPresent(selection -> select(selection.value(), selection.origin()));
    header
        .take(Hosts.CANDIDATES)
        .ifPresent(candidates -> candidates(candidates.value(), candidates.origin()));
  }

  void write() {
    list("--gres", generic);
    list("--licenses", licences);
    list("--nodelist", required.stream().map(host -> host.map(SlurmNames::node)).toList());
    list("--exclude", excluded.stream().map(host -> host.map(SlurmNames::node)).toList());
    if (!features.isEmpty()) {
      List<Selection> all = features.stream().map(Sourced::value).distinct().toList();
      header.add(
          "--constraint",
          Constraints.print(all.size() == 1 ? all.get(0) : new Selection.All(all)).orElseThrow(),
          features.get(0).origin());
    }
  }

  /** To Slurm a node whose disk has no stated size has none, and it refuses the job. */
  private void disk(Memory size, Origin origin) {
    Optional<Site> site = header.choices.site();
    if (site.isEmpty()) {
      header.assumed(
          origin, "the nodes are assumed to have a TmpDisk, without which Slurm refuses the job");
    } else if (site.get().nodes().stream()
        .noneMatch(
            node -> node.get(Node.TEMPORARY_DISK).orElse(Memory.ZERO).exceeds(Memory.ZERO))) {
      if (!header.wrapped) {
        header.report(
            TranslateCode.SITE_DEFAULT.note(
                origin, "the site gives no size for any node's disk, so none is asked for"));
      }
      return;
    }
    header.add("--tmp", SlurmValues.printSize(size), origin);
  }

  private void list(String option, List<Sourced<String>> items) {
    if (!items.isEmpty()) {
      List<String> names = items.stream().map(Sourced::value).distinct().toList();
      header.add(
          option,
          names.size() > MOST_SPELLED_OUT && option.equals("--exclude")
              ? HostLists.compress(names)
              : String.join(",", names),
          items.get(0).origin());
    }
  }

  private void chunks() {
    List<Chunk> chunks = size.chunks();
    for (Chunk chunk : chunks) {
      chunk.sourced(Chunk.HOST).ifPresent(this::host);
      chunk
          .sourced(Chunk.FEATURES)
          .ifPresent(
              names ->
                  names
                      .value()
                      .forEach(
                          name -> {
                            features.add(new Sourced<>(feature(name), names.origin()));
                            if (!chunks.stream()
                                .allMatch(other -> other.list(Chunk.FEATURES).contains(name))) {
                              header.approximated(
                                  names.origin(),
                                  "every node of the job is asked to have "
                                      + name
                                      + ", and not only some");
                            }
                          }));
    }
    chunks.stream()
        .flatMap(chunk -> chunk.sourced(Chunk.GPUS).stream())
        .max(Comparator.comparing(Sourced::value))
        .ifPresent(
            most -> {
              generic.add(most.map(count -> "gpu:" + count));
              if (!chunks.stream()
                  .allMatch(chunk -> chunk.get(Chunk.GPUS).equals(Optional.of(most.value())))) {
                header.approximated(
                    most.origin(),
                    "the nodes of a Slurm job are alike, so each gets " + most.value() + " GPUs");
              }
            });
  }

  private void host(Sourced<String> name) {
    required.add(name);
    if (header.choices.site().isEmpty()
        && header.request.attribute("Resource_List.nodes").isPresent()) {
      header.assumed(
          name.origin(),
          name.value() + " is taken for a host; if it is a property, use --constraint");
    }
  }

  private void gpus(GpuRequest gpus, Origin origin) {
    String text = gpus.type().map(type -> type + ":").orElse("") + gpus.count();
    if (size.chunks().stream().anyMatch(chunk -> chunk.has(Chunk.GPUS))) {
      header.approximated(
          origin, "GPUs are asked for twice; those of the node specification count");
    } else if (gpus.per() == Per.NODE
        || size.tasks() == 1
        || (size.hosts().equals(OptionalLong.of(1)) && gpus.per() == Per.JOB)) {
      generic.add(new Sourced<>("gpu:" + text, origin));
    } else {
      header.add(gpus.per() == Per.TASK ? "--gpus-per-task" : "--gpus", text, origin);
    }
  }

  /** The old systems name a licence and a node's consumable in the same way. */
  private void counted(CountedResource counted, Origin origin) {
    Optional<Site> site = header.choices.site();
    String name = counted.name();
    long count = counted.count() * (counted.per() == Per.TASK ? size.tasks() : 1);
    boolean isLicence =
        site.flatMap(known -> known.get(Site.COUNTED))
            .filter(pool -> pool.containsKey(name))
            .isPresent();
    boolean onNodes =
        SlurmNames.gres(name).equals("gpu")
            || site.stream()
                .flatMap(known -> known.nodes().stream())
                .anyMatch(node -> node.get(Node.COUNTED).orElse(Map.of()).containsKey(name));
    if (onNodes && !isLicence) {
      generic.add(new Sourced<>(SlurmNames.gres(name) + ":" + count, origin));
      if (counted.per() != Per.NODE && !size.hosts().equals(OptionalLong.of(1))) {
        header.approximated(
            origin,
            "Slurm counts "
                + name
                + " on each node, where the old system counted it once for the job");
      }
      return;
    }
    licences.add(new Sourced<>(SlurmNames.licence(name) + ":" + count, origin));
    if (!isLicence && Profiles.of(header.request).has(Trait.NAMES_LICENCES_LIKE_NODE_RESOURCES)) {
      header.assumed(
          origin,
          name
              + " is taken for a licence of the whole cluster; if nodes have it, it belongs in --gres");
    }
  }

  private void select(Selection selection, Origin origin) {
    Optional<Selection> asFeatures = asFeatures(selection);
    if (selection instanceof Selection.All all) {
      all.operands().forEach(operand -> select(operand, origin));
    } else if (selection instanceof Selection.Name name && LOAD_INDEXES.contains(name.name())) {
      // It asks only for a host that reports the index, and all do.
      return;
    } else if (asFeatures.isPresent()) {
      features.add(new Sourced<>(asFeatures.get(), origin));
    } else if (!(selection instanceof Selection.Compare test && compare(test, origin))) {
      unsaid.add(new Sourced<>(selection, origin));
    }
  }

  /** Whether the test could be dealt with. */
  private boolean compare(Selection.Compare test, Origin origin) {
    String fact = test.left() instanceof Selection.Name name ? name.name() : "";
    Comparison comparison = test.comparison();
    if (fact.equals("hname") && comparison == Comparison.NOT_EQUAL) {
      return textOf(test.right())
          .map(host -> excluded.add(new Sourced<>(host, origin)))
          .isPresent();
    } else if (fact.equals("hname")
        && comparison == Comparison.EQUAL
        && size.hosts().equals(OptionalLong.of(1))) {
      return textOf(test.right())
          .map(host -> required.add(new Sourced<>(host, origin)))
          .isPresent();
    }
    if (!(test.right() instanceof Selection.Constant least)
        || (comparison != Comparison.GREATER && comparison != Comparison.AT_LEAST)) {
      return false;
    }
    Memory amount = Memory.ofMegabytes(1).times((long) Math.ceil(least.value()));
    if (fact.equals("mem")
        && !header.has("--mem")
        && !header.has("--mem-per-cpu")
        && amount.exceeds(Memory.ZERO)) {
      header.add("--mem", SlurmValues.printSize(amount), origin);
      header.approximated(
          origin,
          "Slurm cannot choose hosts by their free memory, so " + amount + " is reserved on each");
      return true;
    } else if (fact.equals("tmp") && !header.has("--tmp")) {
      disk(amount, origin);
      return true;
    }
    // The usual companion of a reservation: select[mem>N] rusage[mem=N].
    return (fact.equals("mem") && !amount.exceeds(reservedOnAHost()))
        || (fact.equals("tmp")
            && !amount.exceeds(header.request.get(Resources.TEMPORARY_DISK).orElse(Memory.ZERO)))
        || (Set.of("gpu", "ngpus").contains(fact) && least.value() == 0 && !generic.isEmpty());
  }

  private Memory reservedOnAHost() {
    return header.request.get(Resources.MEMORY).flatMap(MemoryRequest::size).orElse(Memory.ZERO);
  }

  private static Optional<Selection> asFeatures(Selection selection) {
    if (selection instanceof Selection.Name name) {
      return Optional.of(feature(name.name()));
    } else if (selection instanceof Selection.Defined defined) {
      return Optional.of(feature(defined.name()));
    } else if (selection instanceof Selection.All all) {
      return asFeatures(all.operands()).map(Selection.All::new);
    } else if (selection instanceof Selection.Any any) {
      return asFeatures(any.operands()).map(Selection.Any::new);
    } else if (selection instanceof Selection.Compare test
        && test.comparison() == Comparison.EQUAL
        && test.left() instanceof Selection.Name fact
        && NAMING_FACTS.contains(fact.name())) {
      return textOf(test.right())
          .filter(value -> !value.equals("local") && !value.equals("any"))
          .map(HostOptions::feature);
    }
    return Optional.empty();
  }

  private static Optional<List<Selection>> asFeatures(List<Selection> operands) {
    List<Selection> features =
        operands.stream().flatMap(operand -> asFeatures(operand).stream()).toList();
    return features.size() == operands.size() ? Optional.of(features) : Optional.empty();
  }

  private static Optional<String> textOf(Selection value) {
    if (value instanceof Selection.Name name) {
      return Optional.of(name.name());
    }
    return value instanceof Selection.Text text ? Optional.of(text.text()) : Optional.empty();
  }

  private static Selection feature(String name) {
    return new Selection.Name(SlurmNames.feature(name));
  }

  /** The converted site gives each group's hosts a feature of its name. */
  private void knownCandidates(List<String> names, Site site, Origin origin) {
    Map<String, List<String>> groups = site.get(Site.HOST_GROUPS).orElse(Map.of());
    Set<String> allowed =
        names.stream()
            .flatMap(name -> groups.getOrDefault(name, List.of(name)).stream())
            .collect(Collectors.toSet());
    if (groups.keySet().containsAll(names)) {
      features.add(new Sourced<>(anyFeature(names), origin));
    } else if (allowed.size() == 1) {
      required.add(new Sourced<>(allowed.iterator().next(), origin));
      if (size.hosts().isEmpty()) {
        header.add("--nodes", 1, origin);
      }
    } else {
      site.nodes().stream()
          .filter(node -> node.cpus() > 0 && !allowed.contains(node.name()))
          .forEach(node -> excluded.add(new Sourced<>(node.name(), origin)));
    }
  }

  private static Selection anyFeature(List<String> names) {
    return names.size() == 1
        ? feature(names.get(0))
        : new Selection.Any(names.stream().map(HostOptions::feature).toList());
  }

  /** Slurm's --nodelist means all of the hosts, where LSF's -m means any of them. */
  private void candidates(List<Hosts.Choice> choices, Origin origin) {
    List<String> names = choices.stream().map(Hosts.Choice::name).toList();
    if (choices.stream().map(Hosts.Choice::preference).distinct().count() > 1) {
      header.report(SbatchDraft.omission(origin, "a preference among hosts"));
    }
    if (names.isEmpty() || names.contains(Hosts.Choice.OTHERS) || names.contains("all")) {
      return;
    }
    Optional<Site> site = header.choices.site();
    Map<String, List<String>> groups =
        site.flatMap(known -> known.get(Site.HOST_GROUPS)).orElse(Map.of());
    if (site.isPresent()
        && names.stream()
            .allMatch(name -> groups.containsKey(name) || site.get().node(name).isPresent())) {
      knownCandidates(names, site.get(), origin);
    } else if (names.size() == 1 && size.hosts().equals(OptionalLong.of(1))) {
      required.add(new Sourced<>(names.get(0), origin));
      header.assumed(
          origin,
          names.get(0)
              + " is taken for a host; if it is a group of hosts, use a feature or a partition");
    } else {
      features.add(new Sourced<>(anyFeature(names), origin));
      header.assumed(
          origin,
          "Slurm cannot be given a choice of hosts, so its nodes are assumed to have features called "
              + String.join(", ", names));
    }
  }
}
