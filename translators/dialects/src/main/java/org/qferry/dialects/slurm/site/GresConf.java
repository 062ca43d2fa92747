package org.qferry.dialects.slurm.site;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.grammars.site.SlurmLine;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/** Reads gres.conf, for each GPU's type and the cores next to it. */
final class GresConf {
  private static final Rules<Map<String, Written>> RULES =
      new Rules<Map<String, Written>>("gres.conf")
          .on(
              "NodeName Name Type File Files MultipleFiles Count Cores CPUs AutoDetect Flags Link Links",
              (line, setting) -> line.put(SettingValues.upper(setting.name()), setting));

  private final SiteFiles files;
  private final SiteDraft draft;
  private final Map<SettingsDraft<Node>, List<Node.Gpu>> described = new LinkedHashMap<>();

  private GresConf(SiteFiles files, SiteDraft draft) {
    this.files = files;
    this.draft = draft;
  }

  static void read(SiteFiles files, SiteDraft draft) {
    GresConf reader = new GresConf(files, draft);
    files.unread(FileKind.GRES_CONF).forEach(file -> files.readOnce(file, reader::readFile));
    reader.described.forEach(GresConf::describe);
  }

  private void readFile(SourceFile file) {
    Ledger ledger = draft.ledger();
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      SlurmLine parsed = line.parse(SlurmLine::parse, ledger).orElse(null);
      if (parsed instanceof SlurmLine.Include include) {
        files.include(
            ledger.enter(SlurmSite.GRES, "", SlurmSite.INCLUDE, include.path().text(), line.span()),
            this::readFile);
      } else if (parsed instanceof SlurmLine.Pairs row) {
        String hosts =
            row.pairs().stream()
                .filter(pair -> pair.name().text().equalsIgnoreCase("NodeName"))
                .map(pair -> pair.value().text())
                .findAny()
                .orElse("");
        List<Written> settings = SlurmSite.enter(SlurmSite.GRES, hosts, line, row.pairs(), ledger);
        Map<String, Written> byName = new HashMap<>();
        settings.forEach(setting -> RULES.apply(byName, setting, ledger));
        if (file.path().matches(".*\\.conf\\.[0-9]+")) {
          settings.forEach(setting -> ledger.rule(setting.place(), ofTemplate()));
        } else if (value(byName, "NAME").equals(Optional.of("gpu"))) {
          Rules.attempt(settings.get(0), ledger, () -> addGpus(byName));
        }
      }
    }
  }

  /** Rocks copies gres.conf.N to the nodes whose host attribute names it. */
  private Verdict ofTemplate() {
    return draft.nodes().stream().anyMatch(node -> node.has(Node.GPUS))
        ? Verdict.dropped(
            "the files do not tell which nodes Rocks gives this template to",
            "Add its lines to gres.conf, each with a NodeName=.")
        : Verdict.notApplicable("a template of Rocks, and no node has GPUs");
  }

  private void addGpus(Map<String, Written> line) throws BadValue, SyntaxException {
    Optional<String> devices = value(line, "FILE").or(() -> value(line, "FILES"));
    int count =
        SettingValues.perNode(
            devices.isPresent()
                ? Integer.toString(HostLists.expand(devices.get()).size())
                : value(line, "COUNT").orElse("1"));
    Optional<String> ranges = value(line, "CORES").or(() -> value(line, "CPUS"));
    List<Integer> cores = ranges.isPresent() ? cores(ranges.get()) : List.of();
    List<Node.Gpu> gpus =
        Collections.nCopies(count, new Node.Gpu(value(line, "TYPE"), List.copyOf(cores)));
    Written hosts = line.get("NODENAME");
    Collection<SettingsDraft<Node>> nodes =
        hosts == null
            ? draft.nodes()
            : draft.knownNodes(HostLists.expand(hosts.value()), hosts.place()).stream()
                .flatMap(name -> draft.findNode(name).stream())
                .toList();
    for (SettingsDraft<Node> node : nodes) {
      if (node.has(Node.GPUS)) {
        described.computeIfAbsent(node, unused -> new ArrayList<>()).addAll(gpus);
      }
    }
  }

  static List<Integer> cores(String ranges) throws BadValue, SyntaxException {
    List<Integer> cores = new ArrayList<>();
    for (String core : HostLists.expand("[" + ranges.replaceAll("[\\[\\]]", "") + "]")) {
      cores.add(SettingValues.perNode(core));
    }
    return cores;
  }

  /** slurm.conf says how many of each type the node has; gres.conf, in which order and where. */
  private static void describe(SettingsDraft<Node> node, List<Node.Gpu> found) {
    List<Node.Gpu> declared = new ArrayList<>(node.list(Node.GPUS));
    List<Node.Gpu> gpus = new ArrayList<>();
    for (Node.Gpu gpu : found) {
      declared.stream()
          .filter(
              each ->
                  each.type().isEmpty() || gpu.type().isEmpty() || each.type().equals(gpu.type()))
          .findFirst()
          .ifPresent(
              match -> {
                declared.remove(match);
                gpus.add(new Node.Gpu(match.type().or(gpu::type), gpu.cores()));
              });
    }
    gpus.addAll(declared);
    node.set(Node.GPUS, List.copyOf(gpus), node.origin(Node.GPUS).orElseThrow());
  }

  private static Optional<String> value(Map<String, Written> line, String name) {
    return Optional.ofNullable(line.get(name)).map(Written::value);
  }
}
