package org.qferry.dialects.slurm.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Sourced;

/** PreemptType and PreemptMode. The QOS's own lists come from sacctmgr.sh. */
final class SlurmPreemption {
  private SlurmPreemption() {}

  /**
   * @param cluster the last value of a key of slurm.conf, or of accounting.conf
   * @param modes the PreemptMode of each partition that has its own
   */
  static void read(
      Function<String, Optional<Sourced<String>>> cluster,
      Map<String, Sourced<String>> modes,
      SiteDraft draft) {
    Optional<Sourced<String>> usual = cluster.apply("PreemptMode");
    String type =
        cluster.apply("PreemptType").map(Sourced::value).map(SettingValues::upper).orElse("");
    if (!type.equals("PREEMPT/QOS")) {
      draft.policy().forgetPreemptions();
    }
    if (!type.matches("PREEMPT/(QOS|PARTITION_PRIO)")) {
      return;
    }
    draft
        .site()
        .offer(
            Policy.PREEMPT_NOT_RERUNNABLE, Preemption.NotRerunnable.CANCELLED, SlurmSite.DEFAULT);
    Consumer<Sourced<Preemption.Action>> offer =
        action -> draft.site().offer(Policy.PREEMPT_ACTION, action.value(), action.origin());
    if (type.equals("PREEMPT/QOS")) {
      usual.flatMap(SlurmPreemption::action).ifPresent(offer);
      return;
    }
    for (SettingsDraft<Queue> low : draft.queues()) {
      List<SettingsDraft<Queue>> higher =
          draft.queues().stream()
              .filter(high -> high.get(Queue.TIER).orElse(1) > low.get(Queue.TIER).orElse(1))
              .toList();
      Optional.ofNullable(modes.get(low.name()))
          .or(() -> usual)
          .flatMap(SlurmPreemption::action)
          .filter(action -> !higher.isEmpty())
          .ifPresent(offer.andThen(action -> giveWay(low, higher, action, draft)));
    }
  }

  private static void giveWay(
      SettingsDraft<Queue> low,
      List<SettingsDraft<Queue>> higher,
      Sourced<Preemption.Action> action,
      SiteDraft draft) {
    if (draft.site().get(Policy.PREEMPT_ACTION).equals(Optional.of(action.value()))) {
      higher.forEach(
          high -> draft.policy().add(new Preemption(queue(high), queue(low), action.origin())));
    } else {
      low.offer(Queue.PREEMPT_ACTION, action.value(), action.origin());
    }
  }

  private static Scope queue(SettingsDraft<Queue> queue) {
    return Scope.of(Scope.Dimension.QUEUE, queue.name());
  }

  /** Absent for OFF, and for GANG alone. */
  private static Optional<Sourced<Preemption.Action>> action(Sourced<String> mode) {
    List<String> words = SettingValues.names(SettingValues.upper(mode.value()));
    return Stream.of(Preemption.Action.values())
        .filter(action -> words.contains(action.name()))
        .findFirst()
        .map(action -> mode.map(text -> action));
  }
}
