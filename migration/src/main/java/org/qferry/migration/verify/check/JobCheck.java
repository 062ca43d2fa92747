package org.qferry.migration.verify.check;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.ProbeSender;
import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.live.Reply;
import org.qferry.migration.verify.live.SlurmLimit;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.slurm.terms.QueueTerms;
import org.qferry.slurm.command.SlurmFields;

/** Compares what the two systems do with single jobs: whether, where and with what they run. */
public final class JobCheck {
  private final OldSystem old;
  private final LiveCluster cluster;
  private final ProbeSender sender;
  private final ProbeWriter writer;
  private final Differences differences;
  private final DefaultsCheck defaults;
  private final Set<List<Object>> tried = new HashSet<>();
  private final Set<List<String>> plainRefusals = new HashSet<>();

  /** How much of Slurm's treatment of a job is looked at. */
  public enum Depth {
    /** Whether and where it would run. */
    FORECAST,
    /** Also its defaults and its limits. */
    QUEUED,
    /** The same, and again as the old command sends it. */
    BOTH_WAYS
  }

  public JobCheck(
      OldSystem old,
      LiveCluster cluster,
      ProbeSender sender,
      ProbeWriter writer,
      Differences differences) {
    this.old = old;
    this.cluster = cluster;
    this.sender = sender;
    this.writer = writer;
    this.differences = differences;
    defaults = new DefaultsCheck(old, writer, differences);
  }

  /** Returns the jobs that Slurm has queued where the old site would have. */
  public List<Observation> check(Probe probe, Depth depth) throws IOException {
    OldOutcome outcome = old.judge(probe);
    if (outcome instanceof OldOutcome.Undecided
        || !tried.add(List.of(probe.user().user(), probe.options(old.dialect())))) {
      return List.of();
    }
    Reading asked = old.read(probe).orElseThrow();
    if (asked.request().has(Resources.MEMORY)
        && asked.request().has(Resources.MEMORY_PER_PROCESS)) {
      differences.untried("Jobs that give both mem and pmem: sbatch takes one figure for memory.");
      return List.of();
    }
    List<String> plain = writer.plain(asked);
    if (outcome instanceof OldOutcome.NeverRuns never && becomesPmem(asked, plain, never)) {
      differences.untried(
          "Bounds on mem, for jobs that give procs: sbatch has only pmem for those.");
      return List.of();
    }
    String asTyped = writer.typed(probe);
    Attempt direct =
        new Attempt(
            probe,
            plain,
            asTyped
                + ", sent as "
                + ProbeWriter.typed(probe.has(Wish.INTERACTIVE) ? "srun" : "sbatch", plain));
    if (!(outcome instanceof OldOutcome.Runs runs)) {
      expectRefusal(direct, (OldOutcome.NeverRuns) outcome);
      return List.of();
    }
    List<Observation> seen = new ArrayList<>();
    expectRun(direct, runs, depth).ifPresent(seen::add);
    if (depth == Depth.BOTH_WAYS
        && Profiles.of(old.dialect()).has(Trait.LEGACY)
        && !probe.has(Wish.INTERACTIVE)) {
      try {
        List<String> options = writer.ofOldCommand(runs, probe.user());
        if (!Set.copyOf(options).equals(Set.copyOf(plain))) {
          String typed =
              asTyped + ", which qferry sends as " + ProbeWriter.typed("sbatch", options);
          options =
              Stream.concat(options.stream(), Stream.of(ProbeWriter.FROM_OLD_COMMAND)).toList();
          expectRun(new Attempt(probe, options, typed), runs, depth).ifPresent(seen::add);
        }
      } catch (RefusedException e) {
        refused(
            new Attempt(probe, List.of(), asTyped),
            runs,
            "refused by qferry: " + e.refusal().describe(),
            List.of());
      }
    }
    return seen;
  }

  /** Whether a bound on the whole job's memory refused it, and sbatch is given each CPU's. */
  private boolean becomesPmem(Reading asked, List<String> plain, OldOutcome.NeverRuns never) {
    return Profiles.has(old.site(), Trait.BOUNDS_EACH_MEMORY_APART)
        && asked.request().has(Resources.MEMORY)
        && plain.stream().anyMatch(option -> option.startsWith("--mem-per-cpu="))
        && old.site().queues().stream()
            .flatMap(queue -> Stream.of(queue.minimum(), QueueTerms.maximum(old.site(), queue)))
            .flatMap(bounds -> bounds.origin(Bounds.MEMORY).stream())
            .anyMatch(RuleOrigins.of(never.why(), old.site()).toList()::contains);
  }

  /** Jobs just past the limits that Slurm has for each single job of these users. */
  public static List<Probe> pastSlurmsLimits(List<Observation> jobs, LiveCluster cluster) {
    Map<String, Wish> wishes =
        Map.of(
            SlurmLimit.WALL,
            Wish.MINUTES,
            "cpu",
            Wish.CPUS,
            "node",
            Wish.NODES,
            "mem",
            Wish.MEGABYTES,
            "gres/gpu",
            Wish.GPUS);
    Set<List<Object>> seen = new HashSet<>();
    List<Probe> probes = new ArrayList<>();
    for (Observation job : jobs) {
      for (SlurmLimit limit : cluster.limitsOn(job.slurm())) {
        Wish wish = wishes.get(limit.measure());
        if (wish != null
            && limit.isPerJob()
            && seen.add(List.of(wish, limit.most(), job.old().queue()))) {
          probes.add(job.probe().with(wish, limit.most() + 1).trying(List.of()));
        }
      }
    }
    return probes;
  }

  private void expectRefusal(Attempt attempt, OldOutcome.NeverRuns outcome) throws IOException {
    Probe probe = attempt.probe();
    Reply reply = send(attempt, Depth.FORECAST);
    if (reply instanceof Reply.Taken && !probe.has(Wish.ELEMENTS)) {
      // Slurm takes some jobs that it will never start, and a forecast does not tell.
      reply = send(attempt, Depth.QUEUED);
    }
    if (reply instanceof Reply.Taken taken && taken.job().flatMap(this::bar).isEmpty()) {
      List<Origin> rules = RuleOrigins.of(outcome.why(), old.site()).toList();
      Optional<Queue> queue = queueNamedBy(probe).or(() -> queueOf(taken.partition()));
      if (rules.isEmpty()) {
        rules =
            Stream.concat(
                    probe.rule().stream(),
                    queue.stream()
                        .flatMap(
                            it -> Stream.concat(RuleOrigins.nodes(it), Stream.of(it.origin()))))
                .toList();
      }
      differences.add(
          attempt.sighting(
              Difference.Area.ADMISSION,
              queue.map(Queue::name).orElse(taken.partition()),
              rules,
              (outcome.waits() ? "waits for ever: " : "refused: ") + outcome.why().describe(),
              "runs in " + taken.partition(),
              differences.ofPartition(taken.partition(), settingsFor(probe))));
    }
  }

  private Optional<Observation> expectRun(Attempt attempt, OldOutcome.Runs runs, Depth depth)
      throws IOException {
    Reply reply = send(attempt, depth);
    if (reply instanceof Reply.Refused refusal) {
      if (!cluster.isIdle() && refusal.cause().contains("Submit")) {
        differences.untried(
            "Jobs of " + attempt.probe().user().user() + ": those in the queue now fill a limit.");
      } else {
        refused(attempt, runs, "refused: " + refusal.cause(), List.of());
      }
      return Optional.empty();
    }
    Reply.Taken taken = (Reply.Taken) reply;
    if (!taken.partition().equals(writer.partition(runs.queue()))) {
      misrouted(attempt, runs, taken.partition());
      return Optional.empty();
    }
    Optional<Citation> bar = taken.job().flatMap(this::bar);
    if (bar.isPresent()) {
      refused(attempt, runs, "waits for ever in " + taken.partition(), List.of(bar.get()));
      return Optional.empty();
    }
    taken.job().ifPresent(job -> defaults.compare(attempt, runs, job));
    return taken.job().map(job -> new Observation(attempt.probe(), attempt.typed(), runs, job));
  }

  private Reply send(Attempt attempt, Depth depth) throws IOException {
    boolean interactive = attempt.probe().has(Wish.INTERACTIVE);
    return depth == Depth.FORECAST || interactive
        ? sender.forecast(attempt.probe().user(), attempt.options(), interactive)
        : sender.queue(attempt.probe().user(), attempt.options());
  }

  /** The setting that keeps a queued job from ever starting. */
  private Optional<Citation> bar(QueuedJob job) {
    Optional<Duration> longest =
        SlurmFields.time(cluster.partitionSetting(job.partition(), "MaxTime"));
    String mostNodes = cluster.partitionSetting(job.partition(), "MaxNodes");
    if (longest
            .filter(most -> job.timeLimit().filter(time -> time.compareTo(most) > 0).isPresent())
            .isPresent()
        || (mostNodes.matches("\\d+") && job.number("NumNodes") > Long.parseLong(mostNodes))) {
      return differences.ofPartition(job.partition(), queue -> Stream.empty()).stream().findFirst();
    }
    return cluster.limitsOn(job).stream()
        .filter(limit -> limit.stops(job))
        .findFirst()
        .map(LimitCheck::cited);
  }

  private void refused(
      Attempt attempt, OldOutcome.Runs runs, String outcome, List<Citation> lines) {
    Probe probe = attempt.probe();
    Queue queue = old.site().queue(runs.queue()).orElseThrow();
    List<Citation> cited = new ArrayList<>(lines);
    String user = probe.user().user();
    if (outcome.matches("(?i).*invalid (account|qos).*")) {
      // That is about the user, whichever queue shows it.
      differences.add(
          new Differences.Sighting(
              Difference.Area.ADMISSION,
              "user " + user,
              probe.has(Wish.ACCOUNT) || probe.has(Wish.QOS) ? probe.rule() : List.of(),
              Optional.of(new Differences.Example(user, attempt.typed())),
              "runs in " + queue.name(),
              outcome,
              List.of(
                  new Citation(
                      "slurmdbd",
                      "the associations of "
                          + user
                          + " (sacctmgr list assoc user="
                          + user
                          + ")"))));
      return;
    } else if (outcome.contains("accounting/QOS policy")) {
      cited.add(
          new Citation(
              "slurmdbd",
              "the limit that Slurm names (sacctmgr list qos; sacctmgr list assoc user="
                  + user
                  + ")"));
    }
    // Where even a job that tries no rule is refused, the same words to others tell nothing new.
    List<String> refusal = List.of(queue.name(), user, outcome.replaceFirst(".*[:;] ", ""));
    if (probe.wishes().keySet().equals(Set.of(Wish.QUEUE))) {
      plainRefusals.add(refusal);
    } else if (plainRefusals.contains(refusal)) {
      return;
    }
    cited.addAll(differences.ofPartition(writer.partition(queue.name()), settingsFor(probe)));
    List<Origin> onNodes = RuleOrigins.limitsBelowItsSpread(runs, old).toList();
    Optional<Origin> onOneNode =
        QueueTerms.limitAgainstExclusiveJobs(old.site(), queue, old.nodesFor(runs))
            .filter(
                limit ->
                    runs.request()
                        .get(Resources.SHARING)
                        .equals(Optional.of(Resources.Sharing.EXCLUSIVE)));
    // Slurm's name for a limit on memory, or the command that set one.
    boolean overMemoryQuota =
        outcome.matches(".*(Assoc|QOS)\\w*Mem.*")
            || lines.stream().anyMatch(line -> line.text().contains("=mem="));
    List<Origin> rules =
        Stream.of(
                onNodes.stream(),
                onOneNode.stream(),
                RuleOrigins.limitsBelowItsMemory(runs.request(), queue),
                RuleOrigins.quotasOnDefaultMemory(runs.request(), old.site())
                    .filter(rule -> overMemoryQuota),
                probe.rule().isEmpty() ? Stream.of(queue.origin()) : probe.rule().stream())
            .flatMap(Function.identity())
            .toList();
    differences.add(
        attempt.sighting(
            Difference.Area.ADMISSION,
            queue.name(),
            rules,
            "runs in " + queue.name(),
            outcome,
            cited),
        onOneNode.isPresent()
            ? Outcome.EXCLUSIVE
            : onNodes.isEmpty() ? Outcome.ADMISSION : Outcome.SPREAD);
  }

  private void misrouted(Attempt attempt, OldOutcome.Runs runs, String partition) {
    String entry = runs.admitted().firstQueue();
    Function<Queue, Stream<Origin>> routes = queue -> queue.origin(Queue.ROUTES).stream();
    List<Citation> lines =
        new ArrayList<>(differences.ofPartition(writer.partition(entry), routes).subList(0, 1));
    lines.addAll(differences.ofPartition(partition, RuleOrigins::bounds).subList(0, 1));
    lines.addAll(differences.ofPartition(writer.partition(runs.queue()), RuleOrigins::bounds));
    differences.add(
        attempt.sighting(
            Difference.Area.ROUTES,
            entry,
            Stream.of(
                    queueOf(partition).stream()
                        .flatMap(queue -> objections(attempt.probe(), queue)),
                    attempt.probe().rule().stream(),
                    old.site().queue(entry).stream().flatMap(routes),
                    old
                        .site()
                        .origin(Site.DEFAULT_QUEUES)
                        .filter(it -> !attempt.probe().has(Wish.QUEUE))
                        .stream())
                .flatMap(Function.identity())
                .toList(),
            "runs in " + runs.queue(),
            "runs in " + partition,
            lines));
  }

  /** Why the old site's route passed a queue over. */
  private Stream<Origin> objections(Probe probe, Queue queue) {
    return old.judge(probe.with(Wish.QUEUE, queue.name())) instanceof OldOutcome.NeverRuns never
        ? RuleOrigins.of(never.why(), old.site())
        : Stream.empty();
  }

  private static Function<Queue, Stream<Origin>> settingsFor(Probe probe) {
    if (probe.has(Wish.INTERACTIVE) || probe.has(Wish.EXCLUSIVE)) {
      return RuleOrigins::kinds;
    } else if (probe.has(Wish.ELEMENTS)) {
      return RuleOrigins::counts;
    }
    return Set.of(Wish.QUEUE, Wish.ACCOUNT, Wish.QOS).containsAll(probe.wishes().keySet())
        ? RuleOrigins::access
        : RuleOrigins::bounds;
  }

  private Optional<Queue> queueNamedBy(Probe probe) {
    return Optional.ofNullable(probe.wishes().get(Wish.QUEUE)).flatMap(old.site()::queue);
  }

  private Optional<Queue> queueOf(String partition) {
    return old.site().queues().stream()
        .filter(queue -> writer.partition(queue.name()).equals(partition))
        .findFirst();
  }
}
