package org.qferry.dialects.torque.queue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;

/** Reads a copy of Torque's server_priv, with Maui's files and the listings of qstat beside it. */
public final class TorqueQueue {
  private static final Pattern NAMED_JOB = Pattern.compile(":([0-9]{1,9})");
  private static final Pattern NEXT_NUMBER = Pattern.compile("<nextjobid>([0-9]{1,9})<");

  private TorqueQueue() {}

  /**
   * @param site the one that the jobs are to move to
   * @param old as its files were saved with the queue
   * @param wanted jobs to look for in the accounting log
   */
  public static SavedQueue read(Path directory, Site site, Optional<Site> old, Set<Long> wanted)
      throws IOException {
    if (!Files.isDirectory(directory.resolve("server_priv/jobs"))
        && !Files.exists(directory.resolve("server_priv/serverdb"))) {
      throw new IOException(
          directory.resolve("server_priv")
              + " has neither jobs nor serverdb, so it is not Torque's");
    }
    List<String> warnings = new ArrayList<>();
    SortedMap<Long, JobFiles> files = JobFiles.read(directory, warnings);
    Set<Long> fromLog = new HashSet<>(wanted);
    files.values().stream()
        .flatMap(JobFiles::all)
        .flatMap(job -> SavedRequests.dependency(job).stream())
        .flatMap(text -> NAMED_JOB.matcher(text.replaceAll("(^|,)on:[0-9]+", "")).results())
        .forEach(named -> fromLog.add(Long.parseLong(named.group(1))));
    fromLog.removeAll(files.keySet());
    Set<Long> sought = new HashSet<>(fromLog);
    files.values().stream()
        .filter(job -> job.whole != null && job.whole.text("job_array_request").isPresent())
        .forEach(job -> sought.add(job.number));

    List<Path> days = StateFiles.list(directory.resolve("server_priv/accounting"), "[0-9]{8}");
    LoggedEnds logged = new LoggedEnds(days, sought, warnings);
    MauiState maui = new MauiState(directory.resolve("maui"), site, warnings);
    SavedTorqueJobs assembler = new SavedTorqueJobs(site, maui, logged);
    List<SavedJob> jobs = new ArrayList<>();
    SortedMap<Long, String> unreadable = new TreeMap<>();
    for (JobFiles job : files.values()) {
      try {
        jobs.add(assembler.of(job));
      } catch (IOException e) {
        unreadable.put(job.number, Failures.describe(e));
      }
    }
    fromLog.forEach(number -> assembler.fromLog(number).ifPresent(jobs::add));

    Instant savedAt =
        Stream.concat(
                Stream.of(logged.lastEnd()),
                files.values().stream()
                    .flatMap(JobFiles::all)
                    .flatMap(job -> job.time("mtime").stream()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Duration remembered =
        site.get(Policy.USAGE_WINDOW)
            .orElse(Duration.ofHours(12))
            .multipliedBy(site.get(Policy.USAGE_WINDOWS_KEPT).orElse(8) + 1L);
    Map<String, List<Path>> logs = new TreeMap<>();
    days.forEach(day -> logs.put("server_priv/accounting/" + day.getFileName(), List.of(day)));
    if (old.isEmpty()) {
      warnings.add(
          directory.resolve("site")
              + " holds no site, so closed queues and offline nodes are not known");
    }
    return new SavedQueue(
        Dialect.PBS,
        true,
        savedAt,
        Math.max(files.isEmpty() ? 0 : files.lastKey(), nextNumber(directory) - 1),
        jobs,
        unreadable,
        Stream.concat(old.stream().flatMap(TorqueQueue::states), maui.reservations().stream())
            .toList(),
        List.of(),
        maui.pastUse(savedAt.minus(remembered)),
        logs,
        warnings);
  }

  private static long nextNumber(Path directory) throws IOException {
    Path file = directory.resolve("server_priv/serverdb");
    return Files.exists(file)
        ? NEXT_NUMBER
            .matcher(StateFiles.read(file).raw())
            .results()
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .max()
            .orElse(0)
        : 0;
  }

  private static Stream<SiteChange> states(Site old) {
    List<SiteChange> states = new ArrayList<>();
    for (Queue queue : old.queues()) {
      if (queue.is(Queue.CLOSED)) {
        states.add(new SiteChange.CloseQueue(queue.name(), true));
      }
      if (queue.is(Queue.STOPPED)) {
        states.add(new SiteChange.StopQueue(queue.name(), true));
      }
    }
    for (Node node : old.nodes()) {
      if (node.state() == Node.State.DRAINED) {
        states.add(new SiteChange.SetNodeState(node.name(), Node.State.DRAINED));
        node.get(Node.NOTE)
            .ifPresent(note -> states.add(new SiteChange.NoteNode(node.name(), note)));
      }
    }
    return states.stream();
  }
}
