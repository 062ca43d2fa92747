package org.qferry.sites.convert.slurm.policy;

import static java.util.Objects.requireNonNull;
import static org.qferry.model.site.policy.Scope.Dimension.ACCOUNT;
import static org.qferry.model.site.policy.Scope.Dimension.GROUP;
import static org.qferry.model.site.policy.Scope.Dimension.QOS;
import static org.qferry.model.site.policy.Scope.Dimension.QUEUE;
import static org.qferry.model.site.policy.Scope.Dimension.USER;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/**
 * Puts each quota where Slurm holds it together with all the others.
 *
 * <p>Of a partition's QOS, a job's QOS and its associations, Slurm heeds only the first that has a
 * limit of a given kind (acct_policy.c). So each kind, such as "CPUs of all jobs together", is used
 * on one of those levels only. A quota that would need it on another becomes a pool of licences.
 */
public final class QuotaPlacement {
  /** Each overrides those after it. */
  private enum Level {
    PARTITION,
    QOS,
    ASSOCIATION
  }

  /** Whose jobs a limit counts together. */
  private enum Counting {
    ALL,
    EACH_USER,
    EACH_ACCOUNT
  }

  private record Kind(Counting counting, Quota.Measure measure) {}

  private record Place(Quota quota, Level level, Kind kind) {}

  /** Slurm's keys for a measure: for all of a holder's jobs, and for those of each user. */
  public record Keys(String together, String each, String resource) {}

  public static final Map<Quota.Measure, Keys> KEYS =
      Map.of(
          Quota.Measure.JOBS, new Keys("GrpJobs", "MaxJobs", ""),
          Quota.Measure.UNFINISHED_JOBS, new Keys("GrpSubmitJobs", "MaxSubmitJobs", ""),
          Quota.Measure.ELIGIBLE_JOBS, new Keys("GrpJobsAccrue", "MaxJobsAccrue", ""),
          Quota.Measure.CPUS, new Keys("GrpTRES", "MaxTRES", "cpu="),
          Quota.Measure.NODES, new Keys("GrpTRES", "MaxTRES", "node="),
          Quota.Measure.MEGABYTES, new Keys("GrpTRES", "MaxTRES", "mem="),
          Quota.Measure.CPU_SECONDS, new Keys("GrpTRESRunMins", "MaxTRESRunMins", "cpu="));

  private final Output out;
  private final AccountTree tree;
  private final AccountLimits limits;
  private final LicenceCounters counters;
  private final Map<Kind, Level> levels = new HashMap<>();
  private final Map<Kind, List<Place>> placed = new LinkedHashMap<>();

  QuotaPlacement(Output out, AccountTree tree, AccountLimits limits, LicenceCounters counters) {
    this.out = out;
    this.tree = tree;
    this.limits = limits;
    this.counters = counters;
  }

  void place(List<Queue> queues) {
    Set<String> partitions =
        queues.stream()
            .filter(queue -> !queue.routes())
            .map(Queue::name)
            .collect(Collectors.toSet());
    List<Quota> quotas = new ArrayList<>();
    for (Quota quota : StatedQuotas.of(out, queues, tree)) {
      quota
          .scope()
          .name(QUEUE)
          .filter(queue -> !partitions.contains(queue))
          .ifPresentOrElse(
              queue ->
                  out.dropped(
                      quota.origin(),
                      "no job stays in a partition " + queue,
                      "Put the limit on the partitions that run the jobs."),
              () -> quotas.add(quota));
    }
    Set<Quota.Measure> perUserInQos =
        quotas.stream()
            .filter(quota -> quota.scope().isBy(QUEUE, USER) || quota.scope().isBy(QOS, USER))
            .filter(quota -> quota.scope().name(USER).equals(Optional.of(Scope.EACH)))
            .map(Quota::measure)
            .collect(Collectors.toSet());

    List<Place> places = new ArrayList<>();
    List<Quota> homeless = new ArrayList<>();
    for (Quota quota : quotas) {
      placeOf(quota, perUserInQos).ifPresentOrElse(places::add, () -> homeless.add(quota));
    }
    // Those that can be nowhere else have the first choice, and then the associations.
    places.sort(
        Comparator.comparing((Place place) -> LicenceCounters.canHold(place.quota()))
            .thenComparing(place -> place.level() != Level.ASSOCIATION)
            .thenComparing(Place::level));
    places.forEach(this::take);
    placed.values().forEach(this::announceOverrides);
    Map<List<Object>, Quota> forEach = new HashMap<>();
    quotas.forEach(quota -> forEach.put(List.of(quota.scope(), quota.measure()), quota));
    homeless.forEach(quota -> count(quota, forEach));
    out.site().list(Policy.JOB_LIMITS).forEach(this::limitEachJob);
  }

  private Optional<Place> placeOf(Quota quota, Set<Quota.Measure> perUserInQos) {
    Keys keys = KEYS.get(quota.measure());
    Scope scope = quota.scope();
    if (keys == null) {
      return Optional.empty();
    }
    if (scope.isBy(USER)) {
      // A QOS's limit on each user's jobs overrides their MaxJobs, and its GrpJobs their GrpJobs.
      boolean byMax = keys.resource().isEmpty() && !perUserInQos.contains(quota.measure());
      return place(quota, Level.ASSOCIATION, byMax ? Counting.EACH_USER : Counting.ALL);
    }
    if (scope.isBy()
        || (scope.isBy(GROUP) && tree.hasAccountFor(scope.name(GROUP).orElseThrow()))
        || (scope.isBy(ACCOUNT) && tree.chargesProjects())) {
      return place(quota, Level.ASSOCIATION, Counting.ALL);
    }
    Scope.Dimension holder = scope.name(QUEUE).isPresent() ? QUEUE : QOS;
    Level level = holder == QUEUE ? Level.PARTITION : Level.QOS;
    if (scope.isBy(holder)) {
      return place(quota, level, Counting.ALL);
    }
    boolean isForEach =
        scope.names().containsValue(Scope.EACH)
            && (quota.measure() != Quota.Measure.CPU_SECONDS || out.release().isAtLeast(24, 5));
    if (isForEach && scope.isBy(holder, USER)) {
      return place(quota, level, Counting.EACH_USER);
    }
    return isForEach && scope.isBy(holder, GROUP)
        ? place(quota, level, Counting.EACH_ACCOUNT)
        : Optional.empty();
  }

  private static Optional<Place> place(Quota quota, Level level, Counting counting) {
    return Optional.of(new Place(quota, level, new Kind(counting, quota.measure())));
  }

  private void take(Place place) {
    Quota quota = place.quota();
    if (quota.exempts() && (place.level() != Level.ASSOCIATION || quota.scope().isBy(ACCOUNT))) {
      out.carried(quota.origin(), "it gets no limit");
    } else if (levels.computeIfAbsent(place.kind(), unused -> place.level()) != place.level()
        && LicenceCounters.canHold(quota)) {
      counters.add(quota);
    } else {
      placed.computeIfAbsent(place.kind(), unused -> new ArrayList<>()).add(place);
      limits.set(holder(place), key(place), amount(quota), quota.origin());
      if (quota.measure() == Quota.Measure.NODES
          && !quota.exempts()
          && quota.limit() < out.site().nodes().size()) {
        out.approximated(quota.origin(), QueueTerms.HOLDS_FOR_CPUS_TOO, Outcome.SPREAD);
      }
    }
    ruleOnDetails(quota);
  }

  private Holder holder(Place place) {
    Scope scope = place.quota().scope();
    return switch (place.level()) {
      case PARTITION -> Holder.of(QOS, limits.qosFor(scope.name(QUEUE).orElseThrow()));
      case QOS -> Holder.of(QOS, tree.qos(scope.name(QOS).orElseThrow()));
      case ASSOCIATION ->
          scope.names().entrySet().stream()
              .map(party -> Holder.of(party.getKey(), party.getValue()))
              .findAny()
              .orElse(Holder.of(ACCOUNT, "root"));
    };
  }

  private static String key(Place place) {
    Keys keys = requireNonNull(KEYS.get(place.quota().measure()));
    return switch (place.kind().counting()) {
      case ALL -> keys.together();
      case EACH_USER -> keys.each() + (place.level() == Level.ASSOCIATION ? "" : "PerUser");
      case EACH_ACCOUNT -> keys.each() + "PerAccount";
    };
  }

  private static String amount(Quota quota) {
    long most =
        quota.measure() == Quota.Measure.CPU_SECONDS
            ? Math.max(1, quota.limit() / 60)
            : quota.limit();
    return requireNonNull(KEYS.get(quota.measure())).resource() + (quota.exempts() ? -1 : most);
  }

  private void announceOverrides(List<Place> ofOneKind) {
    Map<Level, List<String>> holders = new EnumMap<>(Level.class);
    for (Place place : ofOneKind) {
      Scope scope = place.quota().scope();
      scope
          .name(QUEUE)
          .map(name -> "partition " + name)
          .or(() -> scope.name(QOS).map(name -> "QOS " + name))
          .ifPresent(
              name ->
                  holders.computeIfAbsent(place.level(), unused -> new ArrayList<>()).add(name));
    }
    for (Place place : ofOneKind) {
      List<String> overriding =
          holders.entrySet().stream()
              .filter(level -> level.getKey().compareTo(place.level()) < 0)
              .flatMap(level -> level.getValue().stream())
              .toList();
      if (!overriding.isEmpty()) {
        out.approximated(
            place.quota().origin(),
            "a job in "
                + SiteDraft.someOf(overriding)
                + " is held only to the limit of this kind that is set there",
            Outcome.ADMISSION,
            Outcome.LIMITS);
      }
    }
  }

  /** For a quota that has no place among Slurm's own limits. */
  private void count(Quota quota, Map<List<Object>, Quota> all) {
    quota.scope().andWider().stream()
        .skip(1)
        .flatMap(wider -> Stream.ofNullable(all.get(List.of(wider, quota.measure()))))
        .filter(each -> each.limit() < quota.limit())
        .findFirst()
        .ifPresent(
            each ->
                out.approximated(
                    quota.origin(),
                    "the lower limit for "
                        + each.scope()
                        + " holds as well, since Slurm makes no exceptions to it",
                    Outcome.ADMISSION,
                    Outcome.LIMITS));
    if (quota.exempts()) {
      out.carried(quota.origin(), "it gets no limit");
    } else if (LicenceCounters.canHold(quota)) {
      counters.add(quota);
      ruleOnDetails(quota);
    } else {
      out.dropped(
          quota.origin(),
          "Slurm has no such limit" + (quota.scope().isBy() ? "" : " for " + quota.scope()),
          "See the limits of associations and QOS in sacctmgr(1).");
    }
  }

  private void ruleOnDetails(Quota quota) {
    if (quota.softLimit().isPresent()) {
      out.approximated(
          quota.origin(),
          "Slurm has no soft limits, so only the hard one, " + quota.limit() + ", holds");
    }
    if (quota.measure() == Quota.Measure.ELIGIBLE_JOBS) {
      out.approximated(quota.origin(), "further jobs gain no priority from waiting, but may start");
    }
  }

  /** Every association inherits it, and no QOS is given a limit of this kind. */
  private void limitEachJob(Quota quota) {
    Holder root = Holder.of(ACCOUNT, "root");
    if (quota.measure() == Quota.Measure.WALLTIME_SECONDS) {
      limits.set(
          root,
          "MaxWall",
          SlurmValues.printTime(Duration.ofMinutes((quota.limit() + 59) / 60)),
          quota.origin());
    } else {
      limits.set(root, "MaxTRES", amount(quota), quota.origin());
    }
  }
}
