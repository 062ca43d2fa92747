package org.qferry.migration.verify.check;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.job.Refusal;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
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
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.Quotas;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** Finds the settings of a queue, old or new, that bear on an outcome. */
final class RuleOrigins {
  private RuleOrigins() {}

  static Stream<Origin> access(Queue queue) {
    return Stream.of(
            Queue.USERS,
            Queue.DENIED_USERS,
            Queue.GROUPS,
            Queue.SUBMIT_HOSTS,
            Queue.ROUTED_ONLY,
            Queue.CLOSED)
        .flatMap(key -> queue.sourced(key).stream())
        .filter(setting -> !setting.value().equals(false))
        .map(Sourced::origin);
  }

  static Stream<Origin> kinds(Queue queue) {
    return Stream.of(Queue.BATCH_ONLY, Queue.INTERACTIVE_ONLY, Queue.EXCLUSIVE_ALLOWED)
        .flatMap(key -> queue.origin(key).stream());
  }

  static Stream<Origin> counts(Queue queue) {
    return Stream.of(Queue.MAX_QUEUED, Queue.MAX_QUEUED_PER_USER)
        .flatMap(key -> queue.origin(key).stream());
  }

  static Stream<Origin> bounds(Queue queue) {
    return Stream.of(queue.maximum(), queue.minimum()).flatMap(RuleOrigins::all);
  }

  /** Slurm has one figure for memory, so to it a bound on a process's size bounds a reservation. */
  static Stream<Origin> limitsBelowItsMemory(JobRequest job, Queue queue) {
    JobSize size = JobSize.asked(job);
    return queue.maximum().sourced(Bounds.RESIDENT_SIZE).stream()
        .filter(most -> size.megabytes() > most.value().megabytes() * size.cpus())
        .map(Sourced::origin);
  }

  /** Limits on nodes that the job passed only because it names CPUs, and no count of nodes. */
  static Stream<Origin> limitsBelowItsSpread(OldOutcome.Runs job, OldSystem old) {
    Stream<Sourced<Long>> quotas =
        new Quotas(old.index())
            .rulesFor(job.credentials()).inForce().stream()
                .map(Map.Entry::getKey)
                .filter(quota -> quota.measure() == Quota.Measure.NODES)
                .map(quota -> new Sourced<>(quota.limit(), quota.origin()));
    Stream<Sourced<Long>> bound =
        QueueTerms.maxNodesIfStated(old.site(), old.site().queue(job.queue()).orElseThrow())
            .stream()
            .map(most -> most.map(Integer::longValue));
    List<Node> nodes = old.nodesFor(job);
    return Stream.concat(bound, quotas)
        .filter(
            most -> QueueTerms.cpusOn(most.value(), nodes) < JobSize.asked(job.request()).cpus())
        .map(Sourced::origin);
  }

  /** Slurm holds the memory that it gives a job by default against these. */
  static Stream<Origin> quotasOnDefaultMemory(JobRequest job, Site site) {
    return site.list(Policy.QUOTAS).stream()
        .filter(
            quota ->
                quota.measure() == Quota.Measure.MEGABYTES && JobSize.asked(job).megabytes() == 0)
        .map(Quota::origin);
  }

  static Stream<Origin> defaults(Queue queue) {
    return queue.list(Queue.JOB_DEFAULTS).stream().flatMap(job -> all(job.settings()));
  }

  /** What decides which nodes its jobs get. */
  static Stream<Origin> nodes(Queue queue) {
    return Stream.concat(
        queue.origin(Queue.NODES).stream(),
        queue.list(Queue.JOB_DEFAULTS).stream()
            .flatMap(
                job ->
                    Stream.of(
                            Resources.CHUNKS,
                            Hosts.ARCH,
                            Hosts.SELECTION,
                            Hosts.CANDIDATES,
                            Hosts.REQUIRED)
                        .flatMap(key -> job.origin(key).stream())));
  }

  private static Stream<Origin> all(Settings<?> settings) {
    return settings.entries().values().stream().map(Sourced::origin);
  }

  /** The settings that make a site refuse a job. */
  static Stream<Origin> of(Refusal refusal, Site site) {
    if (refusal instanceof Refusal.NoRoute none) {
      return none.causes().stream().flatMap(cause -> of(cause, site));
    } else if (refusal instanceof Refusal.LargerThanQuota large) {
      return Stream.of(large.quota().origin());
    } else if (refusal instanceof Refusal.OutsideBounds outside) {
      return site.queue(outside.queue()).stream()
          .flatMap(
              queue ->
                  outside.tooLarge()
                      ? Stream.concat(
                          Stream.of(queue.maximum()), site.get(Placing.MAXIMUM).stream())
                      : Stream.of(queue.minimum()))
          .flatMap(bounds -> bounds.entries().entrySet().stream())
          .filter(bound -> bound.getKey().id().equals(outside.measure()))
          .map(bound -> bound.getValue().origin())
          .limit(1);
    } else if (refusal instanceof Refusal.QueueForbidden shut) {
      return site.queue(shut.queue()).stream().flatMap(RuleOrigins::access);
    } else if (refusal instanceof Refusal.QueueClosed shut) {
      return site.queue(shut.queue()).stream()
          .flatMap(queue -> queue.origin(Queue.CLOSED).stream());
    } else if (refusal instanceof Refusal.WrongKindOfJob wrong) {
      return site.queue(wrong.queue()).stream().flatMap(RuleOrigins::kinds);
    } else if (refusal instanceof Refusal.CannotFit misfit
        && misfit.need() == Refusal.CannotFit.Need.MEMORY) {
      return site.list(Site.JOB_DEFAULTS).stream()
          .flatMap(defaults -> defaults.origin(Resources.MEMORY).stream());
    } else if (refusal instanceof Refusal.TooManyJobs many) {
      return site.queue(many.queue()).stream().flatMap(RuleOrigins::counts);
    }
    return Stream.empty();
  }
}
