package org.qferry.dialects.lsf.queue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.accounting.AcctReader;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.GivenOption;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.text.English;
import org.qferry.model.text.Ranges;

/** Reads a copy of Openlava's logdir. */
public final class OpenlavaQueue {
  /** Far longer than any site's fair share remembers. */
  private static final Duration REMEMBERED = Duration.ofDays(90);

  private final Path logdir;
  private final EventJournal journal;
  private final SortedMap<JobId, FinishRecord> ends = new TreeMap<>();
  private final Map<Map.Entry<Instant, Scope>, Double> use = new HashMap<>();

  private OpenlavaQueue(Path logdir) throws IOException {
    this.logdir = logdir;
    this.journal = new EventJournal(logdir.resolve("lsb.events"));
  }

  /**
   * @param wanted jobs to look for in lsb.acct
   */
  public static SavedQueue read(Path directory, Set<Long> wanted) throws IOException {
    return new OpenlavaQueue(directory.resolve("logdir"))
        .saved(directory.resolve("frozen.txt"), wanted);
  }

  private SavedQueue saved(Path frozen, Set<Long> wanted) throws IOException {
    Set<Long> needed = new HashSet<>(wanted);
    journal.jobs.values().stream()
        .flatMap(job -> job.elements.values().stream())
        .filter(each -> !(each.state instanceof JobState.Finished))
        .flatMap(each -> each.request.rest().get(Timing.DEPENDENCY).stream())
        .forEach(dependency -> needed.addAll(dependency.numbers()));
    List<Path> logs = new ArrayList<>(StateFiles.list(logdir, "lsb[.]acct([.][0-9]{1,9})?"));
    logs.sort(
        Comparator.comparingLong(
            log ->
                -Long.parseLong("0" + String.valueOf(log.getFileName()).replaceAll("[^0-9]", ""))));
    for (Path log : logs) {
      readAccounting(log, needed);
    }
    List<SavedJob> jobs = new ArrayList<>();
    for (JournalJob job : journal.jobs.values()) {
      if (!job.isCleaned() || needed.contains(job.number)) {
        jobs.add(saved(job));
      }
    }
    needed.stream()
        .filter(number -> !journal.jobs.containsKey(number))
        .map(number -> ends.subMap(JobId.of(number), JobId.of(number + 1)))
        .filter(found -> !found.isEmpty())
        .forEach(found -> jobs.add(fromLog(List.copyOf(found.values()))));
    jobs.forEach(job -> journal.unreadable.remove(job.number()));
    // qferry-save-queue names the queues that it has stopped itself.
    StateFiles.forEachLine(
        frozen,
        (queue, number) -> journal.states.remove(new SiteChange.StopQueue(queue.strip(), true)));
    return new SavedQueue(
        Dialect.LSF,
        false,
        journal.last,
        journal.highestNumber,
        jobs,
        journal.unreadable,
        journal.states,
        List.copyOf(journal.jobGroups.values()),
        use.entrySet().stream()
            .map(
                each ->
                    new PastUse(each.getKey().getKey(), each.getKey().getValue(), each.getValue()))
            .toList(),
        logs.isEmpty() ? Map.of() : Map.of("logdir/lsb.acct", logs),
        journal.warnings);
  }

  private void readAccounting(Path log, Set<Long> needed) throws IOException {
    List<Long> damaged = new ArrayList<>();
    StateFiles.forEachLine(
        log,
        (line, number) -> {
          try {
            AcctReader.read(Bytes.ofRaw(line).text()).ifPresent(record -> take(record, needed));
          } catch (SyntaxException e) {
            damaged.add(number);
          }
        });
    if (!damaged.isEmpty()) {
      journal.warnings.add(
          log
              + " has "
              + English.counted(damaged.size(), "line")
              + " that cannot be read, the first being line "
              + damaged.get(0)
              + "; their use is left out");
    }
  }

  private void take(FinishRecord record, Set<Long> needed) {
    if (needed.contains(record.id().number())) {
      ends.put(record.id(), record);
    }
    if (record.started().isPresent() && record.ended().isAfter(journal.last.minus(REMEMBERED))) {
      double amount =
          (double) record.slots().size()
              * Math.max(0, Duration.between(record.started().get(), record.ended()).toSeconds());
      // The last hour's is as new as the copy, since fair share may forget within hours.
      Instant hour =
          journal.last.minus(
              Duration.ofHours(
                  Math.max(0, Duration.between(record.ended(), journal.last).toHours())));
      Stream.of(new Scope(Map.of()), Scope.of(Scope.Dimension.USER, record.user()))
          .forEach(party -> use.merge(Map.entry(hour, party), amount, Double::sum));
    }
  }

  private SavedJob saved(JournalJob job) {
    JournalRequest.Submitted submitted = job.submitted;
    Path file =
        logdir
            .resolve("info")
            .resolve(
                submitted.jobFile().matches("[0-9]+[.][0-9.]+")
                    ? submitted.jobFile()
                    : job.number + ".missing");
    Optional<InfoFile> info = Optional.empty();
    Optional<String> obstacle = job.damage.stream().findFirst();
    try {
      info = job.isCleaned() ? info : Optional.of(new InfoFile(file));
    } catch (IOException e) {
      obstacle = obstacle.or(() -> Optional.of(Failures.describe(e)));
    }
    // One whose file is gone may have been a script, whose text is private.
    boolean isScript = info.map(InfoFile::isScript).orElse(true);
    IdentityHashMap<JournalRequest, SavedJob.Request> requests = new IdentityHashMap<>();
    List<SavedJob.Element> elements = new ArrayList<>();
    job.elements.forEach(
        (id, each) ->
            elements.add(
                new SavedJob.Element(
                    id,
                    requests.computeIfAbsent(
                        each.request,
                        own ->
                            (isScript
                                    ? new JournalRequest(
                                        own.options(),
                                        own.rest().withAttribute("command_is_script", "yes"))
                                    : own)
                                .saved()),
                    each.state,
                    each.isHeld ? Set.of(Job.Hold.USER) : Set.of(),
                    each.rank,
                    !each.isBeingKilled
                        && (submitted.isRerunnableByQueue()
                            || each.request.options().containsKey("-r")),
                    !job.damage.isEmpty(),
                    OptionalLong.empty())));
    boolean hasLoginShell =
        job.elements.values().iterator().next().request.options().containsKey("-L");
    return new SavedJob(
        job.number,
        submitted.user(),
        info.flatMap(InfoFile::group),
        submitted.host(),
        submitted.directory(),
        submitted.umask(),
        submitted.at(),
        submitted.request().options().getOrDefault("-q", ""),
        elements,
        () -> new InfoFile(file).payload(hasLoginShell),
        obstacle,
        submitted.notes());
  }

  private static SavedJob fromLog(List<FinishRecord> records) {
    FinishRecord first = records.get(0);
    long number = first.id().number();
    List<Integer> indexes =
        records.stream().flatMapToInt(each -> each.id().index().stream()).boxed().toList();
    String name = first.asked().name().split("\\[", 2)[0];
    List<GivenOption> options =
        List.of(
            SavedJob.option("-q", first.queue()),
            SavedJob.option(
                "-J",
                (name.isEmpty() ? "job" : name)
                    + (indexes.isEmpty() ? "" : "[" + Ranges.of(indexes) + "]")));
    SavedJob.Request request =
        new SavedJob.Request(first.queue(), options, JobRequest.empty(Dialect.LSF));
    List<SavedJob.Element> elements =
        records.stream()
            .map(
                each ->
                    new SavedJob.Element(
                        each.id(),
                        request,
                        new JobState.Finished(
                            each.started()
                                .map(at -> SavedJob.run(number, each.queue(), each.slots(), at)),
                            JournalJob.ending(
                                each.succeeded(),
                                each.waitStatus(),
                                each.started().isPresent(),
                                each.ended())),
                        Set.of(),
                        0,
                        false,
                        false,
                        OptionalLong.empty()))
            .toList();
    return new SavedJob(
        number,
        first.user(),
        Optional.empty(),
        first.asked().fromHost(),
        Bytes.of(first.asked().directory()),
        new Umask(0022),
        first.submitted(),
        first.queue(),
        elements,
        () -> new Payload(Bytes.EMPTY, Environment.EMPTY, false),
        Optional.empty(),
        List.of());
  }
}
