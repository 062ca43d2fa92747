package org.qferry.sites.convert.slurm.queues;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.policy.AccountsScript;
import org.qferry.sites.convert.slurm.policy.NoWalltimeQos;
import org.qferry.sites.convert.slurm.policy.Preemptions;
import org.qferry.sites.convert.slurm.policy.PriorityWeights;
import org.qferry.sites.convert.slurm.policy.ReservationsScript;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/**
 * The PartitionName lines. A routing queue is a partition too, so that users can see and name it.
 */
public final class Partitions {

  private final Output out;
  private final Site site;
  private final Machines machines;
  private final List<Queue> queues;
  private final PriorityWeights priorities;
  private final OptionalLong clusterMemory;
  private final List<Integer> tiers;

  public Partitions(Output out, Machines machines, List<Queue> queues, PriorityWeights priorities) {
    this.out = out;
    this.site = out.site();
    this.machines = machines;
    this.queues = queues;
    this.priorities = priorities;
    this.clusterMemory = machines.megabytesPerCpu(machines.all());
    this.tiers =
        queues.stream().map(queue -> queue.get(Queue.TIER).orElse(0)).distinct().sorted().toList();
  }

  public void write(Conf conf, AccountsScript accounts, ReservationsScript reservations) {
    conf.heading("Partitions");
    Optional<Sourced<String>> usual = defaultQueue();
    PartitionQos qos = new PartitionQos(out, conf);
    Preemptions preemptions = new Preemptions(out);
    for (Queue queue : queues) {
      String name = SlurmNames.partition(queue.name());
      qos.give(name, accounts.qosOf(queue));
      queue.sourced(Queue.DESCRIPTION).ifPresent(text -> describe(conf, name, text));
      if (queue.routes()) {
        conf.comment("No job stays in " + name + ": job_submit.lua sends each one on.");
      }
      Conf.Row row = conf.row().put("PartitionName", name, queue.origin());
      if (!name.equals(queue.name())) {
        out.approximated(
            queue.origin(),
            "Slurm cannot take the name, so the partition is "
                + name
                + "; job_submit.lua accepts the old one too");
      }
      List<Node> nodes = nodes(queue, reservations, row);
      usual
          .filter(it -> it.value().equals(queue.name()))
          .ifPresent(it -> row.put("Default", "YES", it.origin()));
      limits(queue, nodes, accounts.noWalltime(), row);
      if (!queue.routes()) {
        memory(queue, nodes, row);
        order(queue, row);
        sharing(queue, row);
        preemptions.put(queue, row);
      }
      access(queue, row);
      state(queue, row);
      row.write();
    }
    qos.reset();
  }

  private void describe(Conf conf, String name, Sourced<String> text) {
    conf.comment(name + ": " + text.value().replaceAll("\\s+", " "));
    out.carried(text.origin(), "slurm.conf: a comment");
  }

  private Optional<Sourced<String>> defaultQueue() {
    Set<String> names = queues.stream().map(Queue::name).collect(Collectors.toSet());
    Optional<Sourced<String>> named =
        site.sourced(Site.DEFAULT_QUEUES)
            .flatMap(
                list ->
                    list.value().stream()
                        .filter(names::contains)
                        .findFirst()
                        .map(name -> new Sourced<>(name, list.origin())));
    if (named.isPresent()) {
      return named;
    }
    Optional<Queue> open =
        queues.stream()
            .filter(
                queue ->
                    Stream.of(Queue.CLOSED, Queue.ROUTED_ONLY, Queue.USERS, Queue.GROUPS)
                        .noneMatch(queue::has))
            .findFirst();
    site.origin(Site.DEFAULT_QUEUES)
        .ifPresent(
            from ->
                out.dropped(
                    from, "the site has no such queue", "Put Default=YES on the right partition."));
    if (open.isPresent() && !site.queues().isEmpty()) {
      out.missing(
          "the files name no default queue, so it is "
              + open.get().name()
              + ", the first that is open to all",
          "If that is wrong, move Default=YES in slurm.conf.");
    }
    return open.map(queue -> new Sourced<>(queue.name(), new Origin.Default("qferry")));
  }

  private List<Node> nodes(Queue queue, ReservationsScript reservations, Conf.Row row) {
    List<Node> nodes = queue.get(Queue.NODES).map(machines::among).orElse(machines.all());
    if (!queue.routes()) {
      nodes = reservations.withoutThoseKeptFrom(queue, nodes, row);
    }
    String list =
        nodes.size() == machines.all().size()
            ? "ALL"
            : nodes.isEmpty() ? "\"\"" : Machines.hostList(nodes);
    row.put("Nodes", list, queue.origin(Queue.NODES).stream().toArray(Origin[]::new));
    return nodes;
  }

  private void limits(Queue queue, List<Node> nodes, NoWalltimeQos noWalltime, Conf.Row row) {
    Settings<Bounds> most = QueueTerms.maximum(site, queue);
    most.sourced(Bounds.WALLTIME).ifPresent(limit -> time(row, "MaxTime", limit));
    if (!queue.routes()) {
      QueueTerms.defaults(site, queue)
          .sourced(Limits.WALLTIME)
          .map(usual -> within(usual, most.get(Bounds.WALLTIME)))
          .or(() -> most.sourced(Bounds.WALLTIME).filter(limit -> isBelowAJobLimit(limit.value())))
          .ifPresent(usual -> time(row, "DefaultTime", usual));
      most.sourced(Bounds.WALLTIME)
          .filter(limit -> !QueueTerms.defaults(site, queue).has(Limits.WALLTIME))
          .ifPresent(
              limit ->
                  out.approximated(
                      limit.origin(),
                      noWalltime.isOfferedIn(queue)
                          ? "a job that gives no walltime, and had no limit, is ended at this one unless it has --qos="
                              + SlurmNames.NO_WALLTIME_QOS
                              + "; once accounting is on, qsub gives that to a job with no other QOS"
                          : "a job that gives no walltime is now ended at this limit, where it had none"));
    }
    most.sourced(Bounds.NODES)
        .filter(limit -> limit.value() > 0)
        .ifPresent(limit -> row.put("MaxNodes", limit.value(), limit.origin()));
    long largestJob =
        Math.min(
            nodes.stream().mapToLong(Node::cpus).sum(),
            most.get(Bounds.CPUS).orElse(Integer.MAX_VALUE));
    QueueTerms.maxNodesIfStated(site, queue)
        .filter(limit -> QueueTerms.cpusOn(limit.value(), nodes) < largestJob)
        .ifPresent(
            limit ->
                out.approximated(limit.origin(), QueueTerms.HOLDS_FOR_CPUS_TOO, Outcome.SPREAD));
    queue
        .sourced(Queue.MAX_CPUS_PER_NODE)
        .ifPresent(limit -> row.put("MaxCPUsPerNode", limit.value(), limit.origin()));
    QueueTerms.limitAgainstExclusiveJobs(site, queue, nodes)
        .ifPresent(
            from ->
                out.approximated(
                    from,
                    "an exclusive job counts all its node's CPUs against this, so it can run only on a node that has no more",
                    Outcome.EXCLUSIVE));
  }

  /** With no DefaultTime, a job gets its association's MaxWall, and MaxTime then refuses it. */
  private boolean isBelowAJobLimit(Duration longest) {
    return site.list(Policy.JOB_LIMITS).stream()
        .anyMatch(
            quota ->
                quota.measure() == Quota.Measure.WALLTIME_SECONDS
                    && quota.limit() > longest.toSeconds());
  }

  private Sourced<Duration> within(Sourced<Duration> usual, Optional<Duration> most) {
    if (most.isEmpty() || usual.value().compareTo(most.get()) <= 0) {
      return usual;
    }
    out.approximated(
        usual.origin(),
        "where it is above a partition's MaxTime, that is the default",
        Outcome.ADMISSION,
        Outcome.DEFAULTS);
    return new Sourced<>(most.get(), usual.origin());
  }

  private void time(Conf.Row row, String key, Sourced<Duration> time) {
    Duration whole = Duration.ofMinutes(QueueTerms.minutes(time.value()));
    row.put(key, SlurmValues.printTime(whole), time.origin());
    if (!whole.equals(time.value())) {
      out.approximated(
          time.origin(), "Slurm counts whole minutes, so it is " + SlurmValues.printTime(whole));
    }
  }

  private void memory(Queue queue, List<Node> nodes, Conf.Row row) {
    Optional<DefaultMemory> own = DefaultMemory.of(out, machines, queue);
    own.ifPresent(
        usual ->
            row.put(
                usual.perCpu() ? "DefMemPerCPU" : "DefMemPerNode",
                usual.megabytes(),
                usual.origin()));
    if (own.isEmpty() && machines.tracksMemory() && nodes.size() < machines.all().size()) {
      machines.megabytesPerCpu(nodes).stream()
          .filter(megabytes -> megabytes != clusterMemory.orElseThrow())
          .forEach(megabytes -> row.put("DefMemPerCPU", megabytes));
    }
  }

  private void order(Queue queue, Conf.Row row) {
    Origin[] tier = queue.origin(Queue.TIER).stream().toArray(Origin[]::new);
    if (tiers.size() > 1) {
      int own = queue.get(Queue.TIER).orElse(0);
      boolean fit = tiers.get(0) >= 0 && tiers.get(tiers.size() - 1) <= SlurmValues.LARGEST_SHORT;
      row.put("PriorityTier", fit ? own : Collections.binarySearch(tiers, own), tier);
    } else {
      Stream.of(tier).forEach(from -> out.carried(from, "all partitions are in one tier"));
    }
    priorities
        .factor(queue)
        .ifPresent(
            factor ->
                row.put(
                    "PriorityJobFactor",
                    factor,
                    queue.origin(Queue.PRIORITY).stream().toArray(Origin[]::new)));
  }

  private void sharing(Queue queue, Conf.Row row) {
    site.sourced(Placing.UNIT)
        .filter(unit -> unit.value() == Placing.Unit.NODE)
        .ifPresent(unit -> row.put("OverSubscribe", "EXCLUSIVE", unit.origin()));
    queue.origin(Queue.ONE_USER_PER_NODE).ifPresent(from -> row.put("ExclusiveUser", "YES", from));
  }

  private void access(Queue queue, Conf.Row row) {
    if (!QueueTerms.checksGroups(queue)) {
      queue
          .sourced(Queue.GROUPS)
          .ifPresent(groups -> row.put("AllowGroups", names(groups), groups.origin()));
    }
    queue
        .sourced(Queue.SUBMIT_HOSTS)
        .map(
            hosts ->
                hosts.map(
                    list ->
                        list.stream().map(host -> host.split("\\.", -1)[0]).distinct().toList()))
        .ifPresent(hosts -> row.put("AllocNodes", names(hosts), hosts.origin()));
  }

  /**
   * An odd name is spelled so that it matches nobody, which keeps the list shut rather than open.
   */
  private String names(Sourced<List<String>> list) {
    if (!list.value().stream().allMatch(SlurmNames::isPlain)) {
      out.ledger()
          .rule(
              list.origin(),
              Verdict.approximated(
                      "slurm.conf cannot hold one of the names, so that one is kept out",
                      Outcome.ADMISSION)
                  .withRemedy("Correct the list in slurm.conf."));
    }
    return list.value().isEmpty()
        ? "root"
        : list.value().stream().map(SlurmNames::node).collect(joining(","));
  }

  private static void state(Queue queue, Conf.Row row) {
    Origin[] origins =
        Stream.of(Queue.CLOSED, Queue.STOPPED)
            .flatMap(key -> queue.origin(key).stream())
            .toArray(Origin[]::new);
    if (origins.length > 0) {
      row.put(
          "State",
          origins.length == 2 ? "INACTIVE" : queue.is(Queue.CLOSED) ? "DRAIN" : "DOWN",
          origins);
    }
  }
}
