package org.qferry.slurm.status;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.cluster.OutputMarks;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.RunLog;

/**
 * Delivers, from a login node, what a job had written when its node failed or it was killed
 * outright.
 */
final class OutputRecovery {
  private static final Bytes SCRIPT =
      Bytes.ofRaw(JobWrapper.delivery() + ShellScript.resource(OutputRecovery.class, "recover.sh"));

  /** Most output is only renamed, but some must be copied. */
  private static final Duration LIMIT = Duration.ofHours(1);

  /** As {@code recover.sh} exits if another command has just done it. */
  private static final int DONE_ALREADY = 3;

  private OutputRecovery() {}

  /** Absent if there was nothing to do. */
  static Optional<Entry.Recovered> of(
      Caller caller, TrackedJob.Kept kept, TrackedJob.Element element) throws IOException {
    JobId id = element.job().id();
    RunLog.Attempt start = element.undeliveredStart().orElse(null);
    if (start == null || kept.record().recovery(id, start).isPresent()) {
      return Optional.empty();
    }
    OutputMarks marks = start.output();
    List<String> notes = new ArrayList<>();
    for (OutputMarks.Channel channel : OutputMarks.Channel.values()) {
      OutputMarks.Place place = marks.places().get(channel);
      if (place == null || place.state() != OutputMarks.State.SPOOLING) {
        continue;
      }
      OutputMarks.Target target =
          marks.targets().getOrDefault(channel, new OutputMarks.Target(false, "077", Bytes.EMPTY));
      Stream<Bytes> words =
          Stream.of(
                  "qferry",
                  channel.toString(),
                  start.tasks().keySet().iterator().next(),
                  target.appends() ? "yes" : "",
                  target.umask(),
                  kept.folder().undelivered(id) + channel)
              .map(Bytes::of);
      Caller.Result result =
          caller.runAs(
              kept.folder().owner(),
              Stream.of(
                      Stream.of(Bytes.of("bash"), Bytes.of("-pc"), SCRIPT),
                      words,
                      Stream.of(place.path(), target.path()))
                  .flatMap(part -> part)
                  .toList(),
              LIMIT);
      if (result.status() == DONE_ALREADY) {
        return Optional.empty();
      } else if (result.status() != 0) {
        throw new IOException("cannot deliver the output of job " + id + ": " + result.stderr());
      }
      result.stderr().lines().map(DiagnosticText::visible).forEach(notes::add);
    }
    return notes.isEmpty()
        ? Optional.empty()
        : Optional.of(new Entry.Recovered(id.index(), start.restarts(), notes));
  }
}
