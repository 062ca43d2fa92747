package org.qferry.sites.convert.slurm;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** Rules on the parts of the model for which Slurm has no place. */
final class UnsupportedSettings {
  private static final Verdict PER_PROCESS =
      Verdict.dropped(
          "Slurm has no such limit for a partition",
          "Set it with ulimit in the jobs, or for all of them in slurmd's unit file.");

  private static final Verdict CPU_TIME =
      Verdict.dropped(
          "Slurm does not limit the CPU time that a job uses",
          "Set MaxTime, or MaxTRESMinsPerJob on the partition's QOS, which counts CPUs held.");

  private static final Verdict VIRTUAL =
      Verdict.dropped("Slurm limits real memory, not virtual", "See VSizeFactor.");

  private static final Map<Key<?, ?>, Verdict> OF_THE_SITE =
      Map.of(
          Site.STOPPED,
              Verdict.approximated(
                      "scheduling was switched off, but Slurm will start jobs", Outcome.ADMISSION)
                  .withRemedy("To hold them, set each partition's State to DOWN."),
          Site.MAIL_PROGRAM,
              Verdict.dropped(
                  "Slurm calls MailProg as mail(1), not as sendmail",
                  "If mail(1) does not work on the head node, set MailProg to a wrapper."),
          Placing.BACKFILL_DEPTH,
              Verdict.approximated(
                  "Slurm plans a start for every waiting job, not for the first few only"),
          Placing.EXACT_NODE_COUNTS, Verdict.SLURM_DEFAULT,
          Policy.NEGATIVE_PRIORITIES,
              Verdict.notApplicable(
                  "queues' priorities are all raised alike, so that none is negative"));

  private static final Map<Key<?, ?>, Verdict> OF_A_QUEUE =
      Map.of(
          Queue.PROCESS_NICE,
              Verdict.notApplicable(
                  "jobs do not share CPUs under Slurm, so their nice value changes nothing"),
          Queue.KEEP_FINISHED,
              Verdict.dropped(
                  "MinJobAge is one setting for all partitions",
                  "With accounting, sacct shows finished jobs for good."),
          Queue.PRIORITY, Verdict.notApplicable("no job waits in a routing queue"),
          Queue.TIER, Verdict.notApplicable("no job waits in a routing queue"),
          Queue.ONE_USER_PER_NODE, Verdict.notApplicable("no job runs in a routing queue"));

  /** By the key's id, which a bound and the default that goes with it have in common. */
  private static final Map<String, Verdict> OF_A_JOB =
      Map.of(
          Bounds.CPU_TIME.id(), CPU_TIME,
          Bounds.CPU_TIME_PER_PROCESS.id(), CPU_TIME,
          Bounds.VIRTUAL_MEMORY.id(), VIRTUAL,
          Bounds.VIRTUAL_MEMORY_PER_PROCESS.id(), VIRTUAL,
          Bounds.FILE_SIZE.id(), PER_PROCESS,
          Limits.PROCESSES.id(), PER_PROCESS,
          Limits.RESIDENT_SIZE.id(),
              Verdict.approximated(
                  "a job that asks for more for each task is refused; one that asks for none is not held to it",
                  Outcome.ADMISSION,
                  Outcome.DEFAULTS));

  private static final Verdict OTHER_DEFAULT =
      Verdict.dropped("job_submit.lua has no such default", "Add it to apply_defaults there.");

  private static final Verdict LOST_ON_THE_ROUTE =
      Verdict.notApplicable("Torque takes it away again when the job leaves the routing queue");

  private UnsupportedSettings() {}

  static void rule(Output out) {
    Site site = out.site();
    Ledger ledger = out.ledger();
    ruleIfUnused(ledger, site.settings(), OF_THE_SITE);
    site.origin(Site.BARE_SIZE_UNIT)
        .ifPresent(from -> out.carried(from, "sizes are converted from it"));
    Set<Origin> inForce = new HashSet<>();
    for (Queue queue : site.withAQueue().queues()) {
      ruleIfUnused(ledger, queue.settings(), OF_A_QUEUE);
      if (queue.routes()) {
        queue.list(Queue.JOB_DEFAULTS).stream()
            .flatMap(fallback -> fallback.settings().entries().values().stream())
            .forEach(value -> ledger.ruleIfUnused(value.origin(), LOST_ON_THE_ROUTE));
      }
      JobRequest defaults = QueueTerms.defaults(site, queue);
      defaults
          .settings()
          .entries()
          .values()
          .forEach(value -> ledger.ruleIfUnused(value.origin(), OTHER_DEFAULT));
      for (Settings<?> settings :
          List.of(defaults.settings(), QueueTerms.maximum(site, queue), queue.minimum())) {
        settings
            .entries()
            .forEach(
                (key, value) -> {
                  inForce.add(value.origin());
                  Optional.ofNullable(OF_A_JOB.get(key.id()))
                      .ifPresent(verdict -> ledger.rule(value.origin(), verdict));
                });
      }
      QueueTerms.maximum(site, queue)
          .sourced(Bounds.NODES)
          .filter(most -> most.value() == 0)
          .ifPresent(most -> out.carried(most.origin(), "no limit"));
    }
    Stream.concat(
            site.list(Site.JOB_DEFAULTS).stream().map(JobRequest::settings),
            site.get(Placing.MAXIMUM).stream())
        .flatMap(settings -> settings.entries().values().stream())
        .map(Sourced::origin)
        .filter(from -> !inForce.contains(from))
        .forEach(from -> out.notApplicable(from, "every queue has its own"));
  }

  private static void ruleIfUnused(
      Ledger ledger, Settings<?> settings, Map<Key<?, ?>, Verdict> verdicts) {
    settings
        .entries()
        .forEach(
            (key, value) ->
                Optional.ofNullable(verdicts.get(key))
                    .ifPresent(verdict -> ledger.ruleIfUnused(value.origin(), verdict)));
  }
}
