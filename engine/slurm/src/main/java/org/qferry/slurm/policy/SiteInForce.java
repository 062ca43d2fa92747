package org.qferry.slurm.policy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Settings;
import org.qferry.sites.convert.slurm.policy.LicenceCounters;
import org.qferry.slurm.command.SlurmFields;

/**
 * The site that commands see: what Slurm holds, and from the old files only what it has no place
 * for.
 *
 * @param isHandWritten whether Slurm lacks the job_submit.lua that convert makes of the old site.
 *     Then the old routes, lists and defaults stand.
 * @param missing the old site's limits that Slurm does not enforce
 */
public record SiteInForce(
    Site site, LiveLimits limits, boolean isHandWritten, List<Counter> missing) {
  public static SiteInForce of(Converted base, LiveSlurm live) {
    Site old = base.old();
    Site read = live.policy().read();
    boolean isHandWritten = live.policy().table().isEmpty() && base.policy().table().isPresent();
    LiveLimits limits = new LiveLimits(live, read);
    OldNames names = new OldNames(old, live.policy().partitions().keySet());
    NodeMerge hosts = new NodeMerge(base, live);
    List<Node> nodes = hosts.nodes();
    QuotaMerge quotas = new QuotaMerge(base, names, limits);

    Site site = new Site(old.dialect(), old.settings(), nodes, old.queues());
    if (live.showsPartitions()) {
      site = new QueueMerge(base, live, read, nodes, isHandWritten).into(site);
    }
    site = quotas.into(site, isHandWritten);
    Settings<Site> settings =
        new UserMerge(base, live, read, names, isHandWritten).into(site.settings());
    if (old.has(Site.HOST_GROUPS)) {
      settings = Drift.set(settings, Site.HOST_GROUPS, Optional.of(hosts.hostGroups(nodes)));
    }
    settings = withJobLimits(withLicences(settings, live.policy()), live.database());
    if (!isHandWritten) {
      settings = withClusterSettings(settings, base, live.policy(), read);
    }
    if (live.showsPartitions()
        && (!isHandWritten || !old.has(Site.DEFAULT_QUEUES))
        && new Drift<>(base.queues().settings(), read.settings()).in(Site.DEFAULT_QUEUES)) {
      settings =
          Drift.set(
              settings,
              Site.DEFAULT_QUEUES,
              read.get(Site.DEFAULT_QUEUES).map(all -> all.stream().map(names::queue).toList()));
    }
    site = withScheduling(new Site(site.dialect(), settings, nodes, site.queues()), old);
    return new SiteInForce(
        WrittenInForce.update(base, site), limits, isHandWritten, quotas.missing());
  }

  /** The old site's kinds of limit on a single job that no longer hold, in words. */
  public List<String> boundsNotInSlurm(Converted base) {
    Site old = base.old();
    return Stream.concat(
            old.get(Placing.MAXIMUM).stream(),
            old.queues().stream().flatMap(queue -> Stream.of(queue.minimum(), queue.maximum())))
        .flatMap(bounds -> bounds.keys().stream())
        .filter(key -> !isHandWritten && QueueMerge.NOT_IN_SLURM.contains(key))
        .map(key -> key.id().replace('_', ' ').replace("cpu", "CPU"))
        .distinct()
        .toList();
  }

  /** Slurm can only stop each partition. The queues' own switches then show as they were. */
  private static Site withScheduling(Site site, Site old) {
    if (!old.is(Site.STOPPED)
        || !site.queues().stream().allMatch(queue -> queue.is(Queue.STOPPED))) {
      return new Site(
          site.dialect(), site.settings().without(Site.STOPPED), site.nodes(), site.queues());
    }
    Site stopped = site;
    for (Queue before : old.queues()) {
      stopped =
          stopped.withQueue(
              before.name(),
              queue -> queue.with(Queue.STOPPED, before.is(Queue.STOPPED), SlurmPolicy.SLURM));
    }
    return stopped;
  }

  private static Settings<Site> withLicences(Settings<Site> site, SlurmPolicy live) {
    Map<String, Long> pools = new LinkedHashMap<>(live.licences());
    pools.keySet().removeIf(name -> name.startsWith(LicenceCounters.PREFIX));
    Map<String, Long> counted = new LinkedHashMap<>();
    for (String name : site.get(Site.COUNTED).orElse(Map.of()).keySet()) {
      Optional.ofNullable(pools.remove(SlurmNames.licence(name)))
          .ifPresent(size -> counted.put(name, size));
    }
    counted.putAll(pools);
    return Drift.set(site, Site.COUNTED, Optional.of(counted).filter(all -> !all.isEmpty()));
  }

  /** convert gives them to the root account, from which every association has them. */
  private static Settings<Site> withJobLimits(Settings<Site> site, AccountingDatabase database) {
    Optional<AccountingDatabase.Row> root = database.association("root", "");
    Map<Quota.Measure, Long> held = new TreeMap<>();
    root.flatMap(row -> SlurmFields.time(row.get("MaxWall")))
        .ifPresent(time -> held.put(Quota.Measure.WALLTIME_SECONDS, time.toSeconds()));
    root.flatMap(row -> row.limit(AccountingDatabase.CPUS_OF_EACH_JOB))
        .ifPresent(cpus -> held.put(Quota.Measure.CPUS, cpus));
    List<Quota> limits = new ArrayList<>(site.list(Policy.JOB_LIMITS));
    limits.removeIf(quota -> !held.remove(quota.measure(), quota.limit()));
    held.forEach(
        (measure, most) ->
            limits.add(new Quota(new Scope(Map.of()), measure, most, SlurmPolicy.SLURM)));
    return Drift.set(
        site, Policy.JOB_LIMITS, Optional.of(List.copyOf(limits)).filter(all -> !all.isEmpty()));
  }

  private static Settings<Site> withClusterSettings(
      Settings<Site> site, Converted base, SlurmPolicy live, Site read) {
    Settings<Site> merged =
        new Drift<>(base.queues().settings(), read.settings())
            .follow(site, List.of(Site.MAX_ARRAY_RUNNING));
    if (!Profiles.has(base.old(), Trait.LEGACY)) {
      return Drift.set(
          merged, Site.MAX_ARRAY_INDEX, number(live.setting("MaxArraySize")).map(size -> size - 1));
    }
    if (site.has(Site.MAX_QUEUED)) {
      merged = Drift.set(merged, Site.MAX_QUEUED, number(live.setting("MaxJobCount")));
    }
    merged =
        Drift.set(
            merged,
            Site.MAX_ARRAY_ELEMENTS,
            number(
                SlurmFields.pairs(live.setting("SchedulerParameters"), ",")
                    .getOrDefault("max_array_tasks", "")));
    boolean hidesJobs = live.setting("PrivateData").contains("jobs");
    return hidesJobs == base.policy().setting("PrivateData").contains("jobs")
        ? merged
        : merged.with(Site.HIDE_OTHERS_JOBS, hidesJobs, SlurmPolicy.SLURM);
  }

  private static Optional<Integer> number(String text) {
    return Optional.of(text).filter(digits -> digits.matches("[0-9]{1,9}")).map(Integer::valueOf);
  }
}
