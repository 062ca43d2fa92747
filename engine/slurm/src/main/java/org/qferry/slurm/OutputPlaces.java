package org.qferry.slurm;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.cluster.OutputFollower;
import org.qferry.cluster.OutputMarks;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.TrackedJob;

/** Where a job's output is, as its run log last said. */
record OutputPlaces(Listing listing, JobId id) implements OutputFollower.Source {
  @Override
  public Optional<OutputMarks.Place> place(OutputMarks.Channel channel) throws IOException {
    Optional<TrackedJob.Element> element = listing.named(id).stream().findFirst();
    Optional<TrackedJob.Kept> kept = listing.find(id.number()).flatMap(TrackedJob::kept);
    if (kept.isPresent()) {
      String spool = kept.get().folder().spool(kept.get().record().tag(), id);
      return element
          .flatMap(TrackedJob.Element::attempt)
          .map(RunLog.Attempt::output)
          .map(marks -> marks.place(channel, spool));
    }
    return element
        .filter(its -> channel == OutputMarks.Channel.STDOUT)
        .flatMap(TrackedJob.Element::row)
        .map(row -> OutputMarks.Place.growing(Bytes.of(ownFile(row))));
  }

  /** Where a job that was sent with sbatch writes. */
  private String ownFile(Row row) {
    Map<String, Object> values =
        Map.of(
            "j",
            row.ownNumber(),
            "A",
            row.number(),
            "a",
            id.index().orElse(0),
            "x",
            row.labels().name(),
            "u",
            row.owner().user());
    return Pattern.compile("%([jAaxu])")
        .matcher(row.labels().output())
        .replaceAll(gap -> Matcher.quoteReplacement(String.valueOf(values.get(gap.group(1)))));
  }
}
