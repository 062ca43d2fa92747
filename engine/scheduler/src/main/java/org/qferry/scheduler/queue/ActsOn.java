package org.qferry.scheduler.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.demand.Demands;

/** The keys that admission, scheduling and placement honour. */
final class ActsOn {
  static Set<Key<?, ?>> keys() {
    Set<Key<?, ?>> keys = new HashSet<>(Demands.KEYS);
    Collections.addAll(
        keys,
        Labels.NAME,
        Labels.QUEUES,
        Labels.ANY_QUEUE,
        Resources.CHUNKS,
        Limits.WALLTIME,
        Limits.LEAST_WALLTIME,
        Timing.HELD,
        Timing.BEGIN,
        Timing.DEADLINE,
        Timing.DEPENDENCY,
        Timing.CANCEL_IF_UNMEETABLE,
        Timing.BEFORE,
        Timing.ARRAY,
        Timing.OWN_ELEMENT_NUMBERS,
        Chunk.NODES,
        Chunk.NODE_COUNTS,
        Chunk.TASKS,
        Chunk.TASKS_PER_NODE,
        Chunk.CPUS_PER_TASK,
        Chunk.MEMORY,
        Chunk.GPUS,
        Chunk.FEATURES,
        Chunk.HOST,
        Chunk.PACKABLE,
        Site.DEFAULT_QUEUES,
        Site.JOB_DEFAULTS,
        Site.FIRST_JOB_NUMBER,
        Site.MAX_ARRAY_ELEMENTS,
        Site.MAX_ARRAY_INDEX,
        Site.KEEP_FINISHED,
        Site.COUNTED,
        Site.HOST_GROUPS,
        Placing.UNIT,
        Placing.MEMORY_IS_CONSUMED,
        Placing.ALL_MEMORY_BY_DEFAULT,
        Placing.MAXIMUM,
        Placing.OUTSIDE_BOUNDS_WAITS,
        Placing.UNFIT_WAITS,
        Placing.NODE_COUNT_WITHIN_HOSTS,
        Placing.FIT_IS_SITE_WIDE,
        Placing.ROUTES_ADD_SITE_DEFAULTS,
        Placing.BOUNDS_ONLY_STATED_NODES,
        Placing.GPUS_PER_NODE_ONLY,
        Placing.GPU_AWARE,
        Placing.NODE_CHOICE,
        Placing.EXACT_NODE_COUNTS,
        Placing.ONE_TASK_PER_CORE,
        Placing.FILL_SOCKETS,
        Placing.PACK_NODES,
        Placing.PASSING,
        Placing.BACKFILL_WINDOW,
        Placing.BACKFILL_DEPTH,
        Placing.BACKFILL_CANDIDATES,
        Node.CPUS,
        Node.TOPOLOGY,
        Node.MEMORY,
        Node.SYSTEM_MEMORY,
        Node.TEMPORARY_DISK,
        Node.GPUS,
        Node.FEATURES,
        Node.ARCH,
        Node.FACTS,
        Node.COUNTED,
        Node.WEIGHT,
        Node.STATE,
        Queue.NODES,
        Queue.ROUTES,
        Queue.ROUTED_ONLY,
        Queue.SIZELESS_JOB_IS_ONE_CPU,
        Queue.CLOSED,
        Queue.STOPPED,
        Queue.TIER,
        Queue.JOB_DEFAULTS,
        Queue.MINIMUM,
        Queue.MAXIMUM,
        Queue.USERS,
        Queue.GROUPS,
        Queue.MAX_QUEUED,
        Queue.MAX_QUEUED_PER_USER,
        Queue.MAX_CPUS_PER_NODE,
        Queue.OVERSUBSCRIPTION,
        Queue.NODE_CHOICE,
        Queue.USERS_OR_GROUPS,
        Queue.DENIED_USERS,
        Queue.SUBMIT_HOSTS,
        Queue.BATCH_ONLY,
        Queue.INTERACTIVE_ONLY,
        Queue.EXCLUSIVE_ALLOWED,
        Queue.ONE_USER_PER_NODE,
        Queue.KEEP_FINISHED,
        Hosts.ORDER,
        Site.STOPPED,
        Site.MAX_QUEUED,
        Placing.OVER_QUOTA_REFUSED,
        Placing.EXCLUSIVE_ONLY_WHERE_ALLOWED,
        Queue.PRIORITY,
        Queue.REQUEUE_EXIT_CODES,
        Site.USER_GROUPS,
        Labels.ACCOUNT,
        Labels.QOS,
        Labels.USER_GROUP,
        Timing.RERUNNABLE,
        Timing.USER_PRIORITY,
        Timing.REQUEUE_EXIT_CODES,
        Timing.ELEMENT,
        Labels.JOB_GROUP,
        Site.JOB_GROUPS,
        Policy.WEIGHTS,
        Policy.CAPS,
        Policy.SCALED,
        Policy.FULL_WAIT,
        Policy.FAVOUR_SMALL,
        Policy.NEGATIVE_PRIORITIES,
        Policy.USAGE,
        Policy.USAGE_WINDOW,
        Policy.USAGE_WINDOWS_KEPT,
        Policy.USAGE_DECAY,
        Policy.USAGE_HALF_LIFE,
        Policy.RELATIVE_SHARES,
        Policy.SHARES,
        Policy.SHARES_OF_THE_REST,
        Policy.ASSOCIATIONS,
        Policy.DEFAULT_PROJECT,
        Policy.JOB_LIMITS,
        Policy.QUOTAS,
        Policy.EXEMPTIONS,
        Policy.IMPLIED_QUOTAS,
        Policy.ALL_GROUPS_COUNT,
        Policy.QOS_BY_LIST,
        Policy.CHARGED_ACCOUNTS,
        Queue.JOB_GROUP_ONLY,
        Policy.PARTIES,
        Queue.PREEMPT_ACTION,
        Policy.NAMES_MAY_BE_UNIX_GROUPS,
        Policy.PREEMPTIONS,
        Policy.PREEMPT_ACTION,
        Policy.PREEMPT_NOT_RERUNNABLE,
        Policy.PREEMPT_BY_PRIORITY,
        Policy.RESERVATIONS);
    return Set.copyOf(keys);
  }

  static List<Sourced<String>> exceptions(Site site) {
    List<Sourced<String>> found = new ArrayList<>();
    site.list(Policy.QUOTAS).stream()
        .filter(quota -> quota.measure() == Quota.Measure.ELIGIBLE_JOBS)
        .forEach(quota -> found.add(new Sourced<>("a quota on eligible jobs", quota.origin())));
    site.get(Policy.WEIGHTS)
        .flatMap(weights -> weights.sourced(Weights.PASSED_OVER))
        .filter(weight -> weight.value() != 0)
        .ifPresent(weight -> found.add(weight.map(w -> "priority for having been passed over")));
    if (!site.is(Policy.QOS_BY_LIST)) {
      site.list(Policy.PARTIES).stream()
          .flatMap(party -> party.sourced(Party.ALLOWED_QOS).stream())
          .forEach(list -> found.add(list.map(l -> "who may use a QOS")));
    }
    site.queues().stream()
        .flatMap(queue -> queue.sourced(Queue.PREEMPT_ACTION).stream())
        .forEach(action -> found.add(action.map(a -> "a second way to preempt")));
    return found;
  }

  private ActsOn() {}
}
