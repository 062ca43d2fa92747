package org.qferry.migration.verify.probe;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.QueueEligibility;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.policy.CredentialsCache;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** The model of the old scheduler, as the judge of probes. */
public final class OldSystem {
  private static final Origin HERE = new Origin.Default("verify");
  private static final SourceFile SCRIPT = SourceFile.of("job", "#!/bin/sh\ntrue\n");

  private final Site site;
  private final SiteIndex index;
  private final Admission admission;
  private final Scheduler scheduler;
  private final CredentialsCache credentials;
  private final String host;
  private final Instant now;
  private final Map<List<String>, Optional<Reading>> readings = new HashMap<>();

  /**
   * @param host from which jobs are submitted
   */
  public OldSystem(Site old, String host, Instant now) {
    site = started(old);
    index = new SiteIndex(site);
    admission = new Admission(index);
    scheduler = new Scheduler(site, 1, List.of());
    credentials = new CredentialsCache(site);
    this.host = host;
    this.now = now;
  }

  /** A stopped queue would hide its other rules. */
  private static Site started(Site old) {
    Site site = old.with(Site.STOPPED, false, HERE);
    for (Queue queue : old.queues()) {
      site =
          site.withQueue(
              queue.name(), it -> it.routes() ? it : it.with(Queue.STOPPED, false, HERE));
    }
    return site;
  }

  public Site site() {
    return site;
  }

  public SiteIndex index() {
    return index;
  }

  public Instant now() {
    return now;
  }

  public Dialect dialect() {
    return site.dialect().orElseThrow();
  }

  /** What the old submit command makes of the probe's options, unless it cannot read them. */
  public Optional<Reading> read(Probe probe) {
    return probe.canBeSaidIn(dialect())
        ? readings
            .computeIfAbsent(probe.options(dialect()), this::read)
            .map(reading -> probe.has(Wish.NODES) ? onDistinctHosts(reading) : reading)
        : Optional.empty();
  }

  /**
   * Maui may pack a count of nodes, which then comes to Slurm as tasks and tries no rule on nodes.
   */
  private static Reading onDistinctHosts(Reading job) {
    JobRequest request = job.request();
    List<Chunk> chunks =
        request.chunks().stream()
            .map(chunk -> new Chunk(chunk.settings().without(Chunk.PACKABLE)))
            .toList();
    return asking(
        job, request.with(Resources.CHUNKS, chunks, request.origin(Resources.CHUNKS).orElse(HERE)));
  }

  /** The same reading, of another request. */
  public static Reading asking(Reading job, JobRequest request) {
    return new Reading(
        request, job.diagnostics(), job.mistakes(), job.script(), job.options(), job.directives());
  }

  private Optional<Reading> read(List<String> options) {
    JobReader reader = JobReaders.of(dialect());
    return Optional.of(
            reader.read(
                reader.parse(options.stream().map(Bytes::of).toList()),
                Optional.of(SCRIPT),
                Context.toSubmit(
                    Environment.EMPTY,
                    now.atZone(ZoneOffset.UTC),
                    Optional.of(site),
                    path -> false)))
        .filter(reading -> reading.mistakes().isEmpty());
  }

  public OldOutcome judge(Probe probe) {
    return read(probe)
        .map(reading -> judge(reading.request(), probe.user()))
        .orElseGet(OldOutcome.Undecided::new);
  }

  /** Absent unless the probe runs. */
  public Optional<OldOutcome.Runs> run(Probe probe) {
    return judge(probe) instanceof OldOutcome.Runs runs ? Optional.of(runs) : Optional.empty();
  }

  public Submitter submitter(Account user) {
    return new Submitter(user, host, Bytes.EMPTY, new Umask(0));
  }

  private OldOutcome judge(JobRequest request, Account user) {
    Submitter submitter = submitter(user);
    try {
      Admission.Admitted admitted =
          admission.admit(request, Optional.of(submitter), Admission.Census.EMPTY);
      Optional<WaitReason> wait =
          scheduler.screen(new Event.Submitted(request, submitter, List.of()), now);
      if (wait.isPresent()) {
        return Admission.finalCause(wait.get())
            .<OldOutcome>map(why -> new OldOutcome.NeverRuns(why, true))
            .orElseGet(OldOutcome.Undecided::new);
      }
      return new OldOutcome.Runs(
          admitted,
          credentials.of(admitted.request(), Optional.of(user), admitted.queues().get(0)));
    } catch (RefusedException e) {
      return new OldOutcome.NeverRuns(e.refusal(), false);
    }
  }

  /** The nodes that are up, of those that a job may run on. */
  public List<Node> nodesFor(OldOutcome.Runs job) {
    BitSet nodes = new BitSet();
    if (admission.prospects(job.request(), List.of(job.queue())).get(0)
        instanceof QueueEligibility.Open open) {
      nodes.or(open.demand().eligible());
    }
    nodes.and(index.up());
    return index.machines(nodes).map(Machine::node).toList();
  }

  /** Whether a job that runs would fit with none of these nodes, were nothing reserved. */
  public boolean fitsWithout(OldOutcome.Runs job, List<String> nodes) {
    JobRequest narrowed = job.request().with(Hosts.EXCLUDED, nodes, HERE);
    return admission.prospects(narrowed, List.of(job.queue())).get(0)
        instanceof QueueEligibility.Open;
  }
}
