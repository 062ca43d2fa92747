package org.qferry.sites.convert.slurm;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.GresFile;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.policy.LicenceCounters;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** The lines of slurm.conf that hold for the whole cluster. */
final class ClusterSettings {

  private static final long LAST_JOB_ID = 67_043_328;
  private static final int LARGEST_ARRAY = 4_000_001;
  private static final int MOST_REQUEUE_CODES = 8;

  private final Output out;
  private final Site site;
  private final Conf conf;
  private final Machines machines;
  private final List<Queue> queues;

  ClusterSettings(Output out, Conf conf, Machines machines, List<Queue> queues) {
    this.out = out;
    this.site = out.site();
    this.conf = conf;
    this.machines = machines;
    this.queues = queues;
  }

  void identity() {
    conf.heading("The cluster");
    conf.set("ClusterName", SlurmNames.cluster(site), origins(Site.CLUSTER_NAME));
    conf.set("SlurmctldHost", SlurmNames.controller(site), origins(Site.SERVER_NAME));
    if (!site.has(Site.SERVER_NAME)) {
      out.missing(
          "the files do not name the head node, so SlurmctldHost is localhost",
          "Put its name into slurm.conf, or add Torque's server_name or LSF's lsf.cluster file.");
    }
    conf.comment("The usual account and places; your packages may have others.");
    conf.set("SlurmUser", "slurm");
    conf.set("StateSaveLocation", "/var/spool/slurmctld");
    conf.set("SlurmdSpoolDir", "/var/spool/slurmd");
    conf.set("ProctrackType", "proctrack/cgroup");
    conf.set("TaskPlugin", "task/affinity,task/cgroup");
    conf.comment("A node that comes back takes jobs again, as it did before.");
    conf.set("ReturnToService", 2);
    site.sourced(Site.MAIL_DOMAIN)
        .ifPresent(
            domain -> {
              boolean never = domain.value().equals("never");
              conf.set(
                  never ? "MailProg" : "MailDomain",
                  never ? "/bin/true" : SlurmNames.node(domain.value()),
                  domain.origin());
            });
    site.origin(Site.HIDE_OTHERS_JOBS).ifPresent(this::privacy);
  }

  /** Torque hides jobs by default, but Maui shows them, so only a site's own choice is carried. */
  private void privacy(Origin from) {
    if (from instanceof Span) {
      conf.set("PrivateData", "jobs", from);
    } else {
      conf.comment(
          "squeue shows everyone's jobs, which qstat did only with query_other_jobs. To hide them:");
      conf.line("#PrivateData=jobs");
      site.list(Site.AS_WRITTEN).stream()
          .filter(setting -> setting.section().equals("server"))
          .findFirst()
          .map(
              server ->
                  SiteCode.NEXT_STEP.note(
                      server.place(),
                      "query_other_jobs is not set, so qstat hid other users' jobs; squeue will show them"))
          .ifPresent(
              note ->
                  out.ledger()
                      .report(
                          note.withRemedy(
                              "To hide them, take the # off PrivateData=jobs in slurm.conf.")));
    }
  }

  void placement(LicenceCounters counters) {
    conf.heading("Scheduling");
    conf.set("SelectType", "select/cons_tres");
    boolean spreads =
        site.get(Placing.NODE_CHOICE).equals(Optional.of(Placing.NodeChoice.LEAST_LOADED));
    conf.set(
        "SelectTypeParameters",
        "CR_Core" + (machines.tracksMemory() ? "_Memory" : "") + (spreads ? ",CR_LLN" : ""));
    site.origin(Placing.NODE_CHOICE)
        .ifPresent(
            from ->
                out.carried(
                    from, spreads ? "slurm.conf: CR_LLN" : "slurm.conf: each node's Weight"));
    if (machines.tracksMemory()) {
      conf.comment(
          "What a job gets if it names no memory; without this, it would get all of a node's.");
      conf.set("DefMemPerCPU", machines.megabytesPerCpu(machines.all()).orElseThrow());
    }
    conf.comment(
        "Refuse a job that is outside its partition's limits, rather than let it wait for ever.");
    conf.set("EnforcePartLimits", "ALL");
    boolean backfills =
        site.get(Placing.PASSING).filter(passing -> passing == Placing.Passing.NEVER).isEmpty();
    conf.set(
        "SchedulerType", backfills ? "sched/backfill" : "sched/builtin", origins(Placing.PASSING));
    if (site.get(Placing.PASSING).equals(Optional.of(Placing.Passing.ALWAYS))) {
      conf.comment(
          "Small jobs used to pass a waiting one at any cost; now only if they do not delay it.");
      out.approximated(
          site.origin(Placing.PASSING).orElseThrow(),
          "a job passes a waiting one only if it does not delay it");
    }
    schedulerParameters(backfills);
    countedResources(counters);
  }

  private void countedResources(LicenceCounters counters) {
    Set<String> types = new TreeSet<>();
    for (Node node : machines.all()) {
      types.addAll(GresFile.others(node).keySet());
      types.addAll(GresFile.gpus(node).isEmpty() ? List.of() : List.of("gpu"));
    }
    if (!types.isEmpty()) {
      conf.set("GresTypes", String.join(",", types));
    }
    List<String> licences = new ArrayList<>();
    site.get(Site.COUNTED)
        .orElse(Map.of())
        .forEach((name, count) -> licences.add(SlurmNames.licence(name) + ":" + count));
    counters.byLicence().forEach((name, quota) -> licences.add(name + ":" + quota.limit()));
    if (!counters.byLicence().isEmpty()) {
      conf.comment(
          "Each limit_ licence is a limit on running jobs: see counters in job_submit.lua.");
    }
    if (!licences.isEmpty()) {
      conf.set("Licenses", String.join(",", licences), origins(Site.COUNTED));
    }
  }

  private void schedulerParameters(boolean backfills) {
    List<String> parameters = new ArrayList<>();
    if (backfills) {
      // Backfill must see as far as the longest job runs, or large jobs can starve.
      long window =
          queues.stream()
              .flatMap(queue -> QueueTerms.maximum(site, queue).get(Bounds.WALLTIME).stream())
              .mapToLong(QueueTerms::minutes)
              .reduce(Duration.ofDays(1).toMinutes(), Math::max);
      window = Math.min(window, Duration.ofDays(30).toMinutes());
      parameters.addAll(
          List.of("bf_continue", "bf_window=" + window, "bf_resolution=" + window / 24));
      site.get(Placing.BACKFILL_CANDIDATES)
          .ifPresent(jobs -> parameters.add("bf_max_job_test=" + jobs));
    }
    site.get(Site.MAX_ARRAY_ELEMENTS)
        .ifPresent(elements -> parameters.add("max_array_tasks=" + elements));
    site.origin(Placing.BACKFILL_CANDIDATES)
        .ifPresent(from -> out.notApplicable(from, "there is no backfill"));
    if (!parameters.isEmpty()) {
      conf.set(
          "SchedulerParameters",
          String.join(",", parameters),
          backfills
              ? origins(Placing.BACKFILL_CANDIDATES, Site.MAX_ARRAY_ELEMENTS)
              : origins(Site.MAX_ARRAY_ELEMENTS));
    }
  }

  void jobs() {
    conf.heading("Jobs");
    firstJobId();
    conf.comment("Slurm's own limits are far lower than the old system's.");
    int elements = site.get(Site.MAX_ARRAY_ELEMENTS).orElse(0);
    conf.set("MaxArraySize", Math.min(LARGEST_ARRAY, Math.max(100_000L, elements) + 1));
    conf.set(
        "MaxJobCount",
        site.get(Site.MAX_QUEUED).filter(most -> most > 0).orElse(200_000),
        origins(Site.MAX_QUEUED));
    site.origin(Site.MAX_QUEUED)
        .ifPresent(
            from ->
                out.approximated(
                    from,
                    "MaxJobCount counts finished jobs too, until MinJobAge has passed",
                    Outcome.ADMISSION,
                    Outcome.LIMITS));
    // To Slurm, 0 means that finished jobs are never forgotten.
    site.sourced(Site.KEEP_FINISHED)
        .ifPresent(
            time -> conf.set("MinJobAge", Math.max(2, time.value().toSeconds()), time.origin()));
    killWait();
    site.sourced(Policy.OVERRUN)
        .ifPresent(
            time ->
                conf.set(
                    "OverTimeLimit",
                    Math.min(SlurmValues.LARGEST_SHORT, QueueTerms.minutes(time.value())),
                    time.origin()));
    requeueCodes();
  }

  /** The longest, so that no job has less time to end than it had. */
  private void killWait() {
    List<Sourced<Duration>> delays =
        Stream.concat(
                site.sourced(Site.KILL_DELAY).stream(),
                queues.stream().flatMap(queue -> queue.sourced(Queue.KILL_DELAY).stream()))
            .toList();
    if (delays.isEmpty()) {
      return;
    }
    long longest =
        Math.min(
            SlurmValues.LARGEST_SHORT,
            delays.stream().mapToLong(delay -> delay.value().toSeconds()).max().orElseThrow());
    conf.set("KillWait", longest, delays.stream().map(Sourced::origin).toArray(Origin[]::new));
    if (queues.stream()
        .anyMatch(
            queue ->
                !queue.routes()
                    && queue
                        .get(Queue.KILL_DELAY)
                        .or(() -> site.get(Site.KILL_DELAY))
                        .filter(own -> own.toSeconds() >= longest)
                        .isEmpty())) {
      delays.forEach(
          delay ->
              out.approximated(
                  delay.origin(),
                  "KillWait is one setting for all partitions, so each has the longest"));
    }
  }

  private void firstJobId() {
    Optional<Sourced<Long>> next =
        site.sourced(Site.FIRST_JOB_NUMBER).filter(number -> number.origin() instanceof Span);
    if (next.isEmpty()) {
      conf.comment(
          "The files do not hold the job counter. To go on from it, set FirstJobId to the next number.");
    } else if (next.get().value() >= LAST_JOB_ID) {
      out.dropped(
          next.get().origin(),
          "Slurm's job ids end at " + LAST_JOB_ID,
          "Ids start again at 1: keep the old accounting logs apart.");
    } else {
      conf.comment("If the old system takes more jobs before the move, raise this.");
      conf.set("FirstJobId", Math.max(1, next.get().value()), next.get().origin());
    }
  }

  private void requeueCodes() {
    Set<Integer> codes = new TreeSet<>();
    queues.forEach(queue -> codes.addAll(queue.list(Queue.REQUEUE_EXIT_CODES)));
    Origin[] origins =
        queues.stream()
            .flatMap(queue -> queue.origin(Queue.REQUEUE_EXIT_CODES).stream())
            .toArray(Origin[]::new);
    boolean sameEverywhere =
        queues.stream()
            .allMatch(queue -> queue.list(Queue.REQUEUE_EXIT_CODES).size() == codes.size());
    if (codes.isEmpty() || (!sameEverywhere && codes.size() > MOST_REQUEUE_CODES)) {
      for (Origin from : origins) {
        out.dropped(
            from,
            "Slurm's RequeueExit would hold in every partition",
            "Have those jobs call scontrol requeue themselves.");
      }
      return;
    }
    conf.set("RequeueExit", codes.stream().map(String::valueOf).collect(joining(",")), origins);
    if (!sameEverywhere) {
      Stream.of(origins)
          .forEach(
              from ->
                  out.approximated(
                      from, "RequeueExit holds in every partition, not in this one only"));
    }
  }

  @SafeVarargs
  private Origin[] origins(Key<Site, ?>... keys) {
    List<Origin> origins = new ArrayList<>();
    for (Key<Site, ?> key : keys) {
      site.origin(key).ifPresent(origins::add);
    }
    return origins.toArray(Origin[]::new);
  }
}
