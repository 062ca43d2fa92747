package org.qferry.dialects.lsf.site;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;

/** The hosts of lsf.cluster and lsb.hosts. */
final class LsfHosts {
  static final String LOAD_INDEXES = "r15s r1m r15m ut pg io ls it tmp swp mem";
  static final Verdict LOAD =
      Verdict.dropped(
          "Slurm counts CPUs and memory, and does not look at load",
          "Confine jobs to what they ask for with TaskPlugin=task/cgroup.");
  static final Verdict WINDOW =
      Verdict.dropped(
          "Slurm has no windows of time",
          "Use a daily reservation, or change the partition's State from cron.");

  private final SiteDraft draft;
  private final Ledger ledger;
  private final Map<String, String> speeds = new HashMap<>();
  private final Rules<SettingsDraft<Node>> clusterColumns;
  private final Rules<SettingsDraft<Node>> batchColumns;

  LsfHosts(SiteDraft draft) {
    this.draft = draft;
    this.ledger = draft.ledger();
    this.clusterColumns =
        new Rules<SettingsDraft<Node>>("a host in lsf.cluster")
            .on("type model", this::fact)
            .on(
                "RESOURCES",
                (node, s) -> resources(node, SettingValues.listed(s.value()), s.place()))
            .on("server", (node, s) -> ledger.follows(s.place(), node.origin()))
            .notApplicable(
                "it guides only lsrun and its kin, not batch jobs",
                LOAD_INDEXES + " nd REXPRI RUNWINDOW RUN_WINDOW");
    this.batchColumns =
        new Rules<SettingsDraft<Node>>("a host in lsb.hosts")
            .on("MXJ", this::slots)
            .on(
                "JL/U",
                (node, s) ->
                    draft
                        .policy()
                        .quotas()
                        .add(
                            new Quota(
                                Scope.of(Scope.Dimension.HOST, node.name())
                                    .and(Scope.Dimension.USER, Scope.EACH),
                                Quota.Measure.CPUS,
                                SettingValues.count(s.value()),
                                s.place())))
            .rule(LOAD_INDEXES, LOAD)
            .rule("DISPATCH_WINDOW", WINDOW)
            .dropped(
                "MIG CHKPNT EXIT_RATE",
                "Slurm neither moves nor checkpoints jobs, nor counts their failures",
                "See HealthCheckProgram and JobRequeue.")
            .notApplicable("Slurm binds tasks with TaskPlugin", "AFFINITY");
  }

  void readModels(ConfigSection table) {
    for (ConfigSection.Row row : table.rows("MODELNAME", ledger)) {
      row.get("CPUFACTOR")
          .ifPresent(factor -> speeds.put(row.key().value(), factor.setting().value()));
      Verdict verdict =
          Verdict.notApplicable(
              "Slurm keeps no table of models, and does not scale times by speed");
      ledger.rule(row.key().place(), verdict);
      row.entries().forEach(entry -> ledger.rule(entry.setting().place(), verdict));
    }
  }

  /**
   * How many times as long a run limit is on the slowest node, unless it is the same on all.
   *
   * @param reference the host or model that the limit is for; if absent, any host may be
   */
  Optional<Double> stretch(Optional<String> reference) {
    Stream<String> named =
        reference
            .flatMap(
                name ->
                    Optional.ofNullable(speeds.get(name))
                        .or(() -> draft.findNode(name).flatMap(LsfHosts::speed)))
            .stream();
    DoubleSummaryStatistics all =
        Stream.concat(named, draft.nodes().stream().flatMap(node -> speed(node).stream()))
            .filter(text -> text.matches("[0-9]{1,9}(\\.[0-9]*)?"))
            .mapToDouble(Double::parseDouble)
            .filter(speed -> speed > 0)
            .summaryStatistics();
    return all.getMax() > all.getMin()
        ? Optional.of(all.getMax() / all.getMin())
        : Optional.empty();
  }

  private static Optional<String> speed(SettingsDraft<Node> node) {
    return node.get(Node.FACTS).map(facts -> facts.get("cpuf"));
  }

  void readCluster(ConfigSection table) {
    for (ConfigSection.Row row : table.rows("HOSTNAME", ledger)) {
      Written name = row.key();
      if (row.get("server").filter(server -> server.setting().value().equals("0")).isPresent()) {
        ledger.rule(name.place(), Verdict.notApplicable("a client, which runs no jobs"));
        row.entries().forEach(entry -> ledger.follows(entry.setting().place(), name.place()));
      } else {
        Rules.attempt(name, ledger, () -> define(row));
      }
    }
  }

  private void define(ConfigSection.Row row) throws BadValue, SyntaxException {
    Written hosts = row.key();
    for (String name :
        hosts.value().contains("[") ? draft.newNames(hosts.value()) : List.of(hosts.value())) {
      if (draft.hasNode(name)) {
        ledger.report(
            SiteCode.DEFINED_TWICE.warning(
                hosts.place(), "host " + name + " is already listed; this line's values count"));
      }
      if (!draft.site().has(Site.SERVER_NAME)) {
        draft.site().set(Site.SERVER_NAME, name, hosts.place());
      }
      SettingsDraft<Node> node = draft.node(name, hosts.place());
      row.entries().forEach(entry -> clusterColumns.apply(node, entry.setting(), ledger));
    }
  }

  private void fact(SettingsDraft<Node> node, Written setting) {
    if (setting.value().equals("!")) {
      ledger.rule(setting.place(), Verdict.notApplicable("it is found out when the host starts"));
    } else {
      node.put(
          Node.FACTS, setting.name().toLowerCase(Locale.ROOT), setting.value(), setting.place());
      Optional.ofNullable(speeds.get(setting.value()))
          .filter(speed -> setting.name().equalsIgnoreCase("model"))
          .ifPresent(speed -> node.put(Node.FACTS, "cpuf", speed, setting.place()));
    }
  }

  /** {@code ib !bigmem scratch=100 os=sl6} */
  static void resources(SettingsDraft<Node> node, List<String> words, Origin from) throws BadValue {
    for (String word : words) {
      String[] pair = word.split("=", 2);
      if (pair.length == 2) {
        amount(node, pair[0], pair[1], from);
      } else {
        node.add(Node.FEATURES, List.of(word.replaceFirst("^!", "")), from);
      }
      if (word.startsWith("!")) {
        node.ledger()
            .rule(
                from,
                Verdict.approximated(
                        "jobs that do not ask for " + word.substring(1) + " may use the host too")
                    .withRemedy("Give it a partition of its own."));
      }
    }
  }

  static void amount(SettingsDraft<Node> node, String resource, String value, Origin from)
      throws BadValue {
    if (!value.matches("[0-9]+")) {
      node.put(Node.FACTS, resource, value, from);
    } else {
      node.put(Node.COUNTED, resource, (long) SettingValues.count(value), from);
    }
  }

  /** A host's own row counts, then its group's, type's or model's, then the default. */
  void readBatch(List<ConfigSection> tables, Groups groups) {
    List<ConfigSection.Row> rows =
        tables.stream().flatMap(table -> table.rows("HOST_NAME", ledger).stream()).toList();
    boolean hostsKnown = !draft.nodes().isEmpty();
    Map<SettingsDraft<Node>, ConfigSection.Row> governing = new LinkedHashMap<>();
    for (ConfigSection.Row row : rows) {
      Written name = row.key();
      Verdict unused = Verdict.notApplicable("it applies to no host");
      ledger.ruleIfUnused(name.place(), unused);
      row.entries().forEach(entry -> ledger.ruleIfUnused(entry.setting().place(), unused));
      if (!hostsKnown && !name.value().equals("default") && !groups.has(name.value())) {
        Rules.attempt(
            (site, s) -> site.newNames(s.value()).forEach(host -> site.node(host, s.place())),
            draft,
            name,
            ledger);
      }
      draft.findNode(name.value()).ifPresent(node -> governing.put(node, row));
    }
    for (ConfigSection.Row row : rows) {
      if (!row.key().value().equals("default") && draft.findNode(row.key().value()).isEmpty()) {
        Rules.attempt(
            (map, s) -> covered(s, groups).forEach(node -> map.putIfAbsent(node, row)),
            governing,
            row.key(),
            ledger);
      }
    }
    rows.stream()
        .filter(row -> row.key().value().equals("default"))
        .forEach(row -> draft.nodes().forEach(node -> governing.putIfAbsent(node, row)));
    for (SettingsDraft<Node> node : draft.nodes()) {
      ConfigSection.Row row = governing.get(node);
      if (row != null) {
        ledger.follows(row.key().place(), node.origin());
        row.entries().forEach(entry -> batchColumns.apply(node, entry.setting(), ledger));
      } else if (!rows.isEmpty()) {
        node.set(Node.CPUS, 0, LsfSite.DEFAULT);
      }
      node.offer(Node.CPUS, 1, LsfSite.DEFAULT);
    }
  }

  private List<SettingsDraft<Node>> covered(Written name, Groups groups) throws SyntaxException {
    List<SettingsDraft<Node>> byFact =
        groups.has(name.value())
            ? List.of()
            : draft.nodes().stream()
                .filter(node -> node.get(Node.FACTS).orElse(Map.of()).containsValue(name.value()))
                .toList();
    return !byFact.isEmpty() || speeds.containsKey(name.value())
        ? byFact
        : groups.resolve(List.of(name.value()), name.place()).names().stream()
            .flatMap(host -> draft.findNode(host).stream())
            .toList();
  }

  private void slots(SettingsDraft<Node> node, Written setting) throws BadValue {
    if (setting.value().equals("!")) {
      ledger.follows(setting.place(), node.origin(Node.CPUS).orElse(node.origin()));
    } else {
      node.set(Node.CPUS, SettingValues.perNode(setting.value()), setting.place());
    }
  }
}
