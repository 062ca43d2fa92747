package org.qferry.migration.history;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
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

/**
 * Turns what a logged job asked for into a request, through the readers that real jobs go through.
 */
public final class LoggedRequests {
  private static final Optional<SourceFile> SCRIPT =
      Optional.of(SourceFile.of("job", "#!/bin/sh\ntrue\n"));

  private final Context context;

  /**
   * A request without its account and time limit.
   *
   * @param doubts what was not understood
   */
  public record Read(JobRequest request, List<String> doubts) {
    public Read doubting(String doubt) {
      return new Read(request, Stream.concat(doubts.stream(), Stream.of(doubt)).toList());
    }
  }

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
    context =
        TranslateOptions.at(bare, Instant.EPOCH.atZone(ZoneOffset.UTC)).context(path -> false);
  }

  /**
   * @param cpus stand for the request, if that cannot be read
   */
  public Read of(LoggedJob.Ask ask, int cpus) {
    List<String> doubts = new ArrayList<>();
    Reading reading = read(ask.dialect(), ask.options());
    if (!reading.mistakes().isEmpty()) {
      doubts.add(
          "a request that cannot be read is replayed as a count of CPUs: "
              + reading.mistakes().get(0).diagnostic().message());
      reading =
          read(
              ask.dialect(),
              List.of(Profiles.of(ask.dialect()).names().tasksOption() + Math.max(1, cpus)));
    }
    doubts.addAll(doubts(reading.diagnostics()));
    return new Read(
        ask.queue().isEmpty()
            ? reading.request()
            : reading
                .request()
                .with(Labels.QUEUES, List.of(ask.queue()), new Origin.CommandLine(ask.queue())),
        doubts);
  }

  /** What a job's owner would be warned of. */
  public static List<String> doubts(List<Diagnostic> findings) {
    return findings.stream()
        .filter(
            finding ->
                finding.severity() != Severity.NOTE
                    && finding.place() instanceof Origin.CommandLine)
        .map(Diagnostic::message)
        .distinct()
        .toList();
  }

  /** As the dialect's submit command would, with these arguments. */
  public Reading read(Dialect dialect, List<String> options) {
    JobReader reader = JobReaders.of(dialect);
    return reader.read(reader.parse(options.stream().map(Bytes::of).toList()), SCRIPT, context);
  }
}
