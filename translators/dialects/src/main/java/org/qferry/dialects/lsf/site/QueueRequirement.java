package org.qferry.dialects.lsf.site;

import java.util.Optional;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** A queue's RES_REQ. */
record QueueRequirement(SiteDraft draft) implements Rules.Action<SettingsDraft<Queue>> {

  /**
   * Its select holds beside a job's own, so it narrows the queue's hosts; the rest are defaults.
   */
  @Override
  public void apply(SettingsDraft<Queue> queue, Written setting) throws SyntaxException {
    Span from = setting.place();
    JobRequest request =
        LsfValues.requirement(setting.value(), draft.site().get(Site.BARE_SIZE_UNIT), from);
    Optional<Selection> selection = request.get(Hosts.SELECTION);
    if (selection.isPresent()
        && !draft.nodes().isEmpty()
        && FixedSelection.isFixed(selection.get())) {
      draft.confine(queue, node -> FixedSelection.holds(selection.get(), node), from);
      request = request.without(Hosts.SELECTION);
    }
    request.get(Resources.CHUNKS).ifPresent(chunks -> span(queue, chunks.get(0), from));
    for (Key<JobRequest, ?> key : request.without(Resources.CHUNKS).settings().keys()) {
      if (!(request.origin(key).orElseThrow() instanceof Origin.Default)) {
        copyDefault(queue, request, key, setting);
      }
    }
    queue
        .ledger()
        .ruleIfUnused(from, Verdict.notApplicable("it asks for nothing that Slurm counts"));
  }

  /** A default size would give way to any -n, and a queue's span does not. */
  private static void span(SettingsDraft<Queue> queue, Chunk chunk, Span from) {
    if (chunk.get(Chunk.NODES).equals(Optional.of(Count.exactly(1)))) {
      queue.set(Queue.MAXIMUM, Bounds.NODES, 1, from);
      queue
          .ledger()
          .rule(
              from,
              Verdict.approximated(
                  "every job is kept to one node, even one with a span of its own"));
    } else if (chunk.has(Chunk.TASKS_PER_NODE) || chunk.has(Chunk.CPUS_PER_TASK)) {
      queue
          .ledger()
          .rule(
              from,
              Verdict.approximated("its ptile or affinity is left out")
                  .withRemedy("Have jobs give --ntasks-per-node or --cpus-per-task."));
    }
  }

  private static <T> void copyDefault(
      SettingsDraft<Queue> queue, JobRequest request, Key<JobRequest, T> key, Written setting) {
    LsfQueues.setDefault(queue, key, request.get(key).orElseThrow(), setting);
  }
}
