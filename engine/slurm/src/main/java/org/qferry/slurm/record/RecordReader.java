package org.qferry.slurm.record;

import static java.util.Objects.requireNonNull;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.Caller;
import org.qferry.cluster.OutputMarks;
import org.qferry.model.Bytes;
import org.qferry.model.user.Account;

/**
 * Reads the jobs of a {@link RecordFolder}, under that one's lock. Files only grow, so what has
 * been read is remembered, and only new lines are fetched.
 */
final class RecordReader {
  private static final System.Logger LOG = System.getLogger(RecordReader.class.getName());
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})(?:\\.(\\d{1,9}))?\\.(job|run)");
  private static final int TAG_LENGTH = 16;
  private static final Duration FOR_A_LOOK = Duration.ofMinutes(1);

  private final Account owner;
  private final String path;
  private final DeferredEntries deferred;
  private List<JobRecord> records = List.of();
  private final Map<String, Known> known = new HashMap<>();

  /** The folder's files, if the last look found nothing new in them and nothing deferred. */
  private @Nullable List<Caller.Listed> filesRead;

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

  RecordReader(Account owner, String path, DeferredEntries deferred) {
    this.owner = owner;
    this.path = path;
    this.deferred = deferred;
  }

  List<JobRecord> look(Caller caller) throws IOException {
    Map<String, List<String>> waiting = deferred.all();
    List<Caller.Listed> files = caller.list(owner, path);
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

    List<Unread> unread = new ArrayList<>(unread(path, files));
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
    records = known.values().stream().flatMap(each -> each.record.stream()).toList();
    return records;
  }

  /** When a change of a record was last seen, if that is after the given time. */
  long lastChangeSeen(OptionalLong number, long earliest) {
    long seen = earliest;
    for (Known job : known.values()) {
      if (job.record.isPresent()
          && job.changeSeen - seen > 0
          && (number.isEmpty() || number.equals(job.record.get().number()))) {
        seen = job.changeSeen;
      }
    }
    return seen;
  }

  /** All that is to go with a job's record. */
  List<Bytes> filesOf(Caller caller, String tag) throws IOException {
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
    return paths;
  }

  boolean search(Caller caller, Collection<String> folders) {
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
                    Bytes.of(whole),
                    from,
                    (int) Math.min(file.size() - from, RecordFolder.MOST_AT_ONCE))));
      }
    }
    return unread;
  }

  private void fetch(Caller caller, List<Unread> unread, Set<String> changed) throws IOException {
    for (int from = 0, to = 0; from < unread.size(); from = to) {
      for (long size = 0; to < unread.size() && size < RecordFolder.MOST_AT_ONCE; to++) {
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
        entries.add(RecordFolder.FORMAT.read(Entry.class, line));
      } catch (JsonProcessingException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "a line of " + file(tag + ".job") + " is passed over: " + e.getOriginalMessage());
      }
    }
    return entries;
  }

  private String file(String name) {
    return path + "/" + name;
  }
}
