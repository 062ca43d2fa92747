package org.qferry.scheduler.policy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;

/** Whose jobs may preempt whose, and what then becomes of a job. */
public final class PreemptionRules {
  private final Site site;
  private final Map<Scope, Set<Scope>> preempteesOf = new HashMap<>();
  private final Set<Scope> preemptees = new HashSet<>();

  public PreemptionRules(Site site) {
    this.site = site;
    for (Preemption rule : site.list(Policy.PREEMPTIONS)) {
      preempteesOf.computeIfAbsent(rule.preemptor(), any -> new HashSet<>()).add(rule.preemptee());
      preemptees.add(rule.preemptee());
    }
  }

  public boolean isPreemptor(JobCredentials job) {
    return !preemptees.isEmpty() && scopes(job).anyMatch(preempteesOf::containsKey);
  }

  public boolean isPreemptee(JobCredentials job) {
    return !preemptees.isEmpty() && scopes(job).anyMatch(preemptees::contains);
  }

  /** Two jobs that could each preempt the other would do so for ever, so neither may. */
  public boolean allow(JobCredentials preemptor, JobCredentials preemptee) {
    return lists(preemptor, preemptee) && !lists(preemptee, preemptor);
  }

  private boolean lists(JobCredentials preemptor, JobCredentials preemptee) {
    return scopes(preemptor)
        .anyMatch(
            own -> scopes(preemptee).anyMatch(preempteesOf.getOrDefault(own, Set.of())::contains));
  }

  private static Stream<Scope> scopes(JobCredentials job) {
    return Stream.concat(
        Stream.of(Scope.of(Scope.Dimension.QUEUE, job.queue())),
        job.qos().map(qos -> Scope.of(Scope.Dimension.QOS, qos)).stream());
  }

  public boolean heedPriority() {
    return site.is(Policy.PREEMPT_BY_PRIORITY);
  }

  public boolean suspend() {
    return usualAction() == Preemption.Action.SUSPEND;
  }

  private Preemption.Action usualAction() {
    return site.get(Policy.PREEMPT_ACTION).orElse(Preemption.Action.REQUEUE);
  }

  /** Absent if the job is spared. */
  public Optional<Preemption.Action> actionOn(JobRequest job) {
    boolean interactive = job.has(Launch.INTERACTIVE);
    if (usualAction() != Preemption.Action.REQUEUE
        || (!interactive && job.get(Timing.RERUNNABLE).orElse(true))) {
      return Optional.of(usualAction());
    }
    return switch (site.get(Policy.PREEMPT_NOT_RERUNNABLE)
        .orElse(Preemption.NotRerunnable.SPARED)) {
      case SPARED -> Optional.empty();
      case REQUEUED -> Optional.of(Preemption.Action.REQUEUE).filter(action -> !interactive);
      case CANCELLED -> Optional.of(Preemption.Action.CANCEL);
    };
  }
}
