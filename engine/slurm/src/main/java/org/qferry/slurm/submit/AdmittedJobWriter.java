package org.qferry.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.cluster.wrapper.BatchScript;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.user.Account;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.QueueBounds;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.slurm.site.TargetCluster;

/**
 * The options that say where and when a job may run, and with what, once the old site has admitted
 * it. It asks Slurm nothing, so a rehearsal sends the same jobs as the back end does.
 */
public final class AdmittedJobWriter {
  /** What the submitting command deals with. */
  private static final Set<Key<?, ?>> FOR_THE_COMMAND =
      Set.of(
          Launch.WAIT,
          Launch.FORWARD_X11,
          Labels.ANY_QUEUE,
          Timing.BEFORE,
          Timing.OWN_ELEMENT_NUMBERS,
          Timing.ELEMENT,
          Timing.USER_PRIORITY,
          Labels.JOB_GROUP,
          Layout.TASKS_FOLLOW_CPUS);

  private final TargetCluster cluster;
  private final Site site;
  private final List<String> queues;
  private final List<Diagnostic> warnings = new ArrayList<>();

  private AdmittedJobWriter(TargetCluster cluster, List<String> queues) {
    this.cluster = cluster;
    this.site = cluster.site();
    this.queues = queues;
  }

  /**
   * @param job with no queues, to leave the partition to Slurm
   */
  public static SbatchHeader write(
      Admission.Admitted job, Account owner, TargetCluster cluster, Instant now)
      throws RefusedException {
    AdmittedJobWriter writer = new AdmittedJobWriter(cluster, job.queues());
    JobRequest request = writer.withoutDefaultsOutOfBounds(job.request());
    SbatchHeader rest =
        SbatchWriter.writeForWrapper(
            request,
            writer.withoutDefaultLimits(request),
            writer.dealtWithElsewhere(request, owner),
            writer::nodesFailing,
            TranslateOptions.at(cluster.site(), now.atZone(ZoneOffset.UTC)));
    return new SbatchHeader(
        request,
        Stream.concat(writer.partition(job).stream(), rest.options().stream()).toList(),
        Optional.empty(),
        List.of(),
        Stream.concat(writer.warnings.stream(), rest.diagnostics().stream()).toList(),
        rest.obstacles());
  }

  private Set<Key<?, ?>> dealtWithElsewhere(JobRequest request, Account owner) {
    Set<Key<?, ?>> keys = new HashSet<>(JobWrapper.ACTS_ON);
    keys.addAll(BatchScript.ACTS_ON);
    keys.addAll(FOR_THE_COMMAND);
    if (cluster.mailer().isEmpty()) {
      keys.removeAll(List.of(Labels.MAIL_ON, Labels.MAIL_TO));
    }
    if (request.get(Labels.GROUP).filter(owner.groups()::contains).isPresent()) {
      keys.add(Labels.GROUP);
    }
    return keys;
  }

  private Optional<SbatchOption> partition(Admission.Admitted job) {
    return Optional.of(route(job).orElse(queues))
        .filter(names -> !names.isEmpty())
        .map(
            names ->
                new SbatchOption(
                    "--partition",
                    names.stream().map(cluster::partition).collect(joining(",")),
                    job.request().origin(Labels.QUEUES).orElse(new Origin.Default("the site"))));
  }

  /** A converted site takes a job for a queue that is from_route_only by way of its route alone. */
  private Optional<List<String>> route(Admission.Admitted job) {
    return Stream.concat(job.request().list(Labels.QUEUES).stream(), Stream.of(job.firstQueue()))
        .filter(name -> queue().filter(queue -> queue.is(Queue.ROUTED_ONLY)).isPresent())
        .filter(cluster::routesFrom)
        .findFirst()
        .map(List::of);
  }

  private List<String> nodesFailing(Sourced<Selection> selection) throws RefusedException {
    Set<String> meeting = Set.copyOf(Demands.nodesMeeting(selection.value(), new SiteIndex(site)));
    warnings.add(
        SlurmCode.JUDGED_AT_SUBMISSION.warning(
            selection.origin(),
            "the hosts that meet "
                + ValueText.of(selection.value())
                + " are chosen now, by their hardware and not their load"));
    return site.nodes().stream()
        .map(Node::name)
        .filter(name -> !meeting.contains(name) && cluster.hasNode(name))
        .toList();
  }

  private Optional<Queue> queue() {
    return queues.stream().findFirst().flatMap(site::queue);
  }

  /**
   * The old site held only what a job asked for against its queue's bounds, and Slurm holds all
   * that it is told. So a default that lies outside them is left to Slurm's own.
   */
  private JobRequest withoutDefaultsOutOfBounds(JobRequest job) {
    JobRequest within = job;
    for (Key<JobRequest, ?> key : job.settings().keys()) {
      Optional<QueueBounds.Breach> breach =
          isSiteDefault(job, key) && queue().isPresent()
              ? QueueBounds.breach(only(job, key), site, queue().get())
              : Optional.empty();
      if (breach.isPresent() && breach.get().asked().contains(job.origin(key).orElseThrow())) {
        within = within.without(key);
        if (breach.get().refusal().tooLarge()) {
          warnings.add(
              TranslateCode.APPROXIMATED.warning(
                  job.origin(key).orElseThrow(),
                  "this default is above the limit of queue "
                      + queues.get(0)
                      + ", so the job gets the partition's own"));
        }
      }
    }
    return within;
  }

  /** With its size, by which some measures are multiplied. */
  private static JobRequest only(JobRequest job, Key<JobRequest, ?> key) {
    JobRequest part = job;
    for (Key<JobRequest, ?> other : job.settings().keys()) {
      part = other.equals(key) || other.equals(Resources.CHUNKS) ? part : part.without(other);
    }
    return part;
  }

  private boolean isSiteDefault(JobRequest job, Key<JobRequest, ?> key) {
    return job.has(key)
        && Stream.concat(
                site.list(Site.JOB_DEFAULTS).stream(),
                site.queues().stream().flatMap(queue -> queue.list(Queue.JOB_DEFAULTS).stream()))
            .anyMatch(fallback -> fallback.sourced(key).equals(job.sourced(key)));
  }

  /** A job's own limit on memory says what it needs, and its queue's does not. */
  private JobRequest withoutDefaultLimits(JobRequest job) {
    JobRequest own = job;
    for (Key<JobRequest, Memory> key :
        List.of(Limits.RESIDENT_SIZE, Limits.VIRTUAL_MEMORY, Limits.VIRTUAL_MEMORY_PER_PROCESS)) {
      if (isSiteDefault(job, key)) {
        own = own.without(key);
      }
    }
    return own;
  }
}
