package org.qferry.slurm.record;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.Caller;
import org.qferry.cluster.OutputMarks;
import org.qferry.cluster.format.StoredFormat;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.text.ClassResource;
import org.qferry.model.user.Account;

/**
 * One account's records for one cluster, in {@code ~/.qferry/slurm/CLUSTER/jobs}:
 *
 * <ul>
 *   <li>{@code TAG.job}: its {@link Entry}s;
 *   <li>{@code TAG[.INDEX].run}: its {@link RunLog}s, a file each since NFS cannot append from two
 *       hosts at once;
 *   <li>{@code TAG.orders} and {@code TAG[.INDEX].altered}: for {@code batch.sh};
 *   <li>{@code TAG.dependency}, {@code TAG.states} and {@code TAG.dependents}: see {@link
 *       DependencyScript}.
 * </ul>
 *
 * A home may be full or read-only. Entries then wait among the {@link DeferredEntries}, and run
 * logs go to {@link SpareFolders}.
 *
 * <p>Files only grow, so what has been read is remembered, and only new lines are fetched.
 */
public final class RecordFolder {
  private static final System.Logger LOG = System.getLogger(RecordFolder.class.getName());
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})(?:\\.(\\d{1,9}))?\\.(job|run)");
  static final StoredFormat FORMAT =
      new StoredFormat(ClassResource.read(RecordFolder.class, "stored.txt").text());
  private static final String LAST_CHANGE = "last-change";
  private static final int TAG_LENGTH = 16;
  private static final int MOST_AT_ONCE = 8 << 20;

  private static final Duration FOR_A_LOOK = Duration.ofMinutes(1);

  private final Account owner;
  private final String path;
  private final DeferredEntries deferred;
  private final Map<String, Known> known = new HashMap<>();

  private List<String> lastChange = List.of();
  private long lastChangeSeen = System.nanoTime() - Duration.ofDays(1).toNanos();

  private long markReadAt = lastChangeSeen;
  private List<JobRecord> records = List.of();

  /** The folder's files, if the last look found nothing new in them and nothing deferred. */
  private @Nullable List<Caller.Listed> filesRead;

  private long lookedAt = lastChangeSeen;
  private volatile long writtenAt = lastChangeSeen;

  /** Those that have been seen to be the owner's, and to hold something. */
  private final Set<String> spareFolders = new LinkedHashSet<>();

  /** What has been read of one job. The maps are by the files' paths. */
  private static final class Known {
    final List<Entry> entries = new ArrayList<>();
    final Map<String, Long> bytesRead = new HashMap<>();
    final Map<String, IndexedLog> runs = new HashMap<>();
    List<String> deferred = List.of();
    Optional<JobRecord> record = Optional.empty();
    long changeSeen;
  }

  private record IndexedLog(OptionalInt index, RunLog log) {}

  /** A file that has grown. */
  private record Unread(String tag, OptionalInt index, boolean isRunLog, Caller.Part part) {}

  public RecordFolder(Account owner, String cluster, DeferredEntries deferred) {
    this.owner = owner;
    this.path = owner.home() + "/.qferry/slurm/" + cluster;
    this.deferred = deferred;
  }

  public Account owner() {
    return owner;
  }

  public String path() {
    return path;
  }

  public String spool(String tag, JobId id) {
    return path + "/spool/" + tag + suffix(id.index());
  }

  /**
   * How the names start under which a job's output is kept, if it is small and cannot be delivered.
   */
  public String undelivered(JobId id) {
    return path + "/undelivered/" + id.number() + suffix(id.index()) + ".";
  }

  /** If the home does not take the entries, they are deferred. */
  public void add(Caller caller, String tag, Entry... entries) throws IOException {
    try {
      appendOrDefer(caller, tag, entries);
    } finally {
      writtenAt = System.nanoTime();
    }
  }

  private void appendOrDefer(Caller caller, String tag, Entry... entries) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Entry entry : entries) {
      lines.add(FORMAT.write(Entry.class, entry));
    }
    List<String> earlier = deferred.of(tag);
    try {
      append(caller, file(tag + ".job"), Stream.concat(earlier.stream(), lines.stream()).toList());
    } catch (IOException atHome) {
      try {
        for (String line : lines) {
          deferred.add(tag, line);
        }
        return;
      } catch (IOException e) {
        throw new IOException(
            atHome.getMessage() + "; nor can the server keep it: " + Failures.describe(e), e);
      }
    }
    deferred.remove(tag, earlier);
  }

  /** See {@code qf_obey}. */
  public void order(Caller caller, String tag, JobId id, String order) throws IOException {
    String whom = id.index().isPresent() ? Integer.toString(id.index().getAsInt()) : "all";
    append(caller, file(tag + ".orders"), List.of(whom + " " + order));
  }

  /**
   * @param index absent for all the elements that have not been changed alone
   */
  public void alter(Caller caller, String tag, OptionalInt index, Bytes settings)
      throws IOException {
    replace(caller, file(tag + suffix(index) + ".altered"), settings);
  }

  public String dependencyProgram(String tag) {
    return file(tag + ".dependency");
  }

  public void setDependencyProgram(Caller caller, String tag, Bytes program) throws IOException {
    replace(caller, dependencyProgram(tag), program);
    caller.remove(owner, List.of(Bytes.of(file(tag + ".states/released"))));
  }

  /** A line for each: its tag and its number. */
  public List<String> dependents(Caller caller, String tag) throws IOException {
    return lines(caller, file(tag + ".dependents"));
  }

  public void addDependent(Caller caller, String tag, String dependentsTag, long dependent)
      throws IOException {
    append(caller, file(tag + ".dependents"), List.of(dependentsTag + " " + dependent));
  }

  /** A file of the account's own, beside the records. One that is missing has no lines. */
  public List<String> readList(Caller caller, String name) throws IOException {
    return lines(caller, path + "/" + name);
  }

  public void writeList(Caller caller, String name, List<String> lines) throws IOException {
    replace(
        caller,
        path + "/" + name,
        Bytes.of(lines.stream().map(line -> line + "\n").collect(joining())));
  }

  private List<String> lines(Caller caller, String file) throws IOException {
    return caller
        .read(owner, List.of(new Caller.Part(Bytes.of(file), 0, MOST_AT_ONCE)))
        .get(0)
        .text()
        .lines()
        .distinct()
        .toList();
  }

  private void replace(Caller caller, String file, Bytes text) throws IOException {
    try {
      caller.replace(owner, file, text);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Output that was not delivered stays. */
  public synchronized void remove(Caller caller, String tag) throws IOException {
    List<Bytes> paths = new ArrayList<>();
    Known job = known.getOrDefault(tag, new Known());
    job.runs.forEach(
        (file, run) -> {
          run.log().attempts().stream()
              .flatMap(attempt -> attempt.output().places().values().stream())
              .filter(place -> place.state() == OutputMarks.State.UNREAD)
              .forEach(place -> paths.add(place.path()));
          paths.add(Bytes.of(file));
        });
    for (JobRecord record : job.record.stream().toList()) {
      record
          .ofElements()
          .keySet()
          .forEach(index -> paths.add(Bytes.of(file(tag + "." + index + ".altered"))));
    }
    if (job.entries.stream()
        .anyMatch(
            entry ->
                entry instanceof Entry.Amended
                    || (entry instanceof Entry.Opened opened
                        && opened.terms().dependencyScript().isPresent()))) {
      caller
          .list(owner, file(tag + ".states"))
          .forEach(state -> paths.add(Bytes.of(file(tag + ".states/" + state.name()))));
    }
    Stream.of(".orders", ".altered", ".dependents", ".dependency", ".states", ".job")
        .forEach(ending -> paths.add(Bytes.of(file(tag + ending))));
    // These go only if they are empty.
    spareFolders.forEach(
        folder -> paths.addAll(List.of(Bytes.of(folder + "/spool"), Bytes.of(folder))));
    caller.remove(owner, paths);
    deferred.remove(tag, deferred.of(tag));
    writtenAt = System.nanoTime();
  }

  /** Looks for run logs in more folders. Returns whether a later {@link #read} may find more. */
  public synchronized boolean search(Caller caller, Collection<String> folders) {
    boolean found = false;
    for (String folder : folders) {
      try {
        if (!spareFolders.contains(folder)
            && !caller.list(owner, folder).isEmpty()
            && isOwn(caller, folder)) {
          found |= spareFolders.add(folder);
        }
      } catch (IOException notForTheOwner) {
        // Then the job could not write there either.
      }
    }
    return found;
  }

  /** Others may be able to write to its parent, and to make a log up. */
  private boolean isOwn(Caller caller, String folder) throws IOException {
    List<Bytes> stat = Stream.of("stat", "-c", "%u %F", "--", folder).map(Bytes::of).toList();
    return caller.runAs(owner, stat, FOR_A_LOOK).stdout().equals(owner.uid() + " directory\n");
  }

  /**
   * In two calls of the launcher however many there are, unless much is new or the home has been
   * full.
   */
  public List<JobRecord> read(Caller caller) throws IOException {
    return read(caller, System.nanoTime());
  }

  /**
   * Many commands that wait share one look at the files, or each would list all the others' jobs.
   *
   * @param notBefore a look from this {@link System#nanoTime} on will do, if it followed the last
   *     write through this object
   */
  public synchronized List<JobRecord> read(Caller caller, long notBefore) throws IOException {
    if (lookedAt - notBefore < 0 || lookedAt - writtenAt <= 0) {
      long now = System.nanoTime();
      records = look(caller);
      lookedAt = now;
    }
    return records;
  }

  private List<JobRecord> look(Caller caller) throws IOException {
    if (caller.account().uid() == owner.uid()) {
      catchUp(caller);
    }
    Map<String, List<String>> waiting = deferred.all();
    List<Caller.Listed> files = caller.list(owner, path + "/jobs");
    if (files.equals(filesRead) && waiting.isEmpty() && spareFolders.isEmpty()) {
      return records;
    }
    filesRead = null;
    Set<String> tags = new HashSet<>(waiting.keySet());
    files.stream()
        .map(Caller.Listed::name)
        .filter(name -> name.endsWith(".job"))
        .forEach(name -> tags.add(name.substring(0, name.length() - ".job".length())));
    known.keySet().retainAll(tags);
    tags.forEach(tag -> known.computeIfAbsent(tag, its -> new Known()));

    List<Unread> unread = new ArrayList<>(unread(path + "/jobs", files));
    for (String folder : List.copyOf(spareFolders)) {
      try {
        unread(folder, caller.list(owner, folder)).stream()
            .filter(Unread::isRunLog)
            .forEach(unread::add);
      } catch (IOException gone) {
        spareFolders.remove(folder);
      }
    }
    Set<String> changed = new HashSet<>();
    try {
      fetch(caller, unread, changed);
    } finally {
      known.forEach(
          (tag, job) -> {
            List<String> lines = waiting.getOrDefault(tag, List.of());
            if (changed.contains(tag) || !lines.equals(job.deferred)) {
              job.deferred = lines;
              job.changeSeen = System.nanoTime();
              job.record = assemble(tag, job);
            }
          });
    }
    if (unread.isEmpty() && waiting.isEmpty()) {
      filesRead = files;
    }
    return known.values().stream().flatMap(each -> each.record.stream()).toList();
  }

  /**
   * Tells the other login nodes that the owner has changed a job, which may have no record here.
   */
  public void noteChange(Caller caller) {
    synchronized (this) {
      lastChangeSeen = System.nanoTime();
    }
    try {
      writeList(caller, LAST_CHANGE, List.of(UUID.randomUUID().toString()));
    } catch (IOException homeIsFull) {
      // They see it within two seconds all the same.
    }
  }

  /**
   * Looks at the files, and returns when the owner's last change, or that of a record, was first
   * seen: by {@link System#nanoTime}.
   *
   * @param number the only job whose record counts
   * @param notBefore as for {@link #read(Caller, long)}
   */
  public synchronized long lastChangeSeen(Caller caller, OptionalLong number, long notBefore)
      throws IOException {
    read(caller, notBefore);
    if (markReadAt - notBefore < 0) {
      long now = System.nanoTime();
      List<String> mark = readList(caller, LAST_CHANGE);
      markReadAt = now;
      if (!mark.equals(lastChange)) {
        lastChange = mark;
        lastChangeSeen = System.nanoTime();
      }
    }
    long seen = lastChangeSeen;
    for (Known job : known.values()) {
      if (job.record.isPresent()
          && job.changeSeen - seen > 0
          && (number.isEmpty() || number.equals(job.record.get().number()))) {
        seen = job.changeSeen;
      }
    }
    return seen;
  }

  /** Moves the deferred entries into the home, as far as that has room. */
  private void catchUp(Caller caller) throws IOException {
    for (Map.Entry<String, List<String>> job : deferred.all().entrySet()) {
      try {
        append(caller, file(job.getKey() + ".job"), job.getValue());
      } catch (IOException stillFull) {
        return;
      }
      deferred.remove(job.getKey(), job.getValue());
    }
  }

  private List<Unread> unread(String folder, List<Caller.Listed> files) {
    List<Unread> unread = new ArrayList<>();
    for (Caller.Listed file : files) {
      Known job =
          file.name().length() < TAG_LENGTH
              ? null
              : known.get(file.name().substring(0, TAG_LENGTH));
      String whole = folder + "/" + file.name();
      long from = job == null ? Long.MAX_VALUE : job.bytesRead.getOrDefault(whole, 0L);
      if (file.size() <= from) {
        continue;
      }
      Matcher name = NAME.matcher(file.name());
      if (name.matches()) {
        unread.add(
            new Unread(
                name.group(1),
                name.group(2) == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(Integer.parseInt(name.group(2))),
                name.group(3).equals("run"),
                new Caller.Part(
                    Bytes.of(whole), from, (int) Math.min(file.size() - from, MOST_AT_ONCE))));
      }
    }
    return unread;
  }

  private void fetch(Caller caller, List<Unread> unread, Set<String> changed) throws IOException {
    for (int from = 0, to = 0; from < unread.size(); from = to) {
      for (long size = 0; to < unread.size() && size < MOST_AT_ONCE; to++) {
        size += unread.get(to).part().limit();
      }
      List<Unread> batch = unread.subList(from, to);
      Iterator<Bytes> contents =
          caller.read(owner, batch.stream().map(Unread::part).toList()).iterator();
      for (Unread file : batch) {
        take(file, contents.next());
        changed.add(file.tag());
      }
    }
  }

  private void take(Unread file, Bytes text) {
    // A line with no end is still being written.
    int whole = text.raw().lastIndexOf('\n') + 1;
    List<String> lines = text.slice(0, whole).text().lines().toList();
    String name = file.part().path().text();
    Known job = requireNonNull(known.get(file.tag()));
    job.bytesRead.merge(name, (long) whole, Long::sum);
    if (file.isRunLog()) {
      RunLog earlier = job.runs.containsKey(name) ? job.runs.get(name).log() : RunLog.EMPTY;
      job.runs.put(name, new IndexedLog(file.index(), earlier.plus(lines)));
    } else {
      job.entries.addAll(entries(file.tag(), lines));
    }
  }

  private Optional<JobRecord> assemble(String tag, Known job) {
    Map<OptionalInt, RunLog> runs = new HashMap<>();
    job.runs.values().forEach(run -> runs.merge(run.index(), run.log(), RunLog::merged));
    // An entry is in both while it is being moved.
    return JobRecord.of(
        tag,
        Stream.concat(
                job.entries.stream(),
                entries(tag, job.deferred).stream().filter(entry -> !job.entries.contains(entry)))
            .toList(),
        runs);
  }

  private List<Entry> entries(String tag, List<String> lines) {
    List<Entry> entries = new ArrayList<>();
    for (String line : lines) {
      try {
        entries.add(FORMAT.read(Entry.class, line));
      } catch (JsonProcessingException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "a line of " + file(tag + ".job") + " is passed over: " + e.getOriginalMessage());
      }
    }
    return entries;
  }

  private void append(Caller caller, String file, List<String> lines) throws IOException {
    try {
      caller.append(owner, file, Bytes.of(String.join("\n", lines) + "\n"));
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private IOException unwritable(IOException cause) {
    return new IOException(
        "cannot write the job's record in " + path + ": " + cause.getMessage(), cause);
  }

  private String file(String name) {
    return path + "/jobs/" + name;
  }

  private static String suffix(OptionalInt index) {
    return index.isPresent() ? "." + index.getAsInt() : "";
  }
}
