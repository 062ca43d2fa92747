package org.qferry.dialects.lsf.site;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.inventory.Inventory;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Reads an Openlava or LSF site. */
public final class LsfSite {
  static final Origin DEFAULT = new Origin.Default("Openlava");

  private final SiteDraft draft;
  private final Ledger ledger;
  private final List<ConfigSection> sections = new ArrayList<>();

  private LsfSite(SiteDraft draft) {
    this.draft = draft;
    this.ledger = draft.ledger();
  }

  public static void read(SiteFiles files, SiteDraft draft) {
    new LsfSite(draft).read(files);
  }

  /**
   * Sections are taken by kind, whichever file has them, so that a name is defined before its use.
   */
  private void read(SiteFiles files) {
    setOwnBehaviour(draft.site());
    files.take(FileKind.LSF_CONF).forEach(file -> LsfParameters.readConf(file, draft));
    files
        .take(FileKind.LSF_SECTIONS)
        .forEach(file -> sections.addAll(ConfigSection.of(file, ledger)));
    take("PARAMETERS CLUSTERADMINS").forEach(section -> LsfParameters.read(section, draft));
    take("CLUSTER").forEach(this::readClusterName);

    LsfHosts hosts = new LsfHosts(draft);
    take("HOSTMODEL").forEach(hosts::readModels);
    take("HOSTTYPE RESOURCE")
        .forEach(
            section ->
                section.ruleOnAll(
                    Verdict.notApplicable("Slurm needs no list of the names that hosts may use"),
                    ledger));
    List<ConfigSection> hostTables = take("HOST");
    hostTables.stream().filter(table -> table.hasColumn("HOSTNAME")).forEach(hosts::readCluster);
    List<SourceFile> reports = files.take(FileKind.LSHOSTS);
    boolean addsNodes = draft.nodes().isEmpty();
    reports.forEach(file -> LshostsOutput.read(file, draft, addsNodes));
    Inventory.read(files, draft);
    take("RESOURCEMAP").forEach(new ResourceMap(draft)::read);
    Groups hostGroups = Groups.ofHosts(draft);
    take("HOSTGROUP").forEach(hostGroups::define);
    hosts.readBatch(
        hostTables.stream().filter(table -> !table.hasColumn("HOSTNAME")).toList(), hostGroups);

    Groups userGroups = Groups.ofUsers(draft);
    take("USERGROUP").forEach(userGroups::define);
    LsfLimits limits = new LsfLimits(draft, userGroups);
    take("USER").forEach(limits::readUsers);
    draft.policy().quotas().startSet();
    LsfQueues queues = new LsfQueues(draft, hostGroups, userGroups);
    take("QUEUE").forEach(queues::read);
    queues.finish();
    take("LIMIT").forEach(limits::readLimit);
    ruleOnScaledTimes(hosts);
    sections.forEach(
        section ->
            section.ruleOnAll(
                Verdict.dropped(
                    "sections of kind " + section.title() + " are not converted",
                    "Carry it over by hand."),
                ledger));
  }

  /**
   * Without ABS_RUNLIMIT, a run limit is for a host of one speed, and is longer on a slower one.
   */
  private void ruleOnScaledTimes(LsfHosts hosts) {
    if (ledger.settings().stream()
        .anyMatch(
            s -> s.name().equalsIgnoreCase("ABS_RUNLIMIT") && SettingValues.isTrue(s.value()))) {
      return;
    }
    Map<Optional<String>, Optional<Double>> stretches = new HashMap<>();
    for (Written setting : ledger.settings()) {
      if (setting.name().equalsIgnoreCase("RUNLIMIT")
          || setting.name().equalsIgnoreCase("ABS_RUNLIMIT")) {
        stretches
            .computeIfAbsent(
                setting.value().contains("/")
                    ? Optional.of(setting.value().replaceFirst(".*/", ""))
                    : Optional.empty(),
                hosts::stretch)
            .ifPresent(
                factor ->
                    ledger.rule(
                        setting.place(),
                        Verdict.approximated(
                                String.format(
                                    Locale.ROOT,
                                    "a time limit is the same on every node, where the slowest gave a job up to %.1f times as long",
                                    factor))
                            .withRemedy(
                                "Raise the limits, or give the slow nodes a partition of their own.")));
      }
    }
  }

  private static void setOwnBehaviour(SettingsDraft<Site> site) {
    site.set(Site.ROOT_MAY_NOT_SUBMIT, true, DEFAULT);
    site.set(Site.FIRST_JOB_NUMBER, 101L, DEFAULT);
    site.set(Site.MAX_ARRAY_ELEMENTS, 1000, DEFAULT);
    site.set(Site.KEEP_FINISHED, Duration.ofHours(1), DEFAULT);
    site.set(Site.KILL_DELAY, Duration.ofSeconds(10), DEFAULT);
    site.set(Placing.MEMORY_IS_CONSUMED, true, DEFAULT);
    site.set(Placing.NODE_CHOICE, Placing.NodeChoice.IN_ORDER, DEFAULT);
    site.set(Placing.PASSING, Placing.Passing.ALWAYS, DEFAULT);
    site.set(Placing.OVER_QUOTA_REFUSED, true, DEFAULT);
    site.set(Policy.ALL_GROUPS_COUNT, true, DEFAULT);
    site.set(Policy.NAMES_MAY_BE_UNIX_GROUPS, true, DEFAULT);
    site.set(Placing.EXCLUSIVE_ONLY_WHERE_ALLOWED, true, DEFAULT);
    site.set(
        Placing.UNFIT_WAITS, List.copyOf(EnumSet.complementOf(EnumSet.of(Need.CPUS))), DEFAULT);
  }

  private List<ConfigSection> take(String kinds) {
    List<String> wanted = SettingValues.names(kinds);
    List<ConfigSection> taken =
        sections.stream().filter(section -> wanted.contains(section.kind())).toList();
    sections.removeIf(section -> wanted.contains(section.kind()));
    return taken;
  }

  private void readClusterName(ConfigSection section) {
    for (ConfigSection.Row row : section.rows("CLUSTERNAME", ledger)) {
      draft.site().offer(Site.CLUSTER_NAME, row.key().value(), row.key().place());
      row.entries()
          .forEach(
              entry ->
                  ledger.rule(
                      entry.setting().place(),
                      Verdict.notApplicable("a setting of LSF's daemons")));
    }
  }
}
