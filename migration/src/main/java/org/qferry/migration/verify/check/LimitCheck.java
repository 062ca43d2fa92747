package org.qferry.migration.verify.check;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.SlurmLimit;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.text.English;
import org.qferry.scheduler.policy.Quotas;
import org.qferry.sites.convert.slurm.policy.LicenceCounters;
import org.qferry.slurm.command.SlurmFields;

/**
 * Compares the limits on jobs that run together. Limits are not matched by name. Instead some kinds
 * of job take all that they may, one after another, under each system's limits: first each kind by
 * itself, and then all the kinds that any one limit counts together.
 */
public final class LimitCheck {
  private static final long UNLIMITED = Long.MAX_VALUE;
  private static final int MOST_JOBS_SHOWN = 3;
  private static final String CPU_MINUTES = SlurmLimit.MINUTES_OF + "cpu";

  private final OldSystem old;
  private final LiveCluster cluster;
  private final Differences differences;
  private final Quotas quotas;
  private final Map<String, Set<String>> licenceMeasures = new HashMap<>();

  /** Old limits that some kinds of job together have shown to differ, and in which direction. */
  private final Set<List<Object>> reported = new HashSet<>();

  /**
   * A limit of either system.
   *
   * @param counter equal for the jobs that it counts together
   * @param binds false if jobs only count towards it
   */
  private record Cap<S>(Object counter, String measure, long most, boolean binds, S source) {}

  /** A kind of job, with its limits in one measure. */
  private record Kind(Observation job, List<Cap<Origin>> old, List<Cap<Citation>> slurm) {}

  /**
   * @param takers the kinds that got something
   * @param full the limits that were reached
   */
  private record Filling<S>(long total, List<Kind> takers, List<S> full) {}

  public LimitCheck(OldSystem old, LiveCluster cluster, Differences differences) {
    this.old = old;
    this.cluster = cluster;
    this.differences = differences;
    quotas = new Quotas(old.index());
  }

  public static Citation cited(SlurmLimit limit) {
    return new Citation("slurmdbd", limit.command());
  }

  /**
   * @param others further jobs, which show what a licence counts
   */
  public void check(List<Observation> jobs, List<Observation> others) {
    Stream.concat(jobs.stream(), others.stream()).forEach(this::learnLicences);
    Map<String, List<Cap<Citation>>> licences = new HashMap<>();
    Map<String, List<Kind>> byMeasure = new TreeMap<>();
    for (Observation job : jobs) {
      List<Cap<Origin>> before = withImplied(oldCaps(job));
      List<Cap<Citation>> after = new ArrayList<>(withImplied(slurmCaps(job)));
      addedLicences(job)
          .keySet()
          .forEach(
              name ->
                  after.addAll(licences.computeIfAbsent(name, unused -> licenceCaps(name, jobs))));
      Stream.concat(before.stream(), after.stream())
          .map(Cap::measure)
          .distinct()
          .forEach(
              measure ->
                  byMeasure
                      .computeIfAbsent(measure, unused -> new ArrayList<>())
                      .add(new Kind(job, in(measure, before), in(measure, after))));
    }
    byMeasure.forEach(this::check);
  }

  /** A submit filter can make a limit of a licence, by having each job take as much as its size. */
  private void learnLicences(Observation job) {
    Map<String, Long> sizes = new TreeMap<>(job.slurm().resources());
    sizes.put(SlurmLimit.JOBS, 1L);
    sizes.keySet().retainAll(Set.of(SlurmLimit.JOBS, "cpu", "node", "mem"));
    addedLicences(job)
        .forEach(
            (name, count) ->
                licenceMeasures
                    .computeIfAbsent(name, unused -> new TreeSet<>(sizes.keySet()))
                    .removeIf(measure -> !count.equals(sizes.get(measure))));
  }

  /** Those that the old site did not have. */
  private Map<String, Long> addedLicences(Observation job) {
    Map<String, Long> licences = job.slurm().licences();
    old.site()
        .get(Site.COUNTED)
        .orElse(Map.of())
        .keySet()
        .forEach(name -> licences.remove(SlurmNames.licence(name)));
    return licences;
  }

  /** Larger variants of a job that takes each licence, which show what the licence counts. */
  public List<Probe> ofLicences(List<Observation> jobs) {
    Set<List<String>> seen = new HashSet<>();
    return jobs.stream()
        .filter(
            job ->
                seen.addAll(
                    addedLicences(job).keySet().stream()
                        .map(name -> List.of(name, job.old().queue()))
                        .toList()))
        .flatMap(
            job ->
                Stream.of(Wish.CPUS_ON_ONE_NODE, Wish.NODES).map(size -> job.probe().with(size, 2)))
        .toList();
  }

  /**
   * If no job that may run tells two measures apart, it counts both: take those that the old site
   * limits so.
   */
  private List<Cap<Citation>> licenceCaps(String name, List<Observation> jobs) {
    long most = cluster.site().get(Site.COUNTED).orElse(Map.of()).getOrDefault(name, 0L);
    List<Set<Cap<Origin>>> ofTakers =
        jobs.stream()
            .filter(job -> addedLicences(job).containsKey(name))
            .map(
                job ->
                    oldCaps(job).stream()
                        .filter(cap -> cap.most() == most)
                        .collect(Collectors.toSet()))
            .toList();
    // One pool stands for a limit that counts all who take from it, rather than each one's own.
    Set<Cap<Origin>> any = ofTakers.stream().flatMap(Set::stream).collect(Collectors.toSet());
    List<Cap<Origin>> shared =
        any.stream().filter(cap -> ofTakers.stream().allMatch(caps -> caps.contains(cap))).toList();
    List<String> alike = (shared.isEmpty() ? any : shared).stream().map(Cap::measure).toList();
    Set<String> possible = licenceMeasures.getOrDefault(name, Set.of());
    List<String> measures = possible.stream().filter(alike::contains).toList();
    if (measures.isEmpty()) {
      measures = List.of(possible.stream().findFirst().orElse("licence " + name));
    }
    Citation line =
        new Citation(
            differences.ofSetting("Licenses").get(0).place(), "Licenses=" + name + ":" + most);
    return measures.stream().map(measure -> new Cap<>(name, measure, most, true, line)).toList();
  }

  private static <S> List<Cap<S>> in(String measure, List<Cap<S>> caps) {
    return caps.stream().filter(cap -> cap.measure().equals(measure)).toList();
  }

  /** No more jobs run than may be in the queue. */
  private static <S> List<Cap<S>> withImplied(List<Cap<S>> caps) {
    return Stream.concat(
            caps.stream(),
            in(SlurmLimit.SUBMITTED, caps).stream()
                .map(
                    cap ->
                        new Cap<>(
                            cap.counter(), SlurmLimit.JOBS, cap.most(), cap.binds(), cap.source())))
        .toList();
  }

  private List<Cap<Origin>> oldCaps(Observation job) {
    List<Cap<Origin>> caps = new ArrayList<>();
    for (Map.Entry<Quota, Scope> rule : quotas.rulesFor(job.old().credentials()).inForce()) {
      Quota quota = rule.getKey();
      String measure =
          switch (quota.measure()) {
            case JOBS -> SlurmLimit.JOBS;
            case CPUS, CPU_EQUIVALENTS -> "cpu";
            case NODES -> "node";
            case MEGABYTES -> "mem";
            case CPU_SECONDS -> CPU_MINUTES;
            case ELIGIBLE_JOBS -> SlurmLimit.ACCRUING;
            case UNFINISHED_JOBS, WAITING_JOBS -> SlurmLimit.SUBMITTED;
            default -> English.of(quota.measure());
          };
      long most =
          measure.equals(CPU_MINUTES)
              ? SlurmFields.minutes(Duration.ofSeconds(quota.limit()))
              : quota.limit();
      caps.add(new Cap<>(rule, measure, most, true, quota.origin()));
    }
    Queue queue = old.site().queue(job.old().queue()).orElseThrow();
    BiConsumer<Optional<Sourced<Integer>>, List<String>> queued =
        (limit, counter) ->
            limit.ifPresent(
                most ->
                    caps.add(
                        new Cap<>(
                            counter, SlurmLimit.SUBMITTED, most.value(), true, most.origin())));
    queued.accept(old.site().sourced(Site.MAX_QUEUED), List.of());
    queued.accept(queue.sourced(Queue.MAX_QUEUED), List.of(queue.name()));
    queued.accept(
        queue.sourced(Queue.MAX_QUEUED_PER_USER), List.of(queue.name(), job.probe().user().user()));
    return caps;
  }

  private List<Cap<Citation>> slurmCaps(Observation job) {
    return cluster.limitsOn(job.slurm()).stream()
        .filter(limit -> !limit.isPerJob())
        .map(
            limit ->
                new Cap<>(
                    List.of(limit.holder(), limit.setting(), limit.counter()),
                    limit.measure(),
                    limit.most(),
                    limit.binds(),
                    cited(limit)))
        .toList();
  }

  private void check(String measure, List<Kind> kinds) {
    Map<Object, List<Kind>> together = new LinkedHashMap<>();
    for (Kind kind : kinds) {
      if (agree(measure, List.of(kind))) {
        Stream.concat(kind.old().stream(), kind.slurm().stream())
            .filter(Cap::binds)
            .forEach(
                cap ->
                    together.computeIfAbsent(cap.counter(), unused -> new ArrayList<>()).add(kind));
      }
    }
    together.values().forEach(some -> agree(measure, some));
  }

  private boolean agree(String measure, List<Kind> kinds) {
    Filling<Origin> before = fill(kinds, Kind::old);
    Filling<Citation> after = fill(kinds, Kind::slurm);
    boolean looser = after.total() > before.total();
    // Where Slurm's database lets more jobs in, its submit filter may not: arrays try that.
    if (before.total() == after.total() || (looser && measure.equals(SlurmLimit.SUBMITTED))) {
      return true;
    }
    if (kinds.size() > 1 && !reported.add(List.of(Set.copyOf(before.full()), looser))) {
      return false;
    }
    List<Kind> takers = looser ? after.takers() : before.takers();
    Observation first = (takers.isEmpty() ? kinds : takers).get(0).job();
    List<Origin> rules = new ArrayList<>(before.full());
    if (!looser) {
      // A limit that now holds for more jobs than it did.
      old.site().list(Policy.QUOTAS).stream()
          .filter(quota -> quota.limit() == after.total() && rules.isEmpty())
          .map(Quota::origin)
          .toList()
          .forEach(rules::add);
      // And the one that a full pool of licences stands for, which may count otherwise than it did.
      old.site().list(Policy.QUOTAS).stream()
          .filter(LicenceCounters::canHold)
          .filter(
              quota ->
                  after.full().stream()
                      .anyMatch(
                          line ->
                              line.text()
                                  .equals(
                                      "Licenses="
                                          + LicenceCounters.name(quota)
                                          + ":"
                                          + quota.limit())))
          .forEach(quota -> rules.add(quota.origin()));
    }
    boolean unenforced = after.total() == UNLIMITED && !cluster.database().isEnforced();
    String jobs =
        takers.stream()
                .limit(MOST_JOBS_SHOWN)
                .map(kind -> kind.job().typed())
                .collect(joining("\nwith "))
            + (takers.size() > MOST_JOBS_SHOWN
                ? "\nand " + (takers.size() - MOST_JOBS_SHOWN) + " more kinds of job"
                : "");
    differences.add(
        new Differences.Sighting(
            Difference.Area.LIMITS,
            first.subject(),
            rules,
            Optional.of(
                new Differences.Example(
                    first.probe().user().user(), jobs.isEmpty() ? first.typed() : jobs)),
            amount(measure, before.total()),
            amount(measure, after.total())
                + (unenforced
                    ? "; it takes slurmdbd and AccountingStorageEnforce=limits to have one"
                    : ""),
            unenforced
                ? differences.ofSetting("AccountingStorageEnforce")
                : after.full().isEmpty()
                    ? List.of(
                        new Citation(
                            "slurmdbd",
                            "has no such limit for %s, or its QOS %s"
                                .formatted(
                                    cluster.database().selector(first.slurm()),
                                    first.slurm().field("QOS"))))
                    : after.full()));
    return false;
  }

  private static <S> Filling<S> fill(List<Kind> kinds, Function<Kind, List<Cap<S>>> limits) {
    Map<Object, Long> used = new HashMap<>();
    List<Kind> takers = new ArrayList<>();
    Set<S> full = new LinkedHashSet<>();
    long total = 0;
    for (Kind kind : kinds) {
      List<Cap<S>> caps = limits.apply(kind);
      ToLongFunction<Cap<S>> room =
          cap -> Math.max(0, cap.most() - used.getOrDefault(cap.counter(), 0L));
      long taken = caps.stream().filter(Cap::binds).mapToLong(room).min().orElse(UNLIMITED);
      if (taken > 0) {
        takers.add(kind);
      }
      if (taken == UNLIMITED) {
        return new Filling<>(UNLIMITED, takers, List.of());
      }
      caps.stream()
          .filter(cap -> cap.binds() && room.applyAsLong(cap) == taken)
          .forEach(cap -> full.add(cap.source()));
      caps.forEach(cap -> used.merge(cap.counter(), taken, Long::sum));
      total += taken;
    }
    return new Filling<>(total, takers, List.copyOf(full));
  }

  private static String amount(String measure, long most) {
    String unit =
        switch (measure) {
          case SlurmLimit.JOBS -> "running jobs";
          case SlurmLimit.SUBMITTED -> "jobs in the queue";
          case SlurmLimit.ACCRUING -> "waiting jobs that gain priority";
          case "cpu" -> "CPUs";
          case "node" -> "nodes";
          case "mem" -> "MB";
          case CPU_MINUTES -> "CPU minutes";
          default -> measure;
        };
    return most == UNLIMITED ? "no limit on " + unit : unit + " at once: " + most;
  }
}
