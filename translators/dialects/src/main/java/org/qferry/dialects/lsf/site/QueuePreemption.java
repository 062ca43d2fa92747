package org.qferry.dialects.lsf.site;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;

/**
 * {@code PREEMPTION = PREEMPTIVE[low idle] PREEMPTABLE[urgent]}. With no list, any queue is meant.
 */
final class QueuePreemption {
  private static final Pattern PART =
      Pattern.compile("(?i)\\s*(PREEMPTIVE|PREEMPTABLE)\\s*(?:\\[([^\\]]*)\\])?\\s*");

  private record Part(
      SettingsDraft<Queue> queue, boolean preempts, List<String> others, Origin origin) {}

  private final SiteDraft draft;
  private final List<Part> parts = new ArrayList<>();

  QueuePreemption(SiteDraft draft) {
    this.draft = draft;
  }

  void read(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    if (!PART.matcher(setting.value()).replaceAll("").isEmpty() || setting.value().isEmpty()) {
      throw new BadValue("expected PREEMPTIVE or PREEMPTABLE, and any queues in brackets");
    }
    for (Matcher part = PART.matcher(setting.value()); part.find(); ) {
      // A number after a plus says which queue to take from first.
      String others = part.group(2) == null ? "" : part.group(2).replaceAll("\\+[0-9]+", "");
      parts.add(
          new Part(
              queue,
              part.group(1).equalsIgnoreCase("PREEMPTIVE"),
              SettingValues.names(others),
              setting.place()));
    }
    draft
        .ledger()
        .ruleIfUnused(
            setting.place(),
            Verdict.notApplicable("no queue of higher priority is set against one of lower"));
  }

  /** Only a queue of higher priority preempts. */
  void finish() {
    for (Part part : parts) {
      if (!part.preempts()) {
        draft
            .ledger()
            .rule(
                part.origin(),
                Verdict.approximated("it is honoured as in IBM LSF; Openlava ignores PREEMPTABLE"));
      }
      for (SettingsDraft<Queue> other : draft.queues()) {
        SettingsDraft<Queue> high = part.preempts() ? part.queue() : other;
        SettingsDraft<Queue> low = part.preempts() ? other : part.queue();
        if ((part.others().isEmpty() || part.others().contains(other.name()))
            && high.get(Queue.TIER).orElse(0) > low.get(Queue.TIER).orElse(0)) {
          draft
              .site()
              .offer(
                  Policy.PREEMPT_NOT_RERUNNABLE,
                  Preemption.NotRerunnable.REQUEUED,
                  new Origin.Default("Openlava"));
          draft
              .policy()
              .add(
                  new Preemption(
                      Scope.of(Scope.Dimension.QUEUE, high.name()),
                      Scope.of(Scope.Dimension.QUEUE, low.name()),
                      part.origin()));
        }
      }
    }
  }
}
