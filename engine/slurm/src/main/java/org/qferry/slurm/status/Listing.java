package org.qferry.slurm.status;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.sharing.Dated;
import org.qferry.slurm.sharing.SharedQueue;
import org.qferry.slurm.site.ClusterSite;

/**
 * The cluster's jobs, for one command. It asks for the first job by itself and for all at the
 * second, so that the calls to Slurm do not grow with the jobs that a command names or shows.
 */
public final class Listing {
  /** Slurm reads a larger number as some smaller one. */
  private static final long LARGEST_NUMBER = 0x7fffffffL;

  private final Slurm slurm;
  private final ClusterSite site;
  private final UserCache userCache;
  private final JobLoader loader;
  private final Map<Long, Optional<TrackedJob>> known = new TreeMap<>();
  private final Set<Long> stale = new HashSet<>();
  private Extent extent = Extent.NONE;

  /** Why the accounting, which may have known more of some jobs, was not heard. */
  private @Nullable IOException accountingFailure;

  /** Present while answers that others have had will do. */
  private @Nullable Reuse reuse;

  /** Whether what is known rests on an answer from before the command last looked. */
  private boolean isOld;

  private boolean hasLoaded;

  private record Reuse(SharedQueue queue, boolean isWaiting) {}

  record Question(Path squeue, Extent extent) {}

  /** How much of the cluster's jobs has been asked for. */
  enum Extent {
    NONE,
    /** What the controller and the records have. */
    CONTROLLER,
    /** And what the accounting has of jobs that ended lately. */
    ACCOUNTING
  }

  public Listing(Slurm slurm, ClusterSite site, UserCache userCache, Clock clock) {
    this.slurm = slurm;
    this.site = site;
    this.userCache = userCache;
    this.loader = new JobLoader(slurm, site, userCache, clock);
  }

  /** For a command that only shows jobs, or waits for them. */
  public void reuseAnswers(SharedQueue queue, boolean isWaiting) {
    reuse = new Reuse(queue, isWaiting);
  }

  /** For a command that is about to act on what it knows. */
  public void stopReusing() {
    reuse = null;
    if (isOld) {
      forget();
    }
  }

  /** All is to be asked for again when it is next wanted. */
  public void forget() {
    known.clear();
    stale.clear();
    extent = Extent.NONE;
    isOld = false;
  }

  /** In the order of their numbers, those no longer listed too. */
  public List<TrackedJob> all() throws IOException {
    return upTo(Extent.ACCOUNTING);
  }

  /** Those that have an element that waits or runs. The accounting is not asked. */
  public List<TrackedJob> unfinished() throws IOException {
    return upTo(Extent.CONTROLLER).stream()
        .filter(job -> job.jobs().anyMatch(each -> !each.isFinished()))
        .toList();
  }

  private List<TrackedJob> upTo(Extent wanted) throws IOException {
    if (extent.compareTo(wanted) < 0 || !stale.isEmpty()) {
      Extent reached = site.config().hasAccounting() ? wanted : Extent.ACCOUNTING;
      Map<Long, TrackedJob> found = load(OptionalLong.empty(), reached);
      known.clear();
      stale.clear();
      found.forEach((number, job) -> known.put(number, Optional.of(job)));
      extent = reached;
    }
    return known.values().stream().flatMap(Optional::stream).toList();
  }

  public Optional<TrackedJob> find(long number) throws IOException {
    if (number < 1 || number > LARGEST_NUMBER) {
      // Torque's first job was 0, and may have a record.
      return known.getOrDefault(number, Optional.empty());
    } else if (stale.contains(number) || (known.isEmpty() && extent == Extent.NONE)) {
      return lookUp(number);
    } else if (!known.containsKey(number) && extent == Extent.NONE) {
      upTo(Extent.CONTROLLER);
    }
    Optional<TrackedJob> found = known.get(number);
    if (extent == Extent.CONTROLLER
        && (found == null || found.filter(loader::mayHaveForgottenElements).isPresent())) {
      upTo(Extent.ACCOUNTING);
      found = known.get(number);
    }
    if (found == null && isOld) {
      // It may have been submitted since.
      stopReusing();
      upTo(Extent.CONTROLLER);
      return find(number);
    } else if (found == null) {
      return accountingFailure == null ? Optional.empty() : lookUp(number);
    }
    return found;
  }

  /** The elements that an id names. None only if Slurm is sure to have none. */
  public List<TrackedJob.Element> named(JobId id) throws IOException {
    Optional<TrackedJob> job = find(id.number());
    List<TrackedJob.Element> named = job.map(found -> found.named(id)).orElse(List.of());
    if (named.isEmpty() && job.isPresent() && accountingFailure != null) {
      throw accountingFailure;
    }
    return named;
  }

  /** Asks anew, and looks as far back as the accounting goes. */
  public Optional<TrackedJob> lookUp(long number) throws IOException {
    Map<Long, TrackedJob> found =
        number < 1 || number > LARGEST_NUMBER
            ? Map.of()
            : load(OptionalLong.of(number), Extent.ACCOUNTING);
    Optional<TrackedJob> job = found.values().stream().findFirst();
    stale.remove(number);
    if (found.isEmpty() || found.containsKey(number)) {
      known.put(number, job);
    }
    return job;
  }

  /** For a job that the caller has just made, and so need not ask about. */
  public void assume(TrackedJob job) {
    known.put(job.submission().number(), Optional.of(job));
    stale.remove(job.submission().number());
  }

  public OldNumbers oldNumbers() {
    return new OldNumbers(this, site.config(), userCache.carried());
  }

  /** The job is to be asked for again when it is next wanted. */
  public void changed(long number) {
    stale.add(number);
  }

  /** The number of the caller's job with this tag, if Slurm has it. */
  public OptionalLong numberOf(Tag tag) throws IOException {
    return userCache.queue(slurm, OptionalLong.empty()).stream()
        .filter(row -> row.owner().uid() == slurm.caller().account().uid())
        .filter(row -> Tag.in(row.labels().comment()).equals(Optional.of(tag)))
        .mapToLong(Row::number)
        .findFirst();
  }

  private Map<Long, TrackedJob> load(OptionalLong number, Extent wanted) throws IOException {
    Reuse shared = reuse;
    if (shared == null) {
      return loadAfresh(number, wanted);
    }
    long began = shared.isWaiting() || hasLoaded ? System.nanoTime() : slurm.caller().calledAt();
    long recordsFrom = shared.isWaiting() ? began - SharedQueue.SHORTEST_REUSE.toNanos() : began;
    SharedQueue.Look look =
        !shared.isWaiting()
            ? SharedQueue.Look.TO_SHOW
            : hasLoaded ? SharedQueue.Look.WAITING_ON : SharedQueue.Look.STARTING_TO_WAIT;
    hasLoaded = true;
    long ownChange = loader.ownLastChange(number, recordsFrom);
    long notBefore =
        shared
            .queue()
            .notBefore(
                shared.isWaiting() ? System.nanoTime() : began,
                ownChange,
                userCache.recentRows(),
                look);
    Slurm.Attempt<Dated<List<Row>>> rows =
        () -> shared.queue().rows(slurm, site.config(), userCache.recentRows(), number, notBefore);
    if (number.isPresent()) {
      Dated<List<Row>> answer = rows.make();
      isOld |= !answer.isFrom(began);
      return answer.value().isEmpty() && !answer.isFrom(began)
          ? loadAfresh(number, wanted)
          : take(
              loader.withRecords(
                  answer.value(), Math.max(recordsFrom, answer.answeredAt()), number, wanted),
              number);
    }
    Dated<JobLoader.Found> all =
        userCache
            .recentListings()
            .get(
                new Question(slurm.program("squeue"), wanted),
                notBefore,
                () -> {
                  Dated<List<Row>> answer = rows.make();
                  return new Dated<>(
                      loader.withRecords(
                          answer.value(),
                          Math.max(recordsFrom, answer.answeredAt()),
                          number,
                          wanted),
                      answer.askedAt());
                });
    isOld = !all.isFrom(began);
    return take(all.value(), number);
  }

  private Map<Long, TrackedJob> loadAfresh(OptionalLong number, Extent wanted) throws IOException {
    return take(
        loader.withRecords(userCache.queue(slurm, number), System.nanoTime(), number, wanted),
        number);
  }

  private Map<Long, TrackedJob> take(JobLoader.Found found, OptionalLong number) {
    if (number.isEmpty() || found.accountingFailure() != null) {
      accountingFailure = found.accountingFailure();
    }
    return found.jobs();
  }

  public RecordFolder folderOf(Account owner) {
    return loader.folderOf(owner);
  }

  /** Absent unless the caller is the owner, or root. */
  public Optional<RecordFolder> folderFor(Row row) {
    return loader.folderFor(row);
  }

  /** Of the accounting's rows. */
  public boolean maySee(Row row) {
    return loader.maySee(row);
  }
}
