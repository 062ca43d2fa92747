package org.qferry.migration.history;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SbatchWriter;

/**
 * Turns what a logged job asked for into a request, through the readers and the writer that real
 * jobs go through.
 */
public final class LoggedRequests {
  /** The options of sbatch that say what a job holds, and where. */
  private static final Pattern PLACES =
      Pattern.compile(
          "--(partition|qos|n(odes|tasks).*|cpus-.*|min.*|mem.*|g(res|pus).*|constraint|nodelist|exclu.*|licenses|tmp|time-min)");

  private final TranslateOptions choices;
  private final Context context;

  /**
   * A request in both systems' terms, without its account and time limit.
   *
   * @param doubts what was not understood, and what Slurm takes differently
   */
  public record Pair(JobRequest old, JobRequest slurm, List<String> doubts) {}

  /**
   * Of the old site only its way of counting is used: defaults are for the site that takes the job.
   */
  public LoggedRequests(Site old) {
    Site bare =
        new Site(
            old.dialect(),
            old.settings().without(Site.JOB_DEFAULTS).without(Site.DEFAULT_QUEUES),
            List.of(),
            List.of());
    choices =
        new TranslateOptions(
            Optional.of(bare),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            Instant.EPOCH.atZone(ZoneOffset.UTC));
    context = choices.context(path -> false);
  }

  /**
   * @param cpus stand for the request, if that cannot be read
   */
  public Pair of(LoggedJob.Ask ask, int cpus) {
    List<String> doubts = new ArrayList<>();
    Reading old = read(ask.dialect(), ask.options());
    if (!old.mistakes().isEmpty()) {
      doubts.add(
          "a request that cannot be read is replayed as a count of CPUs: "
              + old.mistakes().get(0).diagnostic().message());
      old =
          read(
              ask.dialect(),
              List.of((ask.dialect() == Dialect.LSF ? "-n" : "-lprocs=") + Math.max(1, cpus)));
    }
    SbatchHeader written = SbatchWriter.write(old, choices);
    Stream.concat(old.diagnostics().stream(), written.diagnostics().stream())
        .filter(
            finding ->
                finding.severity() != Severity.NOTE
                    && finding.place() instanceof Origin.CommandLine)
        .map(Diagnostic::message)
        .distinct()
        .forEach(doubts::add);
    Reading slurm =
        read(
            Dialect.SLURM,
            written.options().stream()
                .filter(option -> PLACES.matcher(option.name()).matches())
                .map(LoggedRequests::word)
                .toList());
    slurm
        .mistakes()
        .forEach(
            mistake ->
                doubts.add("sbatch would not take the request: " + mistake.diagnostic().message()));
    return new Pair(
        inQueue(old.request(), ask.queue()),
        inQueue(slurm.request(), ask.queue().isEmpty() ? "" : SlurmNames.partition(ask.queue())),
        doubts);
  }

  private static JobRequest inQueue(JobRequest request, String queue) {
    return queue.isEmpty()
        ? request
        : request.with(Labels.QUEUES, List.of(queue), new Origin.CommandLine(queue));
  }

  private static String word(SbatchOption option) {
    return option.value().isEmpty() ? option.name() : option.name() + "=" + option.value();
  }

  private Reading read(Dialect dialect, List<String> options) {
    JobReader reader = JobReaders.of(dialect);
    return reader.read(
        reader.parse(options.stream().map(Bytes::of).toList()),
        Optional.of(SourceFile.of("job", "#!/bin/sh\ntrue\n")),
        context);
  }
}
