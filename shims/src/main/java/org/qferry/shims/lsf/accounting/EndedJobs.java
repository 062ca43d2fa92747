package org.qferry.shims.lsf.accounting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.dialects.lsf.accounting.AcctReader;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.JobId;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.cluster.Past;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.report.Interval;

/** The ended jobs that {@code bacct} and {@code bhist} go through, listed or not. */
public final class EndedJobs {
  /** In seconds, between a login node and the controller. */
  private static final int CLOCKS_DIFFER = 300;

  private final ShimCall call;
  private final Instant since;
  private final Optional<Past> past;
  private boolean isSound = true;

  /**
   * @param usualSince if neither ids nor times are given
   */
  public EndedJobs(ShimCall call, Instant usualSince) throws Complaint {
    this.call = call;
    Set<Long> numbers = new HashSet<>();
    for (String id : call.operands()) {
      if (id.strip().matches("[1-9][0-9]{0,8}(\\[.*)?")) {
        numbers.add(Long.parseLong(id.strip().split("\\[", 2)[0]));
      }
    }
    // A job ends no sooner than it is submitted, or starts.
    List<Instant> bounds = new ArrayList<>();
    for (String option : List.of("-S", "-D", "-C")) {
      Interval.of(call, option).ifPresent(interval -> bounds.add(interval.from()));
    }
    Past.Query query =
        new Past.Query(
            bounds.stream()
                .max(Comparator.naturalOrder())
                .orElse(numbers.isEmpty() ? usualSince : Instant.EPOCH),
            numbers,
            numbers.isEmpty() && !call.has("-u"));
    this.since = query.since();
    this.past =
        call.cluster()
            .reports()
            .filter(reports -> !call.has("-f"))
            .map(reports -> reports.ended(query));
    past.flatMap(Past::caveat).ifPresent(why -> call.err().println(call.command() + ": " + why));
  }

  /** Whether every line of lsb.acct could be read. */
  boolean isSound() {
    return isSound;
  }

  void forEachRecord(Consumer<FinishRecord> reader) throws IOException {
    unlogged(true, reader).forEach(each -> reader.accept(FinishRecord.of(each.job())));
  }

  /** lsb.acct tells no more of a job than its submission, its last start and its end. */
  public List<Past.Ended> withHistories(Predicate<JobId> isWanted) throws IOException {
    List<Past.Ended> jobs = new ArrayList<>();
    Set<JobId> told =
        past.stream()
            .flatMap(its -> its.jobs().stream())
            .map(each -> each.job().id())
            .collect(Collectors.toSet());
    // The built-in engine has whole histories of the jobs that it lists, and shows no others.
    unlogged(
        past.isPresent(),
        record -> {
          if (isWanted.test(record.id())
              && !told.contains(record.id())
              && !record.ended().isBefore(since)) {
            jobs.add(LoggedHistory.of(record));
          }
        });
    past.ifPresent(
        its ->
            its.jobs().stream().filter(each -> isWanted.test(each.job().id())).forEach(jobs::add));
    return jobs;
  }

  /**
   * Reads the old system's lsb.acct, and the server's unless Slurm's accounting has answered.
   * Returns the jobs that they lack.
   */
  private Collection<Past.Ended> unlogged(boolean withOwnLog, Consumer<FinishRecord> reader)
      throws IOException {
    boolean isFromAccounting = past.filter(Past::isFromAccounting).isPresent();
    Path home = call.cluster().home();
    List<Path> homes =
        isFromAccounting || !withOwnLog
            ? List.of(home.resolve(JobLog.CARRIED))
            : List.of(home.resolve(JobLog.CARRIED), home);
    Map<JobId, Past.Ended> rest = new LinkedHashMap<>();
    past.ifPresent(its -> its.jobs().forEach(each -> rest.put(each.job().id(), each)));
    Map<String, Boolean> visible = new HashMap<>();
    Consumer<FinishRecord> ofLog =
        record -> {
          if (visible.computeIfAbsent(record.user(), call::maySeeLogsOf)) {
            // Numbers come round again.
            rest.computeIfPresent(
                record.id(),
                (id, each) ->
                    record
                            .ended()
                            .plusSeconds(CLOCKS_DIFFER)
                            .isBefore(each.job().submission().submitted())
                        ? each
                        : null);
            reader.accept(record);
          }
        };
    for (Path file :
        homes.stream().map(root -> new AcctLog(root).file()).filter(Files::exists).toList()) {
      read(Files.newInputStream(file), file.toString(), ofLog);
    }
    return isFromAccounting ? past.orElseThrow().jobs() : rest.values();
  }

  void read(InputStream log, String name, Consumer<FinishRecord> reader) throws IOException {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(log, UTF_8))) {
      long number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        try {
          AcctReader.read(line).ifPresent(reader);
        } catch (SyntaxException fault) {
          String place = name + ":" + number + ":" + (fault.start() + 1);
          call.err()
              .println(
                  call.command()
                      + ": "
                      + place
                      + ": "
                      + fault.getMessage()
                      + "; the line is left out");
          isSound = false;
        }
      }
    }
  }
}
