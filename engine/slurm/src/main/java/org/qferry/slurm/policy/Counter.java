package org.qferry.slurm.policy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;

/** What a limit is on: a measure of some jobs together. */
public record Counter(Scope scope, Quota.Measure measure) {
  public static Counter of(Quota quota) {
    return new Counter(quota.scope(), quota.measure());
  }

  /** Of a queue's unfinished jobs, which the model keeps with the queue. */
  static Map<Key<Queue, Integer>, Counter> ofQueue(String queue) {
    Scope all = Scope.of(Scope.Dimension.QUEUE, queue);
    return Map.of(
        Queue.MAX_QUEUED,
        new Counter(all, Quota.Measure.UNFINISHED_JOBS),
        Queue.MAX_QUEUED_PER_USER,
        new Counter(all.and(Scope.Dimension.USER, Scope.EACH), Quota.Measure.UNFINISHED_JOBS));
  }

  /**
   * Every limit of a site, the lowest where there are several. An exemption is {@link Quota#NONE}.
   */
  public static Map<Counter, Long> limitsOf(Site site) {
    Map<Counter, Long> limits = new LinkedHashMap<>();
    Stream.of(Policy.QUOTAS, Policy.IMPLIED_QUOTAS, Policy.EXEMPTIONS)
        .flatMap(key -> site.list(key).stream())
        .forEach(quota -> limits.merge(of(quota), quota.limit(), Math::min));
    for (Queue queue : site.queues()) {
      ofQueue(queue.name())
          .forEach(
              (key, counter) ->
                  queue.get(key).ifPresent(most -> limits.merge(counter, (long) most, Math::min)));
    }
    return limits;
  }

  /** Where job_submit.lua's table can hold it, if it is of a queue's unfinished jobs. */
  public Optional<List<String>> tableEntry() {
    String queue = scope.name(Scope.Dimension.QUEUE).orElse("");
    return ofQueue(queue).entrySet().stream()
        .filter(each -> each.getValue().equals(this))
        .map(each -> List.of("queues", queue, each.getKey().id()))
        .findAny();
  }

  /** For people: {@code jobs of each user and queue short}. */
  @Override
  public String toString() {
    return measure.name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("cpu", "CPU")
        + " of "
        + (scope.isBy() ? "the cluster" : scope);
  }
}
