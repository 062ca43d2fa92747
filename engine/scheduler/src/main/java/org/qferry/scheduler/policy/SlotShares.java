package org.qferry.scheduler.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.site.policy.Share;

/** Divides a queue's slots among parties by their parts, going by what each holds now. */
public final class SlotShares {
  private final Map<String, List<Share>> byQueue = new HashMap<>();
  private final Map<Scope, Long> held = new HashMap<>();
  private final Map<JobId, Map.Entry<Scope, Long>> charges = new HashMap<>();

  private final Map<JobCredentials, Optional<Holder>> holders = new HashMap<>();

  private record Holder(Scope party, double parts) {}

  public SlotShares(Site site) {
    for (Share share : site.list(Policy.SHARES)) {
      if (share.kind() == Share.Kind.PARTS && share.scope().names().size() > 1) {
        share
            .scope()
            .name(Dimension.QUEUE)
            .ifPresent(queue -> byQueue.computeIfAbsent(queue, q -> new ArrayList<>()).add(share));
      }
    }
    // A party's own share comes before the one for each of the rest.
    byQueue
        .values()
        .forEach(
            shares ->
                shares.sort(
                    Comparator.comparing(
                        share -> share.scope().names().containsValue(Scope.EACH))));
  }

  public boolean divide(String queue) {
    return byQueue.containsKey(queue);
  }

  private Optional<Holder> holder(JobCredentials credentials) {
    return holders.computeIfAbsent(credentials, this::findHolder);
  }

  private Optional<Holder> findHolder(JobCredentials credentials) {
    return byQueue.getOrDefault(credentials.queue(), List.of()).stream()
        .flatMap(
            share ->
                credentials
                    .within(share.scope())
                    .map(party -> new Holder(party, share.amount()))
                    .stream())
        // Of several groups' shares, that of the job's own group counts.
        .min(
            Comparator.comparing(
                holder ->
                    !holder
                        .party()
                        .name(Dimension.GROUP)
                        .equals(credentials.name(Dimension.GROUP))));
  }

  /** The lowest is served first. Whoever has no share gets only what the others leave. */
  public double load(JobCredentials credentials) {
    return holder(credentials)
        .map(h -> (held.getOrDefault(h.party(), 0L) + 1) / h.parts())
        .orElse(Double.POSITIVE_INFINITY);
  }

  public void charge(JobId job, JobCredentials credentials, JobSize extent) {
    holder(credentials)
        .ifPresent(
            holder -> {
              charges.put(job, Map.entry(holder.party(), extent.cpus()));
              held.merge(holder.party(), extent.cpus(), Long::sum);
            });
  }

  public void refund(JobId job) {
    Map.Entry<Scope, Long> charge = charges.remove(job);
    if (charge != null) {
      held.merge(charge.getKey(), -charge.getValue(), Long::sum);
    }
  }
}
