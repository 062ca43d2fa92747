package org.qferry.engine.slurm.record;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.engine.slurm.command.Caller;
import org.qferry.engine.store.StoredJson;
import org.qferry.model.Bytes;
import org.qferry.model.job.JobId;
import org.qferry.model.user.Account;

/**
 * One account's records for one cluster, in {@code ~/.qferry/slurm/CLUSTER/jobs}:
 *
 * <ul>
 *   <li>{@code TAG.job}: its {@link Entry}s;
 *   <li>{@code TAG[.INDEX].run}: its {@link RunLog}s, a file each since NFS cannot append from two
 *       hosts at once;
 *   <li>{@code TAG.orders} and {@code TAG.altered}: for {@code batch.sh}.
 * </ul>
 *
 * Files only grow, so what has been read is remembered, and only new lines are fetched.
 */
public final class RecordFolder {
  private static final System.Logger LOG = System.getLogger(RecordFolder.class.getName());
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})(?:\\.(\\d{1,9}))?\\.(job|run)");
  private static final ObjectReader READER =
      StoredJson.MAPPER
          .readerFor(Entry.class)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);
  private static final int MOST_AT_ONCE = 8 << 20;

  private final Account owner;
  private final String path;
  private final Map<String, Known> known = new HashMap<>();
  private final Map<String, Long> bytesRead = new HashMap<>();

  private static final class Known {
    final List<Entry> entries = new ArrayList<>();
    final Map<OptionalInt, RunLog> runs = new HashMap<>();
    Optional<JobRecord> record = Optional.empty();
  }

  public RecordFolder(Account owner, String cluster) {
    this.owner = owner;
    this.path = owner.home() + "/.qferry/slurm/" + cluster;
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

  public void add(Caller caller, String tag, Entry entry) throws IOException {
    String line = StoredJson.MAPPER.writerFor(Entry.class).writeValueAsString(entry);
    append(caller, file(tag + ".job"), line);
  }

  /** See {@code qf_obey}. */
  public void order(Caller caller, String tag, JobId id, String order) throws IOException {
    String whom = id.index().isPresent() ? Integer.toString(id.index().getAsInt()) : "all";
    append(caller, file(tag + ".orders"), whom + " " + order);
  }

  public void alter(Caller caller, String tag, Bytes settings) throws IOException {
    caller.replace(owner, file(tag + ".altered"), settings);
  }

  /** Output that is still in a spool stays. */
  public void remove(Caller caller, String tag, Collection<OptionalInt> indexes)
      throws IOException {
    caller.remove(
        owner,
        Stream.concat(
                indexes.stream().map(index -> suffix(index) + ".run"),
                Stream.of(".orders", ".altered", ".job"))
            .map(ending -> file(tag + ending))
            .toList());
  }

  /** In two errands however many there are, unless much is new. */
  public synchronized List<JobRecord> read(Caller caller) throws IOException {
    List<Caller.Listed> files = caller.list(owner, path + "/jobs");
    Set<String> names = files.stream().map(Caller.Listed::name).collect(Collectors.toSet());
    known.keySet().removeIf(tag -> !names.contains(tag + ".job"));
    bytesRead.keySet().removeIf(name -> !known.containsKey(name.substring(0, 16)));

    Map<String, Caller.Part> batch = new LinkedHashMap<>();
    long batchSize = 0;
    for (Caller.Listed file : files) {
      long from = bytesRead.getOrDefault(file.name(), 0L);
      if (file.size() > from && NAME.matcher(file.name()).matches()) {
        int size = (int) Math.min(file.size() - from, MOST_AT_ONCE);
        batch.put(file.name(), new Caller.Part(file(file.name()), from, size));
        batchSize += size;
      }
      if (batchSize >= MOST_AT_ONCE) {
        fetch(caller, batch);
        batchSize = 0;
      }
    }
    fetch(caller, batch);
    return known.values().stream().flatMap(each -> each.record.stream()).toList();
  }

  private void fetch(Caller caller, Map<String, Caller.Part> batch) throws IOException {
    if (batch.isEmpty()) {
      return;
    }
    Iterator<Bytes> contents = caller.read(owner, List.copyOf(batch.values())).iterator();
    Set<String> changed = new HashSet<>();
    for (String name : batch.keySet()) {
      Bytes text = contents.next();
      // A line with no end is still being written.
      int whole = text.raw().lastIndexOf('\n') + 1;
      Matcher parts = NAME.matcher(name);
      if (whole > 0 && parts.matches()) {
        bytesRead.merge(name, (long) whole, Long::sum);
        take(parts, text.slice(0, whole).text().lines().toList());
        changed.add(parts.group(1));
      }
    }
    for (String tag : changed) {
      Known job = requireNonNull(known.get(tag));
      job.record = JobRecord.of(tag, job.entries, Map.copyOf(job.runs));
    }
    batch.clear();
  }

  private void take(Matcher name, List<String> lines) {
    Known job = known.computeIfAbsent(name.group(1), tag -> new Known());
    if (name.group(3).equals("run")) {
      OptionalInt index =
          name.group(2) == null
              ? OptionalInt.empty()
              : OptionalInt.of(Integer.parseInt(name.group(2)));
      job.runs.put(index, job.runs.getOrDefault(index, RunLog.EMPTY).plus(lines));
      return;
    }
    for (String line : lines) {
      try {
        job.entries.add(READER.readValue(line));
      } catch (JsonProcessingException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "a line of " + file(name.group()) + " is passed over: " + e.getOriginalMessage());
      }
    }
  }

  private void append(Caller caller, String file, String line) throws IOException {
    try {
      caller.append(owner, file, Bytes.of(line + "\n"));
    } catch (IOException e) {
      throw new IOException("cannot write the job's record in " + path + ": " + e.getMessage(), e);
    }
  }

  private String file(String name) {
    return path + "/jobs/" + name;
  }

  private static String suffix(OptionalInt index) {
    return index.isPresent() ? "." + index.getAsInt() : "";
  }
}
