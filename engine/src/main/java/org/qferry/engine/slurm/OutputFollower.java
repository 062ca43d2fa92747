package org.qferry.engine.slurm;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.engine.slurm.command.Caller;
import org.qferry.engine.slurm.record.Row;
import org.qferry.engine.slurm.status.Tracked;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.user.Account;

/** Reads a job's output as it grows, through the caller. */
final class OutputFollower implements Cluster.Follower {
  private static final int AT_ONCE = 4 << 20;

  private final Caller caller;
  private final Account owner;
  private final List<String> files;
  private final List<String> toRemove;
  private final long[] read = new long[2];

  private OutputFollower(Caller caller, Account owner, List<String> files, List<String> toRemove) {
    this.caller = caller;
    this.owner = owner;
    this.files = files;
    this.toRemove = toRemove;
  }

  /**
   * @param last the spool is kept for this reader, who removes it
   */
  static OutputFollower of(Caller caller, Tracked tracked, Tracked.Element element, boolean last) {
    Job job = element.job();
    if (tracked.kept().isEmpty()) {
      return new OutputFollower(
          caller,
          job.owner(),
          element.row().map(row -> ownFile(row, job)).stream().toList(),
          List.of());
    }
    Tracked.Kept kept = tracked.kept().get();
    String spool = kept.folder().spool(kept.record().tag(), job.id());
    return new OutputFollower(
        caller,
        job.owner(),
        List.of(spool + "/stdout", spool + "/stderr"),
        last
            ? Stream.of(
                    "stdout stderr script wrapper marks notes status death hosts gpus "
                        .split(" ", -1))
                .map(name -> spool + "/" + name)
                .toList()
            : List.of());
  }

  /** Where a job that was sent with sbatch writes. */
  private static String ownFile(Row row, Job job) {
    Map<String, Object> values =
        Map.of(
            "j",
            row.ownNumber(),
            "A",
            row.number(),
            "a",
            job.id().index().orElse(0),
            "x",
            row.labels().name(),
            "u",
            row.owner().user());
    return Pattern.compile("%([jAaxu])")
        .matcher(row.labels().output())
        .replaceAll(gap -> Matcher.quoteReplacement(String.valueOf(values.get(gap.group(1)))));
  }

  @Override
  public void copyTo(OutputStream stdout, OutputStream stderr) throws IOException {
    for (int stream = 0; stream < files.size(); stream++) {
      Bytes part;
      do {
        part =
            caller
                .read(owner, List.of(new Caller.Part(files.get(stream), read[stream], AT_ONCE)))
                .get(0);
        (stream == 0 ? stdout : stderr).write(part.toArray());
        read[stream] += part.length();
      } while (part.length() == AT_ONCE);
    }
  }

  @Override
  public void close() {
    try {
      if (!toRemove.isEmpty()) {
        caller.remove(owner, toRemove);
      }
    } catch (IOException callerHasGone) {
      // The spool stays, and with it the output that nobody has read.
    }
  }
}
