package org.qferry.migration.verify.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.check.Citation;
import org.qferry.migration.verify.check.Difference;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.user.Account;

/** Compares what surrounds a running job: hooks, scratch space, its output, and the commands. */
final class JobWorldCheck {
  private static final int MOST_USERS = 5;

  private final JobPool pool;
  private final TinyJobs jobs;
  private final LiveCluster cluster;
  private final Differences differences;
  private final NodeCommands commands;
  private final HookCheck hooks;
  private final Site site;

  JobWorldCheck(
      JobPool pool,
      TinyJobs jobs,
      LiveCluster cluster,
      Differences differences,
      NodeCommands commands) {
    this.pool = pool;
    this.jobs = jobs;
    this.cluster = cluster;
    this.differences = differences;
    this.commands = commands;
    site = pool.site();
    hooks = new HookCheck(site, cluster, jobs, differences);
  }

  /** One job in each queue that has commands of its own, and all the rest with the first job. */
  void check(Consumer<String> progress) throws IOException {
    List<Queue> hooked =
        site.queues().stream()
            .filter(queue -> queue.has(Queue.BEFORE_COMMAND) || queue.has(Queue.AFTER_COMMAND))
            .toList();
    progress.accept("Running a job for its hooks, scratch space and output");
    visit("Hooks, scratch space, output and jobs that submit jobs", pool.kinds(), true);
    for (Queue queue : hooked) {
      progress.accept("Running the commands of queue " + queue.name());
      visit(
          "The commands of queue " + queue.name(),
          pool.kinds().stream().filter(kind -> kind.old().queue().equals(queue.name())).toList(),
          false);
    }
  }

  /** Tries the next user if one's job cannot be run, as when the user has no home yet. */
  private void visit(String what, List<Observation> kinds, boolean inFull) throws IOException {
    String cause = "no node is idle for a user who has no job queued";
    Set<Account> users = new HashSet<>();
    for (Observation kind : kinds) {
      Optional<PinnedJob> job = pool.pin(kind, pool.nodesFor(kind).get(0));
      if (job.isPresent() && users.size() < MOST_USERS && users.add(job.get().user())) {
        try (JobFolder folder = new JobFolder(cluster.slurm().caller(), job.get().user(), jobs)) {
          visit(job.get(), folder, inFull);
          return;
        } catch (NotTriedException e) {
          cause = e.getMessage();
        }
      }
    }
    differences.untried(what + ", since " + cause + ".");
  }

  private void visit(PinnedJob job, JobFolder folder, boolean inFull)
      throws IOException, NotTriedException {
    Visitor visitor = new Visitor(pool.old(), cluster.under(site), jobs, commands, folder);
    jobs.reserveFor(List.of(job));
    Visit plain = visitor.send(job, "", List.of());
    if (!hooks.check(plain)) {
      pool.leaveOut(job.old().queue());
      differences.untried("Any other job in queue " + job.old().queue() + ", since a hook fails.");
      if (inFull) {
        differences.untried("Scratch space, output and jobs that submit jobs, since a hook fails.");
      }
    } else if (plain.facts().isEmpty()) {
      report(
          Difference.Area.OUTPUT,
          plain,
          Optional.empty(),
          "the job's files come to " + folder.path(),
          "the job is %s, and none comes: see that the node has the user's home"
              .formatted(plain.end().words()),
          differences.ofNode(SlurmNames.node(job.node())));
    } else if (inFull) {
      String scratch = checkScratch(plain);
      if (Profiles.of(pool.old().dialect()).has(Trait.LEGACY)) {
        scratch = byOldCommand(job, visitor, folder, scratch);
      }
      if (!scratch.isEmpty()) {
        checkScratchIsGone(visitor.send(job, scratch, List.of()));
      }
      differences.untried(
          "Hooks, scratch space and output on other nodes than " + job.node() + ".");
    }
  }

  /** Returns the job's scratch directory. */
  private String byOldCommand(PinnedJob plain, Visitor visitor, JobFolder folder, String earlier)
      throws IOException, NotTriedException {
    Probe labelled = plain.probe().with(Wish.NAME, jobs.name());
    PinnedJob job =
        PinnedJob.of(plain.kind(), labelled, plain.node(), pool.old())
            .orElseThrow()
            .sentByOldCommand();
    List<String> submit = new ArrayList<>();
    if (maySubmitFromNode(job)) {
      submit.add(Profiles.of(pool.old().dialect()).names().submitCommand());
      submit.addAll(labelled.with(Wish.HELD, "").options(pool.old().dialect()));
    }
    Set<Long> known = jobs.statuses().keySet();
    Visit visit = visitor.send(job, earlier, submit);
    hooks.check(visit);
    checkScratchIsGone(visit);
    checkOutput(visit, folder, "stdout", ".o");
    checkOutput(visit, folder, "stderr", ".e");
    Set<Long> submitted = new TreeSet<>(jobs.statuses().keySet());
    submitted.removeIf(number -> known.contains(number) || number == visit.number());
    if (!submit.isEmpty() && submitted.isEmpty()) {
      reportNoSubmission(visit, submit.get(0));
    }
    for (long number : submitted) {
      jobs.cancel(number);
    }
    return checkScratch(visit);
  }

  private boolean maySubmitFromNode(PinnedJob job) {
    OldQueue queue = new OldQueue(pool.old(), site);
    boolean may =
        queue.start(job)
            && queue.submit(job)
            && site.queues().stream().noneMatch(it -> it.has(Queue.SUBMIT_HOSTS));
    if (!may) {
      differences.untried(
          "Jobs that submit jobs: the old site's own rules might refuse the second.");
    }
    return may;
  }

  private void reportNoSubmission(Visit visit, String command) {
    String node = visit.job().node();
    if (!visit.fact("unseen").isEmpty()) {
      differences.untried(
          "Jobs that submit jobs: on %s, %s does not see %s, so no job can call %s there."
              .formatted(node, visit.job().user().user(), visit.fact("unseen"), command));
    } else {
      report(
          Difference.Area.NESTED_JOBS,
          visit,
          Optional.empty(),
          command + " in the job submits another",
          "no job comes of it: " + visit.fact("said"),
          differences.ofPartition(visit.job().kind().slurm().partition(), it -> Stream.empty()));
    }
  }

  private void checkOutput(Visit visit, JobFolder folder, String stream, String suffix)
      throws IOException {
    String name = jobs.name() + suffix + visit.number();
    Optional<String> text = folder.read(name);
    if (text.filter(it -> it.contains(jobs.name() + " on " + stream)).isEmpty()) {
      report(
          Difference.Area.OUTPUT,
          visit,
          Optional.empty(),
          "the job's %s comes to %s/%s".formatted(stream, folder.path(), name),
          text.isEmpty() ? "there is no such file" : "that file does not have it",
          differences.ofNode(SlurmNames.node(visit.job().node())));
    }
  }

  private Optional<Sourced<String>> scratch(Visit visit) {
    return site.node(visit.job().node()).flatMap(node -> node.sourced(Node.SCRATCH));
  }

  /** Returns the job's directory, if it had one. */
  private String checkScratch(Visit visit) {
    Optional<Sourced<String>> base = scratch(visit);
    if (base.isEmpty() || visit.facts().isEmpty()) {
      return "";
    }
    String id = visit.number() + "." + site.get(Site.SERVER_NAME).orElse("localhost");
    String found = visit.fact("tmpdir");
    boolean writable = !visit.fact("writable").isEmpty();
    if (!writable || !Path.of(found).equals(Path.of(base.get().value(), id))) {
      report(
          Difference.Area.SCRATCH,
          visit,
          base.map(Sourced::origin),
          "TMPDIR is the job's own %s/$PBS_JOBID".formatted(base.get().value()),
          "TMPDIR is '%s'%s"
              .formatted(
                  found.replace(Long.toString(visit.number()), "NUMBER"),
                  writable ? "" : ", and no directory of the job's own that it can write"),
          Stream.of("Prolog", "TaskProlog")
              .flatMap(it -> differences.ofSetting(it).stream())
              .toList());
    }
    return writable ? found : "";
  }

  private void checkScratchIsGone(Visit next) {
    if (!next.fact("left").isEmpty()) {
      report(
          Difference.Area.SCRATCH,
          next,
          scratch(next).map(Sourced::origin),
          "the job's directory is removed at its end",
          "it is still there when the next job starts",
          differences.ofSetting("Epilog"));
    }
  }

  private void report(
      Difference.Area area,
      Visit visit,
      Optional<Origin> rule,
      String before,
      String after,
      List<Citation> lines) {
    differences.add(
        new Differences.Sighting(
            area,
            visit.job().subject(),
            rule.stream().toList(),
            Optional.of(jobs.example(List.of(visit.job()))),
            before,
            after,
            lines));
  }
}
