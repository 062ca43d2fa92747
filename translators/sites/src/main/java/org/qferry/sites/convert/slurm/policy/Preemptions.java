package org.qferry.sites.convert.slurm.policy;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;

/** Preemption: between QOS by their Preempt lists, and between queues by their tiers. */
public final class Preemptions {
  private final Output out;
  private final Site site;
  private final List<Preemption> all;
  private final Preemption.Action action;

  public Preemptions(Output out) {
    this.out = out;
    this.site = out.site();
    this.all = site.list(Policy.PREEMPTIONS);
    this.action = site.get(Policy.PREEMPT_ACTION).orElse(Preemption.Action.REQUEUE);
    site.origin(Policy.PREEMPT_ACTION)
        .ifPresent(
            from ->
                out.ledger()
                    .ruleIfUnused(from, Verdict.notApplicable("no job may preempt another")));
  }

  /** Slurm does not start with this unless it has slurmdbd. */
  void writeForQos(Conf conf) {
    if (isBy(Scope.Dimension.QOS) && action == Preemption.Action.SUSPEND) {
      // Within a partition the two would take turns. Between partitions of one tier, both would
      // run.
      Stream.concat(
              all.stream().map(Preemption::origin), site.origin(Policy.PREEMPT_ACTION).stream())
          .forEach(
              from ->
                  out.ledger()
                      .rule(
                          from,
                          Verdict.dropped(
                              "Slurm keeps a job suspended only for one in a partition of a higher tier, and not for a QOS; so no job is preempted",
                              "Convert with PREEMPTPOLICY REQUEUE, or give the preemptors a partition of their own and use preempt/partition_prio.")));
    } else if (isBy(Scope.Dimension.QOS)) {
      write(conf, "preempt/qos");
    }
  }

  public void writeForQueues(Conf conf) {
    if (isBy(Scope.Dimension.QUEUE)) {
      write(conf, "preempt/partition_prio");
    }
  }

  private boolean isBy(Scope.Dimension dimension) {
    return all.stream().anyMatch(preemption -> preemption.preemptor().isBy(dimension));
  }

  private void write(Conf conf, String type) {
    conf.set("PreemptType", type, all.stream().map(Preemption::origin).toArray(Origin[]::new));
    Origin[] chosen = site.origin(Policy.PREEMPT_ACTION).stream().toArray(Origin[]::new);
    conf.set("PreemptMode", action == Preemption.Action.SUSPEND ? "SUSPEND,GANG" : action, chosen);
    if (action == Preemption.Action.SUSPEND) {
      Stream.of(chosen)
          .forEach(
              from ->
                  out.approximated(
                      from,
                      "a suspended job keeps its memory, so a preemptor must fit beside it, and DefMemPerCPU is halved; a job of another queue of the same priority may share a preemptee's CPUs",
                      Verdict.Outcome.OTHER_PREEMPTORS));
    } else if (action == Preemption.Action.REQUEUE) {
      out.approximated(
          all.get(0).origin(),
          site.get(Policy.PREEMPT_NOT_RERUNNABLE).orElse(Preemption.NotRerunnable.SPARED)
                  == Preemption.NotRerunnable.SPARED
              ? "Slurm kills a preemptee that is not rerunnable, where the old scheduler let it run"
              : "Slurm kills a preemptee that has --no-requeue; bsub and translate --site give --requeue instead",
          Verdict.Outcome.NOT_RERUNNABLE);
    }
  }

  /** Any partition of a higher tier preempts one that allows it, so those are the ones to name. */
  public void put(Queue queue, Conf.Row row) {
    if (!isBy(Scope.Dimension.QUEUE)) {
      return;
    }
    Scope own = Scope.of(Scope.Dimension.QUEUE, queue.name());
    List<Preemption> against = all.stream().filter(it -> it.preemptee().equals(own)).toList();
    if (against.isEmpty()) {
      row.put("PreemptMode", "OFF");
      return;
    }
    row.put("PreemptMode", action, against.stream().map(Preemption::origin).toArray(Origin[]::new));
    List<String> others =
        site.queues().stream()
            .filter(other -> other.get(Queue.TIER).orElse(0) > queue.get(Queue.TIER).orElse(0))
            .map(Queue::name)
            .filter(
                name ->
                    against.stream()
                        .noneMatch(
                            it -> it.preemptor().equals(Scope.of(Scope.Dimension.QUEUE, name))))
            .toList();
    if (!others.isEmpty()) {
      against.forEach(
          it ->
              out.ledger()
                  .rule(
                      it.origin(),
                      Verdict.approximated(
                              "the jobs of "
                                  + queue.name()
                                  + " give way to those of "
                                  + SiteDraft.someOf(others)
                                  + " too, as to any partition of a higher tier",
                              Verdict.Outcome.OTHER_PREEMPTORS)
                          .withRemedy("To prevent that, give those partitions its PriorityTier.")));
    }
  }
}
