package org.qferry.migration.verify;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.migration.history.History;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.check.JobCheck;
import org.qferry.migration.verify.check.LimitCheck;
import org.qferry.migration.verify.check.NodeCheck;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.check.PlacementCheck;
import org.qferry.migration.verify.check.PriorityCheck;
import org.qferry.migration.verify.check.ProbeWriter;
import org.qferry.migration.verify.check.QueueCheck;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.ProbeSender;
import org.qferry.migration.verify.live.UserDatabase;
import org.qferry.migration.verify.probe.Derivation;
import org.qferry.migration.verify.probe.LoggedProbes;
import org.qferry.migration.verify.probe.Mentions;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.report.VerifyResult;
import org.qferry.migration.verify.run.NodeCommands;
import org.qferry.migration.verify.run.RunningJobs;
import org.qferry.model.Environment;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.text.English;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.LocalCaller;

/** One run of all checks against the live Slurm. */
public final class Verification {

  private final JobCheck jobs;
  private final Consumer<String> progress;

  private Verification(JobCheck jobs, Consumer<String> progress) {
    this.jobs = jobs;
    this.progress = progress;
  }

  /**
   * @param slurmFiles where the live Slurm's files are, if not where it says
   * @param commands present if jobs are to be run too
   * @param progress is told each step in a few words
   * @throws IOException if Slurm does not answer, or this process may not ask it
   */
  public static VerifyResult run(
      SiteReading reading,
      Optional<History> history,
      Optional<Path> slurmFiles,
      Optional<NodeCommands> commands,
      Environment environment,
      Consumer<String> progress)
      throws IOException {
    LocalCaller host = new LocalCaller(environment);
    progress.accept("Asking Slurm");
    LiveCluster cluster = new LiveCluster(environment);
    Path files =
        slurmFiles.orElseGet(() -> Path.of(cluster.setting("SLURM_CONF")).resolveSibling(""));
    Differences differences = new Differences(reading, SiteReader.read(files));

    Site site = new NodeCheck(reading.site().withAQueue(), cluster, differences).check();
    OldSystem old =
        new OldSystem(site, host.output("uname", "-n").strip().split("\\.", -1)[0], Instant.now());
    Mentions mentions = new Mentions(site);
    List<Account> users = users(host, mentions, differences);
    Derivation derived = new Derivation(old, mentions, users);
    ProbeWriter writer = new ProbeWriter(old, cluster.under(reading.site().withAQueue()));

    try (ProbeSender sender = new ProbeSender(cluster.slurm())) {
      Verification run =
          new Verification(new JobCheck(old, cluster, sender, writer, differences), progress);
      List<Observation> kinds =
          run.check("each kind of user", derived.ofCredentials(), JobCheck.Depth.BOTH_WAYS);
      kinds.addAll(run.check("every user", derived.ofEveryUser(), JobCheck.Depth.QUEUED));
      Map<Boolean, List<Probe>> requests =
          derived.ofRequests().stream()
              .collect(Collectors.partitioningBy(probe -> probe.rule().isEmpty()));
      List<Observation> sized =
          run.check(
              "routes and bounds", requireNonNull(requests.get(false)), JobCheck.Depth.BOTH_WAYS);
      sized.addAll(
          run.check(
              "sizes and kinds of job", requireNonNull(requests.get(true)), JobCheck.Depth.QUEUED));
      LimitCheck limits = new LimitCheck(old, cluster, differences);
      sized.addAll(run.check("licences", limits.ofLicences(kinds), JobCheck.Depth.QUEUED));
      run.check("Slurm's limits", JobCheck.pastSlurmsLimits(kinds, cluster), JobCheck.Depth.QUEUED);
      run.check("access lists", derived.ofAccess(), JobCheck.Depth.FORECAST);
      if (cluster.isIdle()) {
        run.check("counts of jobs", derived.ofJobCounts(), JobCheck.Depth.FORECAST);
      } else if (!derived.ofJobCounts().isEmpty()) {
        differences.untried("Whether Slurm lets too many jobs wait: that takes an empty queue.");
      }
      if (history.isPresent()) {
        LoggedProbes logged = LoggedProbes.of(history.get(), site, mentions, users);
        run.check("the logs' requests", logged.probes(), JobCheck.Depth.BOTH_WAYS);
        if (logged.leftOut() > 0) {
          differences.untried(
              "The logs' rarest " + English.counted(logged.leftOut(), "request") + ".");
        }
      }
      progress.accept("Comparing nodes, limits and priorities");
      new PlacementCheck(old, cluster, sender, writer, differences).check(kinds);
      limits.check(kinds, sized);
      new QueueCheck(old, cluster, differences).check(kinds);
      new PriorityCheck(old, cluster, differences).check(kinds);

      differences.untried(
          "The rules of queues in which none of these users could run a batch job",
          site.queues().stream()
              .filter(queue -> !queue.routes() && !derived.plainest().containsKey(queue.name()))
              .map(Queue::name));
      if (commands.isPresent()) {
        new RunningJobs(old, cluster, sender, writer, differences)
            .check(kinds, commands.get(), progress);
      } else {
        differences.untried(
            "What only a running job shows, such as preemption, hooks and limits on single hosts. Add --run.");
      }
      return new VerifyResult(
          cluster.setting("SLURM_VERSION"),
          new VerifyResult.Counts(
              sender.sent(),
              users.size(),
              derived.kindsOfUser(),
              site.queues().size(),
              site.nodes().size(),
              differences.settingsAnnounced()),
          differences.all(),
          differences.untried());
    }
  }

  private static List<Account> users(LocalCaller host, Mentions mentions, Differences differences)
      throws IOException {
    Set<String> named = mentions.names(Scope.Dimension.USER);
    List<Account> users = UserDatabase.read(host, named, mentions.unixGroups());
    if (users.isEmpty()) {
      throw new IOException("this host has no login account to submit as; --trial makes some up");
    }
    Set<String> known = new HashSet<>(Set.of("root"));
    users.forEach(user -> known.add(user.user()));
    users.forEach(user -> known.addAll(user.groups()));
    differences.untried(
        "The rules for users and groups that have no account on this host",
        Stream.concat(named.stream(), mentions.unixGroups().stream())
            .filter(name -> !known.contains(name)));
    return users;
  }

  private List<Observation> check(String what, List<Probe> probes, JobCheck.Depth depth)
      throws IOException {
    List<Observation> seen = new ArrayList<>();
    for (int at = 0; at < probes.size(); at++) {
      progress.accept("Trying %s: job %d of %d".formatted(what, at + 1, probes.size()));
      seen.addAll(jobs.check(probes.get(at), depth));
    }
    return seen;
  }
}
