package org.qferry.scheduler.policy;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;

/**
 * The parts of a site's priority formula that do not change with time, arranged to be worked out
 * quickly.
 */
final class Formula {
  /** In a fixed order, so that rounding is the same on every run. */
  private static final List<Key<Weights, Long>> COMPONENTS =
      List.of(Weights.STANDING, Weights.FAIRSHARE, Weights.SERVICE, Weights.RESOURCES);

  /**
   * A job's factors are an array in this order, which starts with two runs of one for each of
   * {@link #PARTIES}.
   */
  static final List<Key<Weights, Long>> FACTORS =
      COMPONENTS.stream().flatMap(component -> factorsOf(component).stream()).toList();

  static final List<Dimension> PARTIES =
      List.of(Dimension.USER, Dimension.GROUP, Dimension.ACCOUNT, Dimension.QOS, Dimension.QUEUE);

  private static final int WAIT = FACTORS.indexOf(Weights.WAIT);
  private static final int EXPANSION = FACTORS.indexOf(Weights.EXPANSION);
  private static final int NODES = FACTORS.indexOf(Weights.NODES);
  private static final int CPUS = FACTORS.indexOf(Weights.CPUS);
  private static final int MEMORY = FACTORS.indexOf(Weights.MEMORY);
  private static final int WALLTIME = FACTORS.indexOf(Weights.WALLTIME);
  private static final int CPU_SECONDS = FACTORS.indexOf(Weights.CPU_SECONDS);
  private static final int CPU_EQUIVALENTS = FACTORS.indexOf(Weights.CPU_EQUIVALENTS);
  private static final int SIZE = FACTORS.indexOf(Weights.SIZE);

  private final SiteIndex index;
  private final Site site;
  private final Settings<Weights> weights;
  private final Component[] components;
  private final Map<JobCredentials, Entry> parties = new HashMap<>();
  private final Set<FairTree.Association> associations = new LinkedHashSet<>();
  private final Map<Scope, Share> shares = new HashMap<>();
  private final double secondsOfAUnit;
  private final double longestWait;
  private final double lowest;
  private final boolean favoursSmall;

  /** Only the factors that have a weight are kept. */
  private record Component(double weight, double cap, List<Term> terms) {}

  private record Term(int factor, double weight, double cap) {}

  /**
   * What the formula says of one set of credentials.
   *
   * @param priorities for each of {@link #PARTIES}, as are {@code scopes}
   * @param units what counts for 1 in the factors for size
   */
  record Entry(
      List<Double> priorities,
      List<Optional<Scope>> scopes,
      FairTree.Association association,
      JobSize units) {}

  Formula(SiteIndex index) {
    this.index = index;
    site = index.site();
    weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    components =
        COMPONENTS.stream()
            .map(this::component)
            .filter(it -> !it.terms().isEmpty())
            .toArray(Component[]::new);
    site.list(Policy.SHARES).forEach(share -> shares.putIfAbsent(share.scope(), share));
    boolean scaled = isScaled(Weights.WAIT);
    secondsOfAUnit =
        scaled
            ? (double)
                Math.max(1, site.get(Policy.FULL_WAIT).orElse(Duration.ofDays(7)).toSeconds())
            : 60;
    longestWait = scaled ? 1 : Double.POSITIVE_INFINITY;
    lowest = site.is(Policy.NEGATIVE_PRIORITIES) ? Double.NEGATIVE_INFINITY : 1;
    favoursSmall = site.is(Policy.FAVOUR_SMALL);
  }

  private static List<Key<Weights, Long>> factorsOf(Key<Weights, Long> component) {
    return Weights.COMPONENTS.getOrDefault(component, List.of());
  }

  private Component component(Key<Weights, Long> key) {
    return new Component(
        (double) weights.get(key).orElse(1L),
        cap(key),
        factorsOf(key).stream()
            .map(
                factor ->
                    new Term(
                        FACTORS.indexOf(factor),
                        (double) weights.get(factor).orElse(0L),
                        cap(factor)))
            .filter(term -> term.weight() != 0)
            .toList());
  }

  private double cap(Key<Weights, Long> term) {
    return site.get(Policy.CAPS)
        .flatMap(caps -> caps.get(term))
        .map(Long::doubleValue)
        .orElse(Double.POSITIVE_INFINITY);
  }

  private boolean isScaled(Key<Weights, Long> factor) {
    return site.list(Policy.SCALED).contains(factor);
  }

  Site site() {
    return site;
  }

  /** Those of the sets of credentials that have been asked about. */
  Set<FairTree.Association> associations() {
    return associations;
  }

  /** The party's own, or else that of each of its kind. */
  Optional<Share> shareOf(Dimension kind, Scope party) {
    return Optional.ofNullable(shares.get(party))
        .or(() -> Optional.ofNullable(shares.get(Scope.of(kind, Scope.EACH))));
  }

  double pointsForASecondsWait() {
    return Weights.effective(weights, Weights.WAIT) / secondsOfAUnit;
  }

  Entry entry(JobCredentials credentials) {
    return parties.computeIfAbsent(credentials, this::lookUp);
  }

  private Entry lookUp(JobCredentials credentials) {
    FairTree.Association association = FairTree.Association.of(credentials);
    associations.add(association);
    List<Machine> nodes =
        index
            .pool(credentials.queue())
            .map(pool -> index.machines(pool.nodes()).toList())
            .orElse(List.of());
    return new Entry(
        PARTIES.stream().map(kind -> priority(credentials, kind)).toList(),
        PARTIES.stream()
            .map(kind -> credentials.name(kind).map(name -> Scope.of(kind, name)))
            .toList(),
        association,
        new JobSize(
            unit(Weights.CPUS, nodes, Machine::cpus),
            unit(Weights.NODES, nodes, node -> 1),
            unit(
                Weights.MEMORY,
                nodes,
                node -> node.node().get(Node.MEMORY).orElse(Memory.ZERO).megabytes()),
            1));
  }

  /** A scaled size is a fraction of the job's queue. */
  private long unit(
      Key<Weights, Long> factor, List<Machine> nodes, ToLongFunction<Machine> measure) {
    return isScaled(factor) ? Math.max(1, nodes.stream().mapToLong(measure).sum()) : 1;
  }

  /**
   * Slurm has one weight for associations, and a user's with no priority has that of its account.
   * Where groups have a weight of their own, the terms add up.
   */
  private double priority(JobCredentials credentials, Dimension kind) {
    boolean inherits = site.is(Policy.ASSOCIATIONS) && !weights.has(Weights.GROUP);
    List<Dimension> kinds =
        kind == Dimension.USER && inherits
            ? List.of(kind, Dimension.ACCOUNT, Dimension.GROUP)
            : List.of(kind);
    Stream<Long> ofQueue =
        site.queue(credentials.queue()).stream().flatMap(queue -> priority(queue, kind));
    double priority =
        (double)
            Stream.concat(kinds.stream().flatMap(it -> ofParty(credentials, it).stream()), ofQueue)
                .findFirst()
                .orElse(0L);
    return isScaled(FACTORS.get(PARTIES.indexOf(kind)))
        ? priority / Math.max(1, highest(kinds))
        : priority;
  }

  /** To Maui, zero is no priority, and QOSCFG[DEFAULT]'s is only for the jobs that have no QOS. */
  private Optional<Long> ofParty(JobCredentials credentials, Dimension kind) {
    if (site.is(Policy.ASSOCIATIONS) && !weights.has(Weights.GROUP)) {
      return credentials.setting(site, kind, Party.PRIORITY);
    }
    boolean hasQos =
        credentials
            .qos()
            .filter(qos -> !site.is(Policy.ASSOCIATIONS) || !qos.equals("normal"))
            .isPresent();
    return credentials
        .party(site, kind)
        .flatMap(own -> own.get(Party.PRIORITY))
        .filter(priority -> priority != 0)
        .or(
            () ->
                JobCredentials.party(site, kind, Scope.EACH)
                    .filter(each -> kind != Dimension.QOS || !hasQos)
                    .flatMap(each -> each.get(Party.PRIORITY)));
  }

  private static Stream<Long> priority(Queue queue, Dimension kind) {
    return queue
        .get(Queue.PRIORITY)
        .filter(priority -> kind == Dimension.QUEUE)
        .map(Integer::longValue)
        .stream();
  }

  private long highest(List<Dimension> kinds) {
    return Stream.concat(
            site.list(Policy.PARTIES).stream()
                .filter(party -> kinds.contains(party.kind()))
                .flatMap(party -> party.get(Party.PRIORITY).stream()),
            site.queues().stream().flatMap(queue -> priority(queue, kinds.get(0))))
        .max(Comparator.naturalOrder())
        .orElse(1L);
  }

  /** Fills in the factors that differ between the jobs of one set of credentials. */
  void ofJob(double[] factors, JobSize job, JobSize units, double wait) {
    factors[WAIT] = Math.min(longestWait, wait / secondsOfAUnit);
    factors[EXPANSION] = 1 + wait / Math.max(1, job.seconds());
    factors[NODES] = (double) job.nodes() / units.nodes();
    factors[CPUS] = (double) job.cpus() / units.cpus();
    factors[MEMORY] = (double) job.megabytes() / units.megabytes();
    factors[WALLTIME] = (double) job.seconds();
    factors[CPU_SECONDS] = (double) job.cpus() * job.seconds();
    factors[CPU_EQUIVALENTS] = job.cpuEquivalents(index);
    // Half for its fraction of the nodes, and half for that of the CPUs.
    double size =
        Math.min(
            1,
            ((double) job.cpus() / Math.max(1, index.cpus())
                    + (double) job.nodes() / Math.max(1, site.nodes().size()))
                / 2);
    factors[SIZE] = favoursSmall ? 1 - size : size;
  }

  double total(double[] factors) {
    double total = 0;
    for (Component component : components) {
      double sum = 0;
      for (Term term : component.terms()) {
        sum += term.weight() * Math.min(factors[term.factor()], term.cap());
      }
      total += component.weight() * Math.min(sum, component.cap());
    }
    return Math.max(lowest, total);
  }
}
