package org.qferry.dialects.slurm.site;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.inventory.Inventory;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.site.Pair;
import org.qferry.grammars.site.SlurmLine;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Sourced;

/** Reads a Slurm site, with Slurm 22.05's defaults made explicit. */
public final class SlurmSite {
  static final Origin DEFAULT = new Origin.Default("Slurm");

  /** The sections that the ledger files settings under. */
  public static final String CLUSTER = "slurm.conf";

  public static final String NODE = "NodeName";
  public static final String PARTITION = "PartitionName";
  static final String POWER_ACTION = "PowerAction";
  public static final String GRES = "gres.conf";
  public static final String CGROUP = "cgroup.conf";
  public static final String INCLUDE = "Include";

  private static final List<String> SECTIONS =
      List.of(NODE, PARTITION, "NodeSet", "DownNodes", "FrontendName", POWER_ACTION);

  private final SiteFiles files;
  private final SiteDraft draft;
  private final Ledger ledger;
  private final SlurmNodes nodes;
  private final SlurmPartitions partitions;
  private final SlurmParameters cluster;

  private SlurmSite(SiteFiles files, SiteDraft draft) {
    this.files = files;
    this.draft = draft;
    this.ledger = draft.ledger();
    this.nodes = new SlurmNodes(draft);
    this.partitions = new SlurmPartitions(draft, nodes);
    this.cluster = new SlurmParameters(draft);
  }

  public static void read(SiteFiles files, SiteDraft draft) {
    if (mainFiles(files).isEmpty()) {
      // Bare reports of hardware say nothing about scheduling, so Slurm's defaults do not apply.
      Inventory.read(files, draft);
    } else {
      new SlurmSite(files, draft).read();
    }
  }

  /** The files to start from: slurm.conf, or failing that whatever looks like a part of it. */
  public static List<SourceFile> mainFiles(SiteFiles files) {
    List<SourceFile> all =
        files.all().stream()
            .filter(f -> files.kind(f).equals(Optional.of(FileKind.SLURM_CONF)))
            .toList();
    return all.stream()
        .filter(file -> SiteFiles.baseName(file.path()).equalsIgnoreCase("slurm.conf"))
        .min(Comparator.comparingInt(file -> file.path().length()))
        .map(List::of)
        .orElse(all);
  }

  private void read() {
    mainFiles(files).forEach(file -> files.readOnce(file, this::readFile));
    Inventory.read(files, draft);
    nodes.finish();
    GresConf.read(files, draft);
    cluster.finish();
    partitions.finish();
    files.take(FileKind.JOB_SUBMIT).forEach(file -> JobSubmitTable.read(file, draft));
    SacctmgrScript.read(files.take(FileKind.ACCOUNTS_SCRIPT), files.all(), qualities(), draft);
    SlurmPreemption.read(this::withAccounting, partitions.values("PreemptMode"), draft);
    files.take(FileKind.RESERVATIONS_SCRIPT).forEach(file -> ScontrolScript.read(file, draft));
    files.take(FileKind.SLURM_COMPANION).forEach(this::readCompanion);
    files.take(FileKind.TORQUE_HOOK);
    cluster
        .programs()
        .forEach(
            program ->
                files
                    .find(program.place().path(), program.value())
                    .ifPresent(file -> files.readOnce(file, unused -> {})));
  }

  /** Each partition's QOS, as it will be once the includes for accounting are switched on. */
  private Map<String, String> qualities() {
    Map<String, String> byPartition = partitions.qualities();
    for (SourceFile file : files.unread(FileKind.SLURM_COMPANION)) {
      String name = SiteFiles.baseName(file.path());
      if (!name.startsWith(AccountingFiles.FOR_PARTITION)) {
        continue;
      }
      String partition = name.substring(AccountingFiles.FOR_PARTITION.length());
      valueIn(file, "QOS")
          .filter(qos -> draft.findQueue(partition).isPresent())
          .ifPresent(qos -> byPartition.putIfAbsent(partition, qos.value()));
    }
    return byPartition;
  }

  /** A setting of the cluster, as it will be once the includes for accounting are switched on. */
  private Optional<Sourced<String>> withAccounting(String key) {
    return files.unread(FileKind.SLURM_COMPANION).stream()
        .filter(file -> SiteFiles.baseName(file.path()).equals(AccountingFiles.MAIN))
        .flatMap(file -> valueIn(file, key).stream())
        .findFirst()
        .or(() -> cluster.value(key));
  }

  private Optional<Sourced<String>> valueIn(SourceFile file, String key) {
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      if (line.parse(SlurmLine::parse, ledger).orElse(null) instanceof SlurmLine.Pairs row) {
        for (Pair pair : row.pairs()) {
          if (pair.name().text().equalsIgnoreCase(key)) {
            return Optional.of(new Sourced<>(pair.value().text(), line.span(pair)));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Only cgroup.conf has lost keys, so each of the others is one entry in the ledger. */
  private void readCompanion(SourceFile file) {
    String name = SiteFiles.baseName(file.path());
    if (!name.equals(CGROUP)) {
      ledger.enter(name, "", name, "", file.top());
      return;
    }
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      if (line.parse(SlurmLine::parse, ledger).orElse(null) instanceof SlurmLine.Pairs row) {
        enter(CGROUP, "", line, row.pairs(), ledger);
      }
    }
  }

  private void readFile(SourceFile file) {
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      SlurmLine parsed = line.parse(SlurmLine::parse, ledger).orElse(null);
      if (parsed instanceof SlurmLine.Include include) {
        String path =
            include.path().text().replace("%c", draft.site().get(Site.CLUSTER_NAME).orElse("%c"));
        files.include(ledger.enter(CLUSTER, "", INCLUDE, path, line.span()), this::readFile);
      } else if (parsed instanceof SlurmLine.Pairs row) {
        readPairs(line, row.pairs());
      }
    }
  }

  private void readPairs(Line line, List<Pair> pairs) {
    Pair head = pairs.get(0);
    String section =
        SECTIONS.stream().filter(head.name().text()::equalsIgnoreCase).findAny().orElse(CLUSTER);
    List<Written> settings =
        enter(section, section.equals(CLUSTER) ? "" : head.value().text(), line, pairs, ledger);
    switch (section) {
      case NODE -> nodes.define(settings);
      case PARTITION -> partitions.define(settings);
      case "NodeSet" -> nodes.defineSet(settings);
      case "DownNodes" -> nodes.markDown(settings);
      case CLUSTER -> settings.forEach(cluster::set);
      default -> {}
    }
  }

  static List<Written> enter(
      String section, String subject, Line line, List<Pair> pairs, Ledger ledger) {
    return pairs.stream()
        .map(
            pair ->
                ledger.enter(
                    section,
                    subject,
                    pair.name().text(),
                    pair.value().text().replace("\\#", "#"),
                    line.span(pair)))
        .toList();
  }

  /** A line's settings on top of those of the DEFAULT lines before it, less its first. */
  static Map<String, Written> over(Map<String, Written> defaults, List<Written> line) {
    Map<String, Written> all = new LinkedHashMap<>(defaults);
    for (Written setting : line.subList(1, line.size())) {
      all.remove(SettingValues.upper(setting.name()));
      all.put(SettingValues.upper(setting.name()), setting);
    }
    return all;
  }

  /** For keys that Slurm knows and the model has no use for. */
  static <T> Rules.Action<T> passedOn() {
    return (target, setting) -> {};
  }
}
