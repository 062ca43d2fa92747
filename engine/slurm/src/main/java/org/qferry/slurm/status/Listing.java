package org.qferry.slurm.status;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.SpareFolders;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.sharing.Dated;
import org.qferry.slurm.sharing.SharedQueue;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;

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
  private final Clock clock;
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

  record Found(Map<Long, TrackedJob> jobs, @Nullable IOException accountingFailure) {}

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
    this.clock = clock;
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
        && (found == null || found.filter(this::mayHaveForgottenElements).isPresent())) {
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

  public RecordFolder folderOf(Account owner) {
    return userCache.folder(owner, site.config());
  }

  /** Absent unless the caller is the owner, or root. */
  public Optional<RecordFolder> folderFor(Row row) {
    Account caller = slurm.caller().account();
    if (row.owner().uid() == caller.uid()) {
      return Optional.of(folderOf(caller));
    }
    return caller.isRoot() ? userCache.folderOfOwner(row, site.config()) : Optional.empty();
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
      return withRecords(userCache.queue(slurm, number), System.nanoTime(), number, wanted);
    }
    long began = shared.isWaiting() || hasLoaded ? System.nanoTime() : slurm.caller().calledAt();
    long recordsFrom = shared.isWaiting() ? began - SharedQueue.SHORTEST_REUSE.toNanos() : began;
    SharedQueue.Look look =
        !shared.isWaiting()
            ? SharedQueue.Look.TO_SHOW
            : hasLoaded ? SharedQueue.Look.WAITING_ON : SharedQueue.Look.STARTING_TO_WAIT;
    hasLoaded = true;
    long ownChange = ownLastChange(number, recordsFrom);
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
          ? withRecords(userCache.queue(slurm, number), System.nanoTime(), number, wanted)
          : withRecords(answer.value(), Math.max(recordsFrom, answer.answeredAt()), number, wanted);
    }
    Dated<Found> all =
        userCache
            .recentListings()
            .get(
                new Question(slurm.program("squeue"), wanted),
                notBefore,
                () -> {
                  Dated<List<Row>> answer = rows.make();
                  return new Dated<>(
                      new Found(
                          withRecords(
                              answer.value(),
                              Math.max(recordsFrom, answer.answeredAt()),
                              number,
                              wanted),
                          accountingFailure),
                      answer.askedAt());
                });
    isOld = !all.isFrom(began);
    accountingFailure = all.value().accountingFailure();
    return all.value().jobs();
  }

  private long ownLastChange(OptionalLong number, long notBefore) throws IOException {
    RecordFolder folder = folderOf(slurm.caller().account());
    try {
      return folder.lastChangeSeen(slurm.caller(), number, notBefore);
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  private static IOException unreadable(RecordFolder folder, IOException cause) {
    return new IOException(
        "cannot read the job records in " + folder.path() + ": " + cause.getMessage(), cause);
  }

  /**
   * @param recordsFrom records must be no older than the rows, or a job that has ended would seem
   *     to have left no word
   */
  private Map<Long, TrackedJob> withRecords(
      List<Row> rows, long recordsFrom, OptionalLong number, Extent wanted) throws IOException {
    List<Row> live = rows;
    RecordMatcher pairing = new RecordMatcher(records(live, number, recordsFrom), live, number);
    if (pairing.hasNewlyMissing()) {
      // It may have been submitted between the two looks, and must not be taken for lost.
      live = userCache.queue(slurm, number);
      pairing = new RecordMatcher(pairing.records(), live, number);
    }
    userCache.learnLayouts(slurm, live, number);
    Instant now = clock.instant();
    AssembledJobs assembled =
        number.isEmpty() ? userCache.assembled() : new AssembledJobs(userCache);
    Map<Long, TrackedJob> found = assembled.of(pairing.pairs(), site, now);
    if (findsSpareLogs(found.values())) {
      pairing = new RecordMatcher(records(live, number, System.nanoTime()), live, number);
      found = assembled.of(pairing.pairs(), site, now);
    }
    boolean heardAll = !site.config().hasAccounting();
    if (!heardAll && wanted == Extent.ACCOUNTING) {
      heardAll = addEnded(pairing, found.values(), number, now);
      found = assembled.of(pairing.pairs(), site, now);
    }
    for (RecordMatcher.Pair pair : pairing.pairs()) {
      TrackedJob job = requireNonNull(found.get(pair.number()));
      if (job.lacksAnEnd() && !heardAll) {
        // To show it would be to guess.
        found.remove(pair.number());
      } else {
        found.put(
            pair.number(),
            new RecordMaintenance(slurm.caller(), site, userCache, now).after(pair, job));
      }
    }
    for (TrackedJob.Kept unsent : pairing.unnumbered()) {
      if (unsent
          .record()
          .submission()
          .submitted()
          .plus(RecordMaintenance.RECORDS_OUTLAST)
          .isBefore(now)) {
        unsent.folder().remove(slurm.caller(), unsent.record().tag());
      }
    }
    return found;
  }

  /** Looks for the run logs of jobs that have left too little word in their owners' homes. */
  private boolean findsSpareLogs(Collection<TrackedJob> jobs) {
    Map<RecordFolder, Set<String>> spares = new HashMap<>();
    for (TrackedJob job : jobs) {
      TrackedJob.Kept kept = job.kept().orElse(null);
      if (kept != null
          && job.elements().stream().anyMatch(TrackedJob.Element::mayHaveSpareLog)
          && (!job.jobs().allMatch(Job::isFinished)
              || userCache.searched().add(kept.record().tag()))) {
        spares
            .computeIfAbsent(kept.folder(), its -> new HashSet<>())
            .addAll(SpareFolders.of(job.submission()));
      }
    }
    boolean found = false;
    for (Map.Entry<RecordFolder, Set<String>> each : spares.entrySet()) {
      found |= each.getKey().search(slurm.caller(), each.getValue());
    }
    return found;
  }

  private List<TrackedJob.Kept> records(List<Row> rows, OptionalLong number, long notBefore)
      throws IOException {
    Account caller = slurm.caller().account();
    Set<RecordFolder> folders = new LinkedHashSet<>(List.of(folderOf(caller)));
    if (caller.isRoot()) {
      Set<Long> owners = new HashSet<>();
      rows.stream()
          .filter(row -> owners.add(row.owner().uid()))
          .forEach(row -> folderFor(row).ifPresent(folders::add));
      if (number.isEmpty() || rows.isEmpty()) {
        folders.addAll(userCache.folders());
      }
    }
    List<TrackedJob.Kept> records = new ArrayList<>();
    for (RecordFolder folder : folders) {
      try {
        folder
            .read(slurm.caller(), notBefore)
            .forEach(each -> records.add(new TrackedJob.Kept(folder, each)));
      } catch (IOException e) {
        if (folder.owner().uid() == caller.uid()) {
          throw unreadable(folder, e);
        }
      }
    }
    return records;
  }

  /**
   * Returns whether the accounting answered. Only a job that is asked for, and that nothing else
   * tells the end of, is worth waiting for it.
   */
  private boolean addEnded(
      RecordMatcher pairing, Collection<TrackedJob> jobs, OptionalLong number, Instant now)
      throws IOException {
    Config config = site.config();
    Accounting accounting = userCache.accounting();
    List<Long> endless =
        jobs.stream().filter(TrackedJob::lacksAnEnd).map(job -> job.submission().number()).toList();
    if (number.isPresent() && (jobs.isEmpty() || !endless.isEmpty())) {
      pairing.addEnded(visible(accounting.ofJob(slurm, config, number.getAsLong())));
      return true;
    }
    try {
      Duration listedFor = JobAssembler.longestKept(site.site());
      if (number.isPresent() && jobs.stream().anyMatch(this::mayHaveForgottenElements)) {
        endless = jobs.stream().map(job -> job.submission().number()).toList();
      } else if (number.isEmpty() && forgets(listedFor)) {
        pairing.addEnded(visible(accounting.recent(slurm, config, listedFor, now)));
      }
      if (!endless.isEmpty()) {
        pairing.addEnded(visible(accounting.ofJobsIfPrompt(slurm, config, endless, now)));
      }
      return true;
    } catch (IOException e) {
      accountingFailure = e;
      return false;
    }
  }

  private List<Row> visible(List<Row> accounted) {
    return accounted.stream().filter(this::maySee).toList();
  }

  /**
   * Of the accounting's rows. slurmdbd heeds only the PrivateData of its own file, and a site that
   * has set that of slurm.conf does not mean a job to become public by ending.
   */
  public boolean maySee(Row row) {
    Account caller = slurm.caller().account();
    return !site.config().hidesJobs()
        || caller.isRoot()
        || caller.uid() == row.owner().uid()
        || site.site().list(Site.MANAGERS).contains(caller.user())
        || site.site().list(Site.OPERATORS).contains(caller.user());
  }

  /** With no record, only the accounting has the elements that the controller has forgotten. */
  private boolean mayHaveForgottenElements(TrackedJob job) {
    return job.kept().isEmpty()
        && job.submission().request().has(Timing.ARRAY)
        && forgets(Duration.between(job.submission().submitted(), clock.instant()));
  }

  /** Whether the controller forgets a job that ended so long ago. A MinJobAge of 0 means never. */
  private boolean forgets(Duration age) {
    Duration memory = site.config().memoryOfJobs();
    return !memory.isZero() && age.compareTo(memory) > 0;
  }
}
