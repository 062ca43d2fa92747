package org.qferry.engine.slurm.status;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.record.Entry;
import org.qferry.engine.slurm.record.JobRecord;
import org.qferry.engine.slurm.record.RecordFolder;
import org.qferry.engine.slurm.record.Row;
import org.qferry.engine.slurm.record.RunLog;
import org.qferry.engine.slurm.record.Tag;
import org.qferry.engine.slurm.site.ClusterSite;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.user.Account;

/**
 * The cluster's jobs, for one command. It asks for the first job by itself and for all at the
 * second, so that the calls to Slurm do not grow with the jobs that a command names or shows.
 */
public final class Listing {
  private static final System.Logger LOG = System.getLogger(Listing.class.getName());

  /** A record outlasts its job's listing by this, for the jobs that are yet to depend on it. */
  private static final Duration RECORDS_OUTLAST = Duration.ofDays(1);

  /** Slurm reads a larger number as some smaller one. */
  private static final long LARGEST_NUMBER = 0x7fffffffL;

  private final Slurm slurm;
  private final ClusterSite site;
  private final Recall recall;
  private final Clock clock;
  private final Map<Long, Optional<Tracked>> known = new TreeMap<>();
  private final Set<Long> stale = new HashSet<>();
  private boolean complete;
  private @Nullable IOException accountingFailure;

  public Listing(Slurm slurm, ClusterSite site, Recall recall, Clock clock) {
    this.slurm = slurm;
    this.site = site;
    this.recall = recall;
    this.clock = clock;
  }

  /** In the order of their numbers, those no longer listed too. */
  public List<Tracked> all() throws IOException {
    if (!complete || !stale.isEmpty()) {
      Map<Long, Tracked> found = load(OptionalLong.empty());
      known.clear();
      stale.clear();
      found.forEach((number, job) -> known.put(number, Optional.of(job)));
      complete = true;
    }
    return known.values().stream().flatMap(Optional::stream).toList();
  }

  public Optional<Tracked> find(long number) throws IOException {
    if (number < 1 || number > LARGEST_NUMBER) {
      return Optional.empty();
    } else if (stale.contains(number) || (known.isEmpty() && !complete)) {
      return lookUp(number);
    } else if (!known.containsKey(number) && !complete) {
      all();
    }
    Optional<Tracked> found = known.getOrDefault(number, Optional.empty());
    if (found.isEmpty() && accountingFailure != null) {
      throw accountingFailure;
    }
    return found;
  }

  /** Asks anew, and looks as far back as the accounting goes. */
  public Optional<Tracked> lookUp(long number) throws IOException {
    Map<Long, Tracked> found =
        number < 1 || number > LARGEST_NUMBER ? Map.of() : load(OptionalLong.of(number));
    Optional<Tracked> job = found.values().stream().findFirst();
    stale.remove(number);
    if (found.isEmpty() || found.containsKey(number)) {
      known.put(number, job);
    }
    return job;
  }

  /** The job is to be asked for again when it is next wanted. */
  public void changed(long number) {
    stale.add(number);
  }

  public RecordFolder folderOf(Account owner) {
    return recall.folder(owner, site.config());
  }

  /** Absent unless the caller is the owner, or root. */
  public Optional<RecordFolder> folderFor(Row row) {
    Account caller = slurm.caller().account();
    if (row.owner().uid() == caller.uid()) {
      return Optional.of(folderOf(caller));
    }
    return caller.isRoot() ? recall.folderOfOwner(row, site.config()) : Optional.empty();
  }

  /** The number of the caller's job with this tag, if Slurm has it. */
  public OptionalLong numberOf(Tag tag) throws IOException {
    return recall.queue(slurm, OptionalLong.empty()).stream()
        .filter(row -> row.owner().uid() == slurm.caller().account().uid())
        .filter(row -> Tag.in(row.labels().comment()).equals(Optional.of(tag)))
        .mapToLong(Row::number)
        .findFirst();
  }

  private Map<Long, Tracked> load(OptionalLong number) throws IOException {
    List<Row> live = recall.queue(slurm, number);
    Pairing pairing = new Pairing(records(live, number), live, number);
    if (pairing.hasNewlyMissing()) {
      // It may have been submitted between the two looks, and must not be taken for lost.
      live = recall.queue(slurm, number);
      pairing = new Pairing(pairing.records(), live, number);
    }
    pairing.addEnded(ended(pairing, number));
    recall.learnLayouts(slurm, live, number);
    Instant now = clock.instant();
    Map<Long, Tracked> found = new HashMap<>();
    for (Pairing.Pair pair : pairing.pairs()) {
      Tracked job = new Assembly(pair, site, recall, now).tracked();
      found.put(pair.number(), job);
      tidy(pair, job, now);
    }
    for (Tracked.Kept unsent : pairing.unnumbered()) {
      if (unsent.record().submission().submitted().plus(RECORDS_OUTLAST).isBefore(now)) {
        unsent.folder().remove(slurm.caller(), unsent.record().tag(), List.of());
      }
    }
    return found;
  }

  private List<Tracked.Kept> records(List<Row> rows, OptionalLong number) throws IOException {
    Account caller = slurm.caller().account();
    Set<RecordFolder> folders = new LinkedHashSet<>(List.of(folderOf(caller)));
    if (caller.isRoot()) {
      Set<Long> owners = new HashSet<>();
      rows.stream()
          .filter(row -> owners.add(row.owner().uid()))
          .forEach(row -> folderFor(row).ifPresent(folders::add));
      if (number.isEmpty() || rows.isEmpty()) {
        folders.addAll(recall.folders());
      }
    }
    List<Tracked.Kept> records = new ArrayList<>();
    for (RecordFolder folder : folders) {
      try {
        folder.read(slurm.caller()).forEach(each -> records.add(new Tracked.Kept(folder, each)));
      } catch (IOException e) {
        if (folder.owner().uid() == caller.uid()) {
          throw new IOException(
              "cannot read the job records in " + folder.path() + ": " + e.getMessage(), e);
        }
      }
    }
    return records;
  }

  /** A listing can do without the database. A job that is asked for and not found cannot. */
  private List<Row> ended(Pairing pairing, OptionalLong number) throws IOException {
    if (!site.config().hasAccounting()) {
      return List.of();
    } else if (number.isPresent()) {
      return pairing.needsAccounting()
          ? Reports.accounting(slurm, "--jobs=" + number.getAsLong(), true)
          : List.of();
    }
    try {
      return recall.ended(slurm, site.config(), Assembly.keptFor(site.site(), ""), clock.instant());
    } catch (IOException e) {
      accountingFailure = e;
      return List.of();
    }
  }

  /** Writes down what Slurm is about to forget, and removes a record that has had its time. */
  private void tidy(Pairing.Pair pair, Tracked job, Instant now) {
    Tracked.Kept kept = job.kept().orElse(null);
    if (kept == null) {
      return;
    }
    JobRecord record = kept.record();
    Set<Entry> news = new LinkedHashSet<>();
    if (record.number().isEmpty()) {
      news.add(new Entry.Numbered(pair.number()));
    }
    Set<Row> looked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Tracked.Element element : job.elements()) {
      if (!element.attempt().flatMap(RunLog.Attempt::ending).equals(element.job().ending())) {
        element
            .row()
            .filter(row -> row.hasEnded() && looked.add(row) && !record.hasSeen(row))
            .ifPresent(row -> news.add(new Entry.Seen(row)));
      }
    }
    if (!pair.isLive() && record.forgotten().isEmpty()) {
      news.add(new Entry.Forgotten(now));
    }
    try {
      for (Entry entry : news) {
        kept.folder().add(slurm.caller(), record.tag(), entry);
      }
      if (!pair.isLive() && job.jobs().allMatch(each -> hasHadItsTime(each, now))) {
        kept.folder().remove(slurm.caller(), record.tag(), record.runs().keySet());
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, Failures.describe(e));
    }
  }

  private boolean hasHadItsTime(Job job, Instant now) {
    Duration time = Assembly.keptFor(site.site(), job.queue()).plus(RECORDS_OUTLAST);
    return job.ending().filter(end -> end.at().plus(time).isBefore(now)).isPresent();
  }
}
