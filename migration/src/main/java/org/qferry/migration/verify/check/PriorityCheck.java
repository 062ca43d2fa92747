package org.qferry.migration.verify.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.policy.Priorities;
import org.qferry.sites.doctor.SiteChecks;
import org.qferry.slurm.command.SlurmFields;

/**
 * Compares the order in which jobs that arrive together would start. The term for fair share is
 * left out of both, since it depends on past use.
 */
public final class PriorityCheck {
  private static final List<Wish> VARIED = List.of(Wish.QUEUE, Wish.ACCOUNT, Wish.QOS, Wish.CPUS);

  /** Of a smaller lead, rounding is too large a part. */
  private static final double LEAST_MINUTES = 10;

  private final OldSystem old;
  private final LiveCluster cluster;
  private final Differences differences;
  private final Priorities formula;
  private final double fairShareWeight;

  /** Each is reported for the first two jobs that show it. */
  private final Set<Collection<?>> causes = new HashSet<>();

  /** A higher tier goes first, whatever the points. */
  private record Rank(long tier, double points) {
    int compareTo(Rank other, double tolerance) {
      if (tier != other.tier) {
        return Long.compare(tier, other.tier);
      }
      return Math.abs(points - other.points) <= tolerance
          ? 0
          : Double.compare(points, other.points);
    }

    String words(Rank other) {
      return tier != other.tier
          ? "tier %d against %d".formatted(tier, other.tier)
          : "%d points against %d".formatted(Math.round(points), Math.round(other.points));
    }
  }

  private record Ranked(Observation job, Schedule.Priority terms, Rank old, Rank slurm) {}

  public PriorityCheck(OldSystem old, LiveCluster cluster, Differences differences) {
    this.old = old;
    this.cluster = cluster;
    this.differences = differences;
    // A floor under the whole sum says nothing of a part of it.
    Site site = old.site().with(Policy.NEGATIVE_PRIORITIES, true, new Origin.Default("verify"));
    Site unused =
        new Site(
            site.dialect(), site.settings().without(Policy.USAGE), site.nodes(), site.queues());
    formula = new Priorities(new SiteIndex(unused)).later(Map.of(), old.now());
    fairShareWeight = weight("PriorityWeightFairShare");
  }

  public void check(List<Observation> jobs) throws IOException {
    if (old.site().has(Policy.SHARES)) {
      differences.untried("Fair share: it depends on past use, which Slurm counts afresh.");
    }
    checkSharesCount();
    if (fairShareWeight > 0 && cluster.fairSharesHaveMoved()) {
      differences.untried(
          "The order of priorities: Slurm worked its fair shares out anew meanwhile. Run verify again.");
      return;
    }
    List<Ranked> order =
        jobs.stream().map(this::ranked).sorted((a, b) -> b.old().compareTo(a.old(), 0)).toList();
    // Jobs that differ in one thing show the cause. All together show the terms' weights.
    for (Wish varied : VARIED) {
      order.stream()
          .collect(groupingBy(it -> allBut(varied, it.job()), LinkedHashMap::new, toList()))
          .values()
          .forEach(this::compareNeighbours);
    }
    order.stream()
        .collect(
            groupingBy(
                it -> List.of(it.job().old().queue(), allBut(Wish.QUEUE, it.job()).wishes()),
                LinkedHashMap::new,
                toList()))
        .values()
        .forEach(this::compareNeighbours);
    if (causes.isEmpty()) {
      compareNeighbours(order);
    }
    if (causes.isEmpty() && !order.isEmpty()) {
      compareWaiting(order);
    }
  }

  /** How long the last job of a tier must have waited to go before the first. */
  private void compareWaiting(List<Ranked> order) {
    Ranked first = order.get(0);
    Ranked last =
        order.stream()
            .filter(it -> it.old().tier() == first.old().tier())
            .reduce(first, (earlier, later) -> later);
    Settings<Weights> weights = old.site().get(Policy.WEIGHTS).orElse(Settings.none());
    double before =
        (first.old().points() - last.old().points()) / Weights.effective(weights, Weights.WAIT);
    long fullAge =
        SlurmFields.time(cluster.setting("PriorityMaxAge")).map(Duration::toMinutes).orElse(0L);
    double after =
        (first.slurm().points() - last.slurm().points())
            * (double) fullAge
            / weight("PriorityWeightAge");
    if (Double.isFinite(before) && before >= LEAST_MINUTES && Math.abs(after / before - 1) > 0.2) {
      DoubleFunction<String> words =
          minutes ->
              Double.isFinite(minutes)
                  ? "the second starts first if it came %d minutes earlier"
                      .formatted(Math.round(minutes))
                  : "the second never starts first, however long it has waited";
      differences.add(
          new Differences.Sighting(
              Difference.Area.PRIORITIES,
              first.job().subject() + " and " + last.job().subject(),
              weights.origin(Weights.WAIT).stream().toList(),
              Optional.of(
                  new Differences.Example(
                      last.job().probe().user().user(),
                      first.job().typed() + "\nand " + last.job().typed())),
              words.apply(before),
              words.apply(after),
              differences.ofSetting("PriorityWeightAge")));
    }
  }

  private double weight(String setting) {
    String weight = cluster.setting(setting);
    return weight.matches("\\d+") ? Double.parseDouble(weight) : 0;
  }

  /** Past use is not known, but whether it counts at all is. */
  private void checkSharesCount() {
    old.site().list(Policy.SHARES).stream()
        .filter(share -> fairShareWeight == 0)
        .filter(
            share ->
                share.kind() == Share.Kind.PARTS
                    || (old.site().has(Policy.USAGE) && SiteChecks.weightOf(old.site(), share) > 0))
        .findFirst()
        .ifPresent(
            share ->
                differences.add(
                    new Differences.Sighting(
                        Difference.Area.PRIORITIES,
                        "fair share",
                        List.of(share.origin()),
                        Optional.empty(),
                        "who has used more than their share goes later",
                        "shares count for nothing",
                        differences.ofSetting("PriorityWeightFairshare"))));
  }

  /** Who sent a job, where it runs and what it is charged to, with one wish left open. */
  private static Probe allBut(Wish varied, Observation job) {
    Map<Wish, String> wishes =
        new EnumMap<>(job.probe().with(Wish.QUEUE, job.old().queue()).wishes());
    wishes.keySet().retainAll(VARIED);
    wishes.remove(varied);
    return new Probe(job.probe().user(), wishes, List.of(), List.of());
  }

  private void compareNeighbours(List<Ranked> order) {
    // Slurm rounds its sum down, and sshare prints six decimals.
    double rounding = fairShareWeight == 0 ? 0 : 1 + fairShareWeight / 1e6;
    for (int at = 1; at < order.size(); at++) {
      Ranked first = order.get(at - 1);
      Ranked second = order.get(at);
      int before = first.old().compareTo(second.old(), 0);
      int after = first.slurm().compareTo(second.slurm(), rounding);
      if (before != after
          && (after != 0 || first.old().compareTo(second.old(), 2 * rounding) != 0)) {
        List<Origin> rules = rules(first, second);
        if (causes.add(
            rules.isEmpty()
                ? List.of(
                    second.slurm().tier() - first.slurm().tier(),
                    Math.abs(Math.round(second.slurm().points() - first.slurm().points())))
                : Set.copyOf(rules))) {
          report(first, second, before, after);
        }
      }
    }
  }

  private Ranked ranked(Observation job) {
    Schedule.Priority terms = formula.of(job.old().request(), job.old().credentials(), old.now());
    double points =
        cluster.setting("PriorityType").endsWith("multifactor")
            ? (double) job.slurm().number("Priority")
                - fairShareWeight * cluster.database().fairShare(job.slurm())
            : 0;
    // Where both systems stop at 1, Slurm does not show how far below that a new job's sum lies.
    boolean isAtFloor =
        job.slurm().number("Priority") <= 1
            && terms.value() < 1
            && !old.site().is(Policy.NEGATIVE_PRIORITIES);
    return new Ranked(
        job,
        terms,
        new Rank(
            tier(old.site(), job.old().queue()),
            isAtFloor && fairShareWeight == 0 ? 1 : terms.value()),
        new Rank(tier(cluster.site(), job.slurm().partition()), points));
  }

  private static int tier(Site site, String queue) {
    return site.queue(queue).flatMap(it -> it.get(Queue.TIER)).orElse(1);
  }

  private void report(Ranked first, Ranked second, int before, int after) {
    Observation one = first.job();
    Observation other = second.job();
    List<Citation> lines = new ArrayList<>();
    for (Observation job : List.of(one, other)) {
      if (!one.slurm().partition().equals(other.slurm().partition())) {
        lines.addAll(differences.ofPartition(job.slurm().partition(), queue -> Stream.empty()));
      }
    }
    for (Function<QueuedJob, String> holder :
        List.<Function<QueuedJob, String>>of(
            job -> "qos " + job.field("QOS"), cluster.database()::selector)) {
      if (!holder.apply(one.slurm()).equals(holder.apply(other.slurm()))) {
        Stream.of(one, other)
            .forEach(
                job ->
                    lines.add(
                        new Citation(
                            "slurmdbd",
                            "sacctmgr modify " + holder.apply(job.slurm()) + " set Priority=")));
      }
    }
    Function<Integer, String> order =
        sign ->
            sign == 0
                ? "they start in the order of arrival"
                : sign > 0 ? "the first starts first" : "the second starts first";
    differences.add(
        new Differences.Sighting(
            Difference.Area.PRIORITIES,
            Stream.of(one, other).map(Observation::subject).distinct().collect(joining(" and ")),
            rules(first, second),
            Optional.of(
                new Differences.Example(
                    one.probe().user().user(), one.typed() + "\nand " + other.typed())),
            order.apply(before) + " (" + first.old().words(second.old()) + ")",
            order.apply(after) + " (" + first.slurm().words(second.slurm()) + ")",
            lines.isEmpty() ? differences.ofSetting("PriorityType") : lines));
  }

  /** The settings behind the terms in which two jobs differ. */
  private List<Origin> rules(Ranked first, Ranked second) {
    Site site = old.site();
    List<Queue> queues =
        Stream.of(first, second)
            .flatMap(it -> site.queue(it.job().old().queue()).stream())
            .distinct()
            .toList();
    if (first.old().tier() != second.old().tier()) {
      return queues.stream().flatMap(queue -> queue.origin(Queue.TIER).stream()).toList();
    }
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    Predicate<Key<Weights, Long>> decides =
        factor ->
            Weights.effective(weights, factor) != 0
                && !Objects.equals(
                    first.terms().factors().get(factor), second.terms().factors().get(factor));
    List<Origin> rules = new ArrayList<>();
    for (Party party : site.list(Policy.PARTIES)) {
      if (Weights.standingOf(party.kind()).filter(decides).isPresent()
          && Stream.of(first, second)
              .anyMatch(
                  it ->
                      it.job()
                          .old()
                          .credentials()
                          .name(party.kind())
                          .equals(Optional.of(party.name())))) {
        party.origin(Party.PRIORITY).ifPresent(rules::add);
      }
    }
    if (decides.test(Weights.QUEUE)) {
      queues.forEach(queue -> queue.origin(Queue.PRIORITY).ifPresent(rules::add));
    }
    first.terms().factors().keySet().stream()
        .filter(decides)
        .sorted(Comparator.comparing(Key::id))
        .forEach(factor -> weights.origin(factor).ifPresent(rules::add));
    return rules;
  }
}
