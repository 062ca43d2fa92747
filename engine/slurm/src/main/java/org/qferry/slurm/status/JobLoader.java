package org.qferry.slurm.status;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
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
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.SpareFolders;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;

/** Joins the controller's rows with the records that the caller may read, and the accounting's. */
record JobLoader(Slurm slurm, ClusterSite site, UserCache userCache, Clock clock) {
  /**
   * @param accountingFailure why the accounting, which may know more of some jobs, was not heard
   */
  record Found(Map<Long, TrackedJob> jobs, @Nullable IOException accountingFailure) {}

  RecordFolder folderOf(Account owner) {
    return userCache.folder(owner, site.config());
  }

  /** Absent unless the caller is the owner, or root. */
  Optional<RecordFolder> folderFor(Row row) {
    Account caller = slurm.caller().account();
    if (row.owner().uid() == caller.uid()) {
      return Optional.of(folderOf(caller));
    }
    return caller.isRoot() ? userCache.folderOfOwner(row, site.config()) : Optional.empty();
  }

  long ownLastChange(OptionalLong number, long notBefore) throws IOException {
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
  Found withRecords(List<Row> rows, long recordsFrom, OptionalLong number, Listing.Extent wanted)
      throws IOException {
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
    IOException accountingFailure = null;
    if (!heardAll && wanted == Listing.Extent.ACCOUNTING) {
      accountingFailure = addEnded(pairing, found.values(), number, now).orElse(null);
      heardAll = accountingFailure == null;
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
    return new Found(found, accountingFailure);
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
   * Returns why the accounting did not answer, if so. Only a job that is asked for, and that
   * nothing else tells the end of, is worth waiting for it.
   */
  private Optional<IOException> addEnded(
      RecordMatcher pairing, Collection<TrackedJob> jobs, OptionalLong number, Instant now)
      throws IOException {
    Config config = site.config();
    Accounting accounting = userCache.accounting();
    List<Long> endless =
        jobs.stream().filter(TrackedJob::lacksAnEnd).map(job -> job.submission().number()).toList();
    if (number.isPresent() && (jobs.isEmpty() || !endless.isEmpty())) {
      pairing.addEnded(visible(accounting.ofJob(slurm, config, number.getAsLong())));
      return Optional.empty();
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
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }

  private List<Row> visible(List<Row> accounted) {
    return accounted.stream().filter(this::maySee).toList();
  }

  /**
   * Of the accounting's rows. slurmdbd heeds only the PrivateData of its own file, and a site that
   * has set that of slurm.conf does not mean a job to become public by ending.
   */
  boolean maySee(Row row) {
    Account caller = slurm.caller().account();
    return !site.config().hidesJobs()
        || caller.isRoot()
        || caller.uid() == row.owner().uid()
        || site.site().list(Site.MANAGERS).contains(caller.user())
        || site.site().list(Site.OPERATORS).contains(caller.user());
  }

  /** With no record, only the accounting has the elements that the controller has forgotten. */
  boolean mayHaveForgottenElements(TrackedJob job) {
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
