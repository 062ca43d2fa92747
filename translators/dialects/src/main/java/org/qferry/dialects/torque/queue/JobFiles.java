package org.qferry.dialects.torque.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Failures;

/** All that server_priv has of one job or array, with what the listings add. */
final class JobFiles {
  final long number;

  /** A job's own, or an array's template. */
  @Nullable JobFile whole;

  final SortedMap<Integer, JobFile> elements = new TreeMap<>();
  final Set<Integer> damagedElements = new TreeSet<>();
  final List<String> damage = new ArrayList<>();
  @Nullable Path script;

  /** The .AR, as far as it can be read. */
  JobFile array = new JobFile(Map.of(), Optional.empty());

  private JobFiles(long number) {
    this.number = number;
  }

  static SortedMap<Long, JobFiles> read(Path directory, List<String> warnings) throws IOException {
    SortedMap<Long, JobFiles> jobs = new TreeMap<>();
    Set<JobId> damaged = new HashSet<>();
    List<Path> files =
        new ArrayList<>(StateFiles.list(directory.resolve("server_priv/jobs"), ".*[.](JB|TA|SC)"));
    files.addAll(StateFiles.list(directory.resolve("server_priv/arrays"), ".*[.]AR"));
    for (Path file : files) {
      JobId named = JobFile.id(String.valueOf(file.getFileName())).orElse(null);
      if (named == null) {
        warnings.add(file + " is passed over, since its name holds no job's number");
        continue;
      }
      JobFiles job = jobs.computeIfAbsent(named.number(), JobFiles::new);
      try {
        job.take(named, file);
      } catch (IOException e) {
        job.damage.add(Failures.describe(e));
        if (!file.toString().endsWith(".AR")) {
          damaged.add(named);
          named.index().ifPresent(job.damagedElements::add);
        }
      }
    }
    // The first has the elements, and the second the arrays themselves.
    for (String name : List.of("qstat-x-t.xml", "qstat-x.xml")) {
      readListing(
          directory.resolve("listings").resolve(name),
          (id, listed) -> {
            JobFiles job = jobs.get(id.number());
            if (job != null) {
              job.complete(id, listed, damaged.contains(id));
            }
          },
          warnings);
    }
    jobs.values()
        .removeIf(job -> job.whole == null && job.elements.isEmpty() && job.damage.isEmpty());
    return jobs;
  }

  private void take(JobId named, Path file) throws IOException {
    if (file.toString().endsWith(".SC")) {
      script = named.index().isEmpty() ? file : script;
    } else if (file.toString().endsWith(".AR")) {
      array = readArray(file);
    } else {
      JobFile job = JobFile.read(file);
      if (!job.text(JobFile.ID).flatMap(JobFile::id).equals(Optional.of(named))
          || job.text("Job_Owner").isEmpty()
          || job.text("queue").isEmpty()
          || job.text("job_state").isEmpty()) {
        throw new IOException(
            file + " is damaged: it lacks job " + named + "'s id, owner, queue or state");
      }
      put(named, job);
    }
  }

  private void put(JobId id, JobFile job) {
    if (id.index().isEmpty()) {
      whole = job;
    } else {
      elements.put(id.index().getAsInt(), job);
      damagedElements.remove(id.index().getAsInt());
    }
  }

  private void complete(JobId id, JobFile listed, boolean isDamaged) {
    JobFile saved = id.index().isEmpty() ? whole : elements.get(id.index().getAsInt());
    if (saved != null || isDamaged) {
      put(id, saved == null ? listed : saved.completedBy(listed));
    }
  }

  private static JobFile readArray(Path file) throws IOException {
    Bytes contents = StateFiles.read(file);
    try {
      if (JobFile.isXml(contents)) {
        return new JobFile(JobFile.elements(contents.raw(), "array"), Optional.empty());
      } else if (contents.length() < 10 * Integer.BYTES) {
        throw new SyntaxException("is damaged: it ends too soon", 0, 0);
      }
    } catch (SyntaxException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
    int slotLimit =
        ByteBuffer.wrap(contents.toArray())
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt(3 * Integer.BYTES);
    return new JobFile(Map.of("slot_limit", Integer.toString(slotLimit)), Optional.empty());
  }

  private static void readListing(
      Path file, BiConsumer<JobId, JobFile> reader, List<String> warnings) throws IOException {
    if (!Files.exists(file)) {
      return;
    }
    try (Scanner jobs = new Scanner(StateFiles.open(file), ISO_8859_1).useDelimiter("<Job>")) {
      while (jobs.hasNext()) {
        String text = jobs.next();
        try {
          JobFile listed = text.startsWith("<Job_Id>") ? JobFile.ofListing("<Job>" + text) : null;
          if (listed != null) {
            listed.text(JobFile.ID).flatMap(JobFile::id).ifPresent(id -> reader.accept(id, listed));
          }
        } catch (SyntaxException e) {
          warnings.add("an entry of " + file + " " + e.getMessage());
        }
      }
    }
  }

  Stream<JobFile> all() {
    return Stream.concat(Stream.ofNullable(whole), elements.values().stream());
  }
}
