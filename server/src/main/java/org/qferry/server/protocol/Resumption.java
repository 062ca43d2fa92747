package org.qferry.server.protocol;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.shims.call.Checkpoint;

/**
 * What a launcher keeps for the next server: a point that it does not read, and two counts that it
 * adds to. A later build reads this too, so its form must not change.
 *
 * @param backend whose job it is, since another's of the same number is some other job
 * @param stdout how many bytes have been printed since the checkpoint
 */
public record Resumption(String backend, Checkpoint checkpoint, long stdout, long stderr) {
  /** In a call, this and the {@link #fields} come before the command's name. */
  public static final String OPTION = "--resume";

  static final int FIELDS = 3;

  private static final Pattern POINT = Pattern.compile("([a-z]+):([0-9]+):([0-9]*):(-?[0-9]+)");

  static Resumption of(List<Bytes> fields) {
    Matcher point = POINT.matcher(fields.get(0).raw());
    if (!point.matches()) {
      throw new IllegalArgumentException("not a checkpoint");
    }
    long number = Long.parseLong(point.group(2));
    JobId job =
        point.group(3).isEmpty()
            ? JobId.of(number)
            : JobId.of(number, Integer.parseInt(point.group(3)));
    return new Resumption(
        point.group(1),
        new Checkpoint(job, Long.parseLong(point.group(4))),
        Math.max(0, Long.parseLong(fields.get(1).raw())),
        Math.max(0, Long.parseLong(fields.get(2).raw())));
  }

  public List<Bytes> fields() {
    JobId job = checkpoint.job();
    String index = job.index().isPresent() ? Integer.toString(job.index().getAsInt()) : "";
    return Stream.of(
            backend + ":" + job.number() + ":" + index + ":" + checkpoint.progress(),
            Long.toString(stdout),
            Long.toString(stderr))
        .map(Bytes::of)
        .toList();
  }
}
