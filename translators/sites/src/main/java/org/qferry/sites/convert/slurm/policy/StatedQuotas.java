package org.qferry.sites.convert.slurm.policy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.QuotaSets;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/**
 * The site's quotas as one set, in the measures that Slurm has, and by name where it needs names.
 */
final class StatedQuotas {
  private final Output out;
  private final Site site;
  private final List<Queue> queues;
  private final AccountTree tree;
  private final QuotaSets sets;

  private StatedQuotas(Output out, List<Queue> queues, AccountTree tree) {
    this.out = out;
    this.site = out.site();
    this.queues = queues;
    this.tree = tree;
    this.sets =
        new QuotaSets((loser, winner) -> out.ledger().replaced(loser.origin(), winner.origin()));
  }

  /** "Each" is left only for users and groups. */
  static List<Quota> of(Output out, List<Queue> queues, AccountTree tree) {
    return new StatedQuotas(out, queues, tree).all();
  }

  private List<Quota> all() {
    Stream.of(Policy.QUOTAS, Policy.EXEMPTIONS)
        .flatMap(key -> site.list(key).stream())
        .collect(Collectors.groupingBy(Quota::measure, TreeMap::new, Collectors.toList()))
        .values()
        .forEach(this::addSet);
    addSet(site.list(Policy.IMPLIED_QUOTAS));
    addSet(ofQueues());

    List<Quota> merged = sets.merged();
    Set<List<Object>> stated =
        merged.stream()
            .map(quota -> List.<Object>of(quota.scope(), quota.measure()))
            .collect(Collectors.toCollection(HashSet::new));
    List<Quota> named = new ArrayList<>();
    for (Quota quota : merged) {
      byName(quota).stream()
          .filter(
              scope -> scope.equals(quota.scope()) || stated.add(List.of(scope, quota.measure())))
          .forEach(scope -> named.add(quota.on(scope)));
      out.ledger()
          .ruleIfUnused(
              quota.origin(), Verdict.notApplicable("each that it is for has a limit of its own"));
    }
    return named;
  }

  private void addSet(List<Quota> quotas) {
    sets.startSet();
    quotas.forEach(quota -> sets.tighten(inSlurmsMeasure(quota)));
  }

  /** job_submit.lua counts the jobs of a route's destination, since a full one must not refuse. */
  private List<Quota> ofQueues() {
    List<Quota> quotas = new ArrayList<>();
    for (Queue queue : queues) {
      if (!site.routesTo(queue)) {
        Scope scope = Scope.of(Scope.Dimension.QUEUE, queue.name());
        queue.sourced(Queue.MAX_QUEUED).ifPresent(most -> quotas.add(unfinished(scope, most)));
        queue
            .sourced(Queue.MAX_QUEUED_PER_USER)
            .ifPresent(
                most -> quotas.add(unfinished(scope.and(Scope.Dimension.USER, Scope.EACH), most)));
      }
    }
    return quotas;
  }

  private static Quota unfinished(Scope scope, Sourced<Integer> most) {
    return new Quota(scope, Quota.Measure.UNFINISHED_JOBS, most.value(), most.origin());
  }

  private Quota inSlurmsMeasure(Quota quota) {
    if (quota.measure() == Quota.Measure.CPU_EQUIVALENTS) {
      out.approximated(
          quota.origin(),
          "only CPUs are counted, not the memory that stands for them",
          Outcome.ADMISSION);
      return new Quota(
          quota.scope(), Quota.Measure.CPUS, quota.limit(), quota.softLimit(), quota.origin());
    } else if (quota.measure() == Quota.Measure.MEGABYTES) {
      out.approximated(
          quota.origin(),
          "a job that asks for no memory counts too, with the default that Slurm gives it",
          Outcome.ADMISSION);
    } else if (quota.measure() == Quota.Measure.CPU_SECONDS && hasMaxTimeAsDefault()) {
      out.approximated(
          quota.origin(),
          "a job that gives no walltime counts with its partition's limit, not with 100 days",
          Outcome.ADMISSION);
    } else if (quota.measure() == Quota.Measure.WAITING_JOBS) {
      out.approximated(
          quota.origin(),
          "Slurm counts running jobs too, so the limit is raised by as many as can run, and more may wait while fewer do",
          Outcome.ADMISSION,
          Outcome.LIMITS);
      return new Quota(
          quota.scope(),
          Quota.Measure.UNFINISHED_JOBS,
          quota.limit() + mostRunning(quota.scope()),
          quota.origin());
    }
    return quota;
  }

  private boolean hasMaxTimeAsDefault() {
    return queues.stream()
        .filter(queue -> !queue.routes() && !QueueTerms.defaults(site, queue).has(Limits.WALLTIME))
        .anyMatch(queue -> QueueTerms.maximum(site, queue).has(Bounds.WALLTIME));
  }

  /** Each job takes a CPU. A limit for "each" must leave room for those who have their own. */
  private long mostRunning(Scope scope) {
    long cluster = site.nodes().stream().mapToLong(Node::cpus).sum();
    List<Quota> onCpus =
        Stream.of(Policy.QUOTAS, Policy.EXEMPTIONS)
            .flatMap(key -> site.list(key).stream())
            .filter(quota -> quota.measure() == Quota.Measure.CPUS)
            .toList();
    long own =
        scope.andWider().stream()
            .flatMap(wider -> onCpus.stream().filter(quota -> quota.scope().equals(wider)))
            .mapToLong(Quota::limit)
            .findFirst()
            .orElse(cluster);
    return Math.min(
        cluster,
        onCpus.stream()
            .filter(quota -> quota.scope().andWider().contains(scope))
            .mapToLong(Quota::limit)
            .reduce(own, Math::max));
  }

  private List<Scope> byName(Quota quota) {
    if (quota.scope().name(Scope.Dimension.ACCOUNT).equals(Optional.of(Scope.EACH))) {
      out.ledger()
          .rule(
              quota.origin(),
              Verdict.approximated(
                      "it holds only for the projects that the site's files name",
                      Outcome.ADMISSION,
                      Outcome.LIMITS)
                  .withRemedy("Give each of the others a line there, and convert again."));
    }
    Map<Scope.Dimension, List<String>> known =
        Map.of(
            Scope.Dimension.QUEUE,
                queues.stream().filter(queue -> !queue.routes()).map(Queue::name).toList(),
            Scope.Dimension.QOS,
                Stream.concat(Stream.of(Party.NO_QOS), tree.qualities().stream()).toList(),
            Scope.Dimension.ACCOUNT, List.copyOf(tree.projects()));
    List<Scope> scopes = List.of(quota.scope());
    for (Map.Entry<Scope.Dimension, String> part : quota.scope().names().entrySet()) {
      List<String> names = known.get(part.getKey());
      if (names != null && part.getValue().equals(Scope.EACH)) {
        scopes =
            scopes.stream()
                .flatMap(scope -> names.stream().map(name -> scope.and(part.getKey(), name)))
                .toList();
      }
    }
    return scopes;
  }
}
