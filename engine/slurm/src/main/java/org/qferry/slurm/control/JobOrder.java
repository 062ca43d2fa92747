package org.qferry.slurm.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.model.text.Ranges;
import org.qferry.model.user.Account;
import org.qferry.scheduler.queue.WaitingOrder;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.SlurmAdmission;

/** Moves waiting jobs within their queue, by {@link NiceValues}. */
public final class JobOrder {
  /**
   * For each queue of the owner's that has been put in order, a line: its name and its last job.
   */
  private static final String LAST_JOBS = "ordered-queues";

  private static final int NAMES_AT_ONCE = 1000;

  private final Slurm slurm;
  private final Listing listing;
  private final boolean nicesHeldJobs;
  private final Map<JobId, Row> rows = new HashMap<>();

  public JobOrder(SlurmAdmission slurmAdmission) {
    slurm = slurmAdmission.slurm();
    listing = slurmAdmission.listing();
    // With priority/basic, a new nice value gives a held job a priority, and so releases it.
    nicesHeldJobs = slurmAdmission.site().config().hasMultifactorPriority();
  }

  void move(JobTarget jobs, Change.Reorder change) throws IOException, RefusedException {
    List<Job> line = line(jobs.first().submission(), change.amongOwn());
    arrange(
        line,
        WaitingOrder.moved(line, waiting(jobs.id(), jobs.elements(), line), change),
        !change.amongOwn());
  }

  void swap(JobTarget jobs, JobId otherId) throws IOException, RefusedException {
    List<TrackedJob.Element> others = listing.named(otherId);
    if (others.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(otherId));
    } else if (others.stream().allMatch(each -> each.job().isFinished())) {
      throw new RefusedException(new Refusal.AlreadyFinished(otherId));
    } else if (!others.get(0).job().queue().equals(jobs.first().queue())) {
      throw new RefusedException(
          new Refusal.Unavailable("on Slurm, only jobs of one queue can change places"));
    }
    boolean amongOwn = others.get(0).job().belongsTo(jobs.first().owner());
    List<Job> line = line(jobs.first().submission(), amongOwn);
    arrange(
        line,
        WaitingOrder.swapped(
            line, waiting(jobs.id(), jobs.elements(), line), waiting(otherId, others, line)),
        !amongOwn);
  }

  /** For a job whose owner has just given it another priority. */
  void byUserPriority(Submission job) throws IOException, RefusedException {
    listing.changed(job.number());
    List<Job> line = line(job, true);
    arrange(line, WaitingOrder.byUserPriority(line), false);
  }

  /**
   * Keeps a new job from passing those that were moved. The queue is listed only if the job belongs
   * before its end, so that many submissions take no longer each than a few.
   */
  public void enter(Submission job) throws IOException, RefusedException {
    Account owner = job.submitter().account();
    String queue = job.queues().get(0);
    int priority = WaitingOrder.userPriority(job.request());
    Long number = lastJobs(owner).get(queue);
    Optional<TrackedJob.Element> last =
        number == null
            ? Optional.empty()
            : listing.lookUp(number).stream()
                .flatMap(found -> found.elements().stream())
                .filter(each -> each.job().isWaiting() && each.job().queue().equals(queue))
                .max(Comparator.comparing(TrackedJob.Element::job, WaitingOrder.BY_RANK));
    if (last.isPresent() && WaitingOrder.userPriority(last.get().job().request()) >= priority) {
      int nice = last.get().row().orElseThrow().nice();
      if (nice > 0
          && !job.request().has(Timing.NICE)
          && (nicesHeldJobs || !job.request().is(Timing.HELD))) {
        setNice(List.of(Long.toString(job.number())), nice, JobId.of(job.number()));
      }
      if (priority != 0) {
        remember(owner, queue, OptionalLong.of(job.number()));
      }
    } else if (priority != 0 || number != null) {
      byUserPriority(job);
    }
  }

  private List<Job> line(Submission like, boolean amongOwn) throws IOException {
    List<Job> line = new ArrayList<>();
    for (TrackedJob tracked : listing.unfinished()) {
      for (TrackedJob.Element each : tracked.elements()) {
        Job job = each.job();
        if (job.isWaiting()
            && job.queue().equals(like.queues().get(0))
            && (!amongOwn || job.belongsTo(like.submitter().account()))) {
          line.add(job);
          rows.put(job.id(), each.row().orElseThrow());
        }
      }
    }
    line.sort(WaitingOrder.BY_RANK);
    if (line.isEmpty()) {
      remember(like.submitter().account(), like.queues().get(0), OptionalLong.empty());
    }
    return line;
  }

  private static Set<JobId> waiting(JobId id, List<TrackedJob.Element> named, List<Job> line)
      throws RefusedException {
    Set<JobId> ids =
        named.stream().map(each -> each.job().id()).collect(Collectors.toCollection(HashSet::new));
    ids.retainAll(line.stream().map(Job::id).collect(Collectors.toSet()));
    if (ids.isEmpty()) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    }
    return ids;
  }

  private void arrange(List<Job> line, List<Job> order, boolean amongAll)
      throws IOException, RefusedException {
    if (order.isEmpty()) {
      return;
    }
    Job last = order.get(order.size() - 1);
    boolean isPlain =
        order.stream()
            .allMatch(job -> WaitingOrder.userPriority(job.request()) == 0 && row(job).nice() == 0);
    if (!order.equals(line)) {
      List<Job> movable =
          order.stream().filter(job -> nicesHeldJobs || !row(job).isHeld()).toList();
      if (!movable.isEmpty()) {
        renice(movable, amongAll);
      }
      isPlain = false;
    }
    if (!amongAll) {
      remember(
          last.owner(),
          last.queue(),
          isPlain ? OptionalLong.empty() : OptionalLong.of(last.id().number()));
    }
  }

  private void renice(List<Job> order, boolean mayRaise) throws IOException, RefusedException {
    List<Integer> values =
        NiceValues.of(
            order.stream()
                .map(
                    job ->
                        new NiceValues.Standing(
                            job.rank(),
                            row(job).nice(),
                            row(job).isHeld()
                                ? OptionalLong.empty()
                                : OptionalLong.of(row(job).priority())))
                .toList(),
            mayRaise);
    if (values.isEmpty()) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm orders jobs by priority, and theirs is too low for one to be put behind another"));
    }
    // The highest first, so that no job is ever further ahead than it is meant to be.
    Map<Integer, Map<Long, List<JobId>>> changes = new TreeMap<>(Comparator.reverseOrder());
    for (int i = 0; i < order.size(); i++) {
      JobId id = order.get(i).id();
      if (values.get(i) != row(order.get(i)).nice()) {
        changes
            .computeIfAbsent(values.get(i), nice -> new TreeMap<>())
            .computeIfAbsent(id.number(), number -> new ArrayList<>())
            .add(id);
        listing.changed(id.number());
      }
    }
    for (Map.Entry<Integer, Map<Long, List<JobId>>> some : changes.entrySet()) {
      setNice(
          some.getValue().values().stream().map(JobOrder::name).toList(),
          some.getKey(),
          order.get(0).id());
    }
  }

  private Row row(Job job) {
    return requireNonNull(rows.get(job.id()));
  }

  private static String name(List<JobId> ids) {
    return ids.size() == 1
        ? SlurmFields.id(ids.get(0))
        : ids.get(0).number()
            + "_["
            + Ranges.of(ids.stream().map(id -> id.index().orElseThrow()).sorted().toList())
            + "]";
  }

  private void setNice(List<String> names, int nice, JobId moved)
      throws IOException, RefusedException {
    for (int from = 0; from < names.size(); from += NAMES_AT_ONCE) {
      String some =
          String.join(",", names.subList(from, Math.min(from + NAMES_AT_ONCE, names.size())));
      Answer answer = slurm.order(List.of("scontrol", "update", "JobId=" + some, "Nice=" + nice));
      if (answer.says("ermission denied")) {
        throw new RefusedException(new Refusal.NotPermitted(moved));
      } else if (!answer.succeeded()
          && !answer.says("already finished")
          && !answer.says("no longer pending")) {
        throw new RefusedException(new Refusal.Unavailable(answer.cause()));
      }
    }
  }

  private Map<String, Long> lastJobs(Account owner) throws IOException {
    Map<String, Long> last = new TreeMap<>();
    for (String line : listing.folderOf(owner).readList(slurm.caller(), LAST_JOBS)) {
      if (line.matches("\\S+ [0-9]{1,18}")) {
        last.put(line.split(" ", -1)[0], Long.parseLong(line.split(" ", -1)[1]));
      }
    }
    return last;
  }

  /** Only the owner's own commands know their home. */
  private void remember(Account owner, String queue, OptionalLong number) throws IOException {
    Account caller = slurm.caller().account();
    if (caller.uid() != owner.uid() || slurm.isDryRun()) {
      return;
    }
    Map<String, Long> before = lastJobs(caller);
    Map<String, Long> last = new TreeMap<>(before);
    last.remove(queue);
    number.ifPresent(its -> last.put(queue, its));
    if (!last.equals(before)) {
      listing
          .folderOf(caller)
          .writeList(
              slurm.caller(),
              LAST_JOBS,
              last.entrySet().stream().map(each -> each.getKey() + " " + each.getValue()).toList());
    }
  }
}
