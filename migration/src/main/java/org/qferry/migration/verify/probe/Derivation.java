package org.qferry.migration.verify.probe;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.scheduler.policy.Quotas;

/** Derives, from a site's rules, the jobs that try them. */
public final class Derivation {
  /** An account that no site names. */
  private static final String UNLISTED_ACCOUNT = "unlisted";

  /**
   * Past these many pairs of a user and a queue or account, each user gets a part of them, and the
   * next user the next part. That keeps a large site within a minute.
   */
  private static final int MOST_QUEUED_PAIRS = 120;

  private static final int MOST_FORECAST_PAIRS = 400;
  private static final int MOST_FEATURES = 50;
  private static final int MOST_ELEMENTS = 20_000;

  private final OldSystem old;
  private final Site site;
  private final Mentions mentions;
  private final Quotas quotas;
  private final List<Account> users;
  private final List<Account> kinds;

  /** For each queue that jobs can run in, the plainest job that does. */
  private final Map<String, Probe> plainest = new LinkedHashMap<>();

  public Derivation(OldSystem old, Mentions mentions, List<Account> users) {
    this.old = old;
    this.site = old.site();
    this.mentions = mentions;
    this.users = users;
    kinds = mentions.kindsOf(users).values().stream().distinct().toList();
    quotas = new Quotas(old.index());
    for (Account user : kinds) {
      for (Queue queue : site.queues()) {
        if (!queue.routes()) {
          keepIfLeastLimited(naming(queue, user));
        }
      }
    }
    for (Account user : kinds) {
      routed(user).forEach(this::keepIfFirstInItsQueue);
    }
  }

  /** A user's own limit would hide those of the queue's bounds that lie beyond it. */
  private void keepIfLeastLimited(Probe probe) {
    old.run(probe)
        .ifPresent(
            run ->
                plainest.merge(
                    run.queue(),
                    probe,
                    (kept, next) -> mostCpus(next) > mostCpus(kept) ? next : kept));
  }

  /** With one on each node. */
  private long mostCpus(Probe probe) {
    return quotas.rulesFor(old.run(probe).orElseThrow().credentials()).inForce().stream()
        .map(Map.Entry::getKey)
        .filter(it -> it.measure() == Quota.Measure.CPUS || it.measure() == Quota.Measure.NODES)
        .mapToLong(Quota::limit)
        .min()
        .orElse(Quota.NONE);
  }

  private void keepIfFirstInItsQueue(Probe probe) {
    old.run(probe).ifPresent(run -> plainest.putIfAbsent(run.queue(), probe.trying(List.of())));
  }

  public Map<String, Probe> plainest() {
    return plainest;
  }

  public int kindsOfUser() {
    return kinds.size();
  }

  private static Probe naming(Queue queue, Account user) {
    return Probe.of(user).with(Wish.QUEUE, queue.name());
  }

  /** Each kind of user in each queue, with each account and with each QOS. */
  public List<Probe> ofCredentials() {
    List<Probe> probes =
        new ArrayList<>(pairs(kinds, List.copyOf(plainest.values()), MOST_QUEUED_PAIRS, Probe::by));
    probes.addAll(plainest.values());
    List<UnaryOperator<Probe>> labels = new ArrayList<>();
    labels.add(probe -> probe.with(Wish.ACCOUNT, UNLISTED_ACCOUNT));
    Map.of(Scope.Dimension.ACCOUNT, Wish.ACCOUNT, Scope.Dimension.QOS, Wish.QOS).entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            label ->
                mentions
                    .names(label.getKey())
                    .forEach(
                        name ->
                            labels.add(
                                probe ->
                                    probe
                                        .with(label.getValue(), name)
                                        .trying(mentions.origins(label.getKey(), name)))));
    probes.addAll(pairs(kinds, labels, MOST_QUEUED_PAIRS, this::labelled));
    probes.addAll(
        pairs(List.copyOf(plainest.values()), labels, MOST_QUEUED_PAIRS / 2, UnaryOperator::apply));
    kinds.forEach(
        user ->
            probes.add(Probe.of(user).trying(site.origin(Site.DEFAULT_QUEUES).stream().toList())));
    plainest.values().stream().findFirst().ifPresent(probe -> probes.add(probe.with(Wish.CPUS, 2)));
    return probes;
  }

  /** A job of each user. */
  public List<Probe> ofEveryUser() {
    return users.stream().map(this::usual).toList();
  }

  /** One that runs, if the user can run any; with no option, if that will do. */
  private Probe usual(Account user) {
    return Stream.concat(
            Stream.of(Probe.of(user)), plainest.values().stream().map(probe -> probe.by(user)))
        .filter(probe -> old.run(probe).isPresent())
        .findFirst()
        .orElse(Probe.of(user));
  }

  /** In a queue where the user does not get that QOS anyway, if there is one. */
  private Probe labelled(UnaryOperator<Probe> label, Account user) {
    Probe usual = usual(user);
    Optional<String> qos = Optional.ofNullable(label.apply(usual).wishes().get(Wish.QOS));
    return label.apply(
        Stream.concat(Stream.of(usual), plainest.values().stream().map(probe -> probe.by(user)))
            .filter(
                probe ->
                    qos.isEmpty()
                        || old.run(probe)
                            .filter(it -> !it.credentials().qos().equals(qos))
                            .isPresent())
            .findFirst()
            .orElse(usual));
  }

  /** Users at the door of each queue: all of each kind, and then all others. */
  public List<Probe> ofAccess() {
    List<Probe> doors = new ArrayList<>();
    for (Queue queue : site.queues()) {
      doors.add(naming(queue, users.get(0)).trying(queue.origin(Queue.ROUTES).stream().toList()));
    }
    return Stream.of(kinds, users)
        .flatMap(some -> pairs(some, doors, MOST_FORECAST_PAIRS, Probe::by).stream())
        .toList();
  }

  /** Routes, bounds, features and the kinds of job that a queue takes. */
  public List<Probe> ofRequests() {
    List<Probe> probes = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    for (Account user : kinds) {
      // Another kind of user is worth a try only where the route takes another way.
      routed(user)
          .filter(
              probe ->
                  seen.add(List.of(probe.wishes(), old.run(probe).map(OldOutcome.Runs::queue))))
          .forEach(probes::add);
    }
    plainest.forEach(
        (name, job) -> {
          Queue queue = site.queue(name).orElseThrow();
          BoundProbes.atBounds(job, site, queue).forEach(probes::add);
          BoundProbes.atJobLimits(job, site).forEach(probes::add);
          BoundProbes.atExtremes(job, nodesFor(job)).forEach(probes::add);
          probes.add(job.with(Wish.EXCLUSIVE, ""));
        });
    for (Queue queue : site.queues()) {
      Probe job = plainest.getOrDefault(queue.name(), naming(queue, users.get(0)));
      probes.add(job.with(Wish.INTERACTIVE, ""));
    }
    probes.addAll(features());
    return probes;
  }

  /** The nodes that are up, of those on which a job may run. */
  private List<Node> nodesFor(Probe job) {
    return old.run(job).map(old::nodesFor).orElse(List.of());
  }

  /** Jobs for the routing queues and the default ones, at the bounds of all that they lead to. */
  private Stream<Probe> routed(Account user) {
    Map<Probe, List<String>> entries = new LinkedHashMap<>();
    entries.put(Probe.of(user), site.list(Site.DEFAULT_QUEUES));
    site.queues().stream()
        .filter(Queue::routes)
        .forEach(queue -> entries.put(naming(queue, user), List.of(queue.name())));
    return entries.entrySet().stream()
        .flatMap(
            entry ->
                Stream.concat(
                    Stream.of(entry.getKey()),
                    reachable(entry.getValue()).stream()
                        .flatMap(queue -> BoundProbes.atBounds(entry.getKey(), site, queue))));
  }

  private List<Queue> reachable(List<String> first) {
    List<String> names = new ArrayList<>(first);
    List<Queue> queues = new ArrayList<>();
    for (int at = 0; at < names.size(); at++) {
      site.queue(names.get(at))
          .ifPresent(
              queue -> {
                queues.add(queue);
                queue.list(Queue.ROUTES).stream()
                    .filter(next -> !names.contains(next))
                    .forEach(names::add);
              });
    }
    return queues;
  }

  /** Each feature in a queue that has it, and in one that has not. */
  private List<Probe> features() {
    Map<Map.Entry<Wish, String>, Origin> features = new LinkedHashMap<>();
    for (Node node : site.nodes()) {
      node.sourced(Node.ARCH)
          .ifPresent(
              arch -> features.putIfAbsent(Map.entry(Wish.ARCH, arch.value()), arch.origin()));
      node.sourced(Node.FEATURES)
          .ifPresent(
              all ->
                  all.value()
                      .forEach(
                          it -> features.putIfAbsent(Map.entry(Wish.FEATURE, it), all.origin())));
    }
    List<Probe> probes = new ArrayList<>();
    features.entrySet().stream()
        .limit(MOST_FEATURES)
        .forEach(
            feature -> {
              Set<Boolean> outcomes = new HashSet<>();
              plainest.values().stream()
                  .map(
                      job ->
                          job.with(feature.getKey().getKey(), feature.getKey().getValue())
                              .trying(List.of(feature.getValue())))
                  .filter(job -> outcomes.add(old.run(job).isPresent()))
                  .forEach(probes::add);
            });
    return probes;
  }

  /** Arrays of as many jobs as may wait at once, and of one more. They need an empty queue. */
  public List<Probe> ofJobCounts() {
    List<Probe> probes = new ArrayList<>();
    plainest.forEach(
        (name, job) ->
            Stream.of(Queue.MAX_QUEUED, Queue.MAX_QUEUED_PER_USER)
                .flatMap(key -> site.queue(name).orElseThrow().sourced(key).stream())
                .forEach(most -> probes.addAll(arrays(job, most.value(), most.origin()))));
    Stream.of(Site.MAX_QUEUED, Site.MAX_ARRAY_ELEMENTS)
        .flatMap(key -> site.sourced(key).stream())
        .forEach(most -> probes.addAll(arrays(usual(users.get(0)), most.value(), most.origin())));
    List<Quota> quotas =
        site.list(Policy.QUOTAS).stream()
            .filter(quota -> quota.measure() == Quota.Measure.UNFINISHED_JOBS)
            .toList();
    pairs(
            kinds,
            quotas,
            MOST_QUEUED_PAIRS,
            (quota, user) -> arrays(usual(user), quota.limit(), quota.origin()))
        .forEach(probes::addAll);
    return probes;
  }

  private static List<Probe> arrays(Probe job, long most, Origin rule) {
    return LongStream.of(most, most + 1)
        .filter(count -> count > 0 && count <= MOST_ELEMENTS)
        .mapToObj(count -> job.with(Wish.ELEMENTS, count).trying(List.of(rule)))
        .toList();
  }

  /**
   * Every item for every user; or, if that is too many, so that each of both still has its turn.
   */
  private static <U, I, R> List<R> pairs(
      List<U> owners, List<I> items, int most, BiFunction<I, U, R> pair) {
    List<R> pairs = new ArrayList<>();
    int count = Math.max(1, owners.size());
    int each = Math.min(items.size(), Math.max(most / count, (items.size() + count - 1) / count));
    for (int at = 0; at < owners.size() * each; at++) {
      pairs.add(pair.apply(items.get(at % items.size()), owners.get(at / each)));
    }
    return pairs;
  }
}
