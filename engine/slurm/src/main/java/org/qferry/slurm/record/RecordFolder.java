package org.qferry.slurm.record;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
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
 */
public final class RecordFolder {
  static final StoredFormat FORMAT =
      new StoredFormat(ClassResource.read(RecordFolder.class, "stored.txt").text());
  private static final String LAST_CHANGE = "last-change";
  static final int MOST_AT_ONCE = 8 << 20;

  private final Account owner;
  private final String path;
  private final DeferredEntries deferred;
  private final RecordReader reader;
  private List<String> lastChange = List.of();
  private long lastChangeSeen = System.nanoTime() - Duration.ofDays(1).toNanos();

  private long markReadAt = lastChangeSeen;
  private List<JobRecord> records = List.of();

  private long lookedAt = lastChangeSeen;
  private volatile long writtenAt = lastChangeSeen;

  public RecordFolder(Account owner, String cluster, DeferredEntries deferred) {
    this.owner = owner;
    this.path = owner.home() + "/.qferry/slurm/" + cluster;
    this.deferred = deferred;
    this.reader = new RecordReader(owner, path + "/jobs", deferred);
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
    caller.remove(owner, reader.filesOf(caller, tag));
    deferred.remove(tag, deferred.of(tag));
    writtenAt = System.nanoTime();
  }

  /** Looks for run logs in more folders. Returns whether a later {@link #read} may find more. */
  public synchronized boolean search(Caller caller, Collection<String> folders) {
    return reader.search(caller, folders);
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
      if (caller.account().uid() == owner.uid()) {
        catchUp(caller);
      }
      records = reader.look(caller);
      lookedAt = now;
    }
    return records;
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
    return reader.lastChangeSeen(number, lastChangeSeen);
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
