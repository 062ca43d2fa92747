package org.qferry.shims.torque.list;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueSyntax;

/** {@code qpeek}: what a running job has written so far. */
public final class Qpeek {
  private static final String SYNOPSIS = "qpeek [-c | -h | -t | -f] [-NUMBER] [-e | -o] JOBID";
  public static final TorqueSyntax SYNTAX =
      new TorqueSyntax(SYNOPSIS, "-c -e -f -h -o -t -0 -1 -2 -3 -4 -5 -6 -7 -8 -9", 1);

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  private static final int USUAL_LINES = 10;

  private final Invocation call;
  private final Cluster cluster;
  private final Job job;
  private final boolean wantsErrors;

  private Qpeek(Invocation call, Cluster cluster, Job job, boolean wantsErrors) {
    this.call = call;
    this.cluster = cluster;
    this.job = job;
    this.wantsErrors = wantsErrors;
  }

  public static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Options options = SYNTAX.parse(call);
    Optional<Integer> count =
        call.words().stream()
            .filter(word -> word.matches("-[0-9]{1,9}f?"))
            .map(word -> Integer.parseInt(word.replaceAll("\\D", "")))
            .findFirst();
    String text = options.operands().get(0);
    List<Job> jobs = TorqueIds.parse(text).map(cluster::jobs).orElse(List.of());
    Optional<Checkpoint> resumed = call.resumedAt();
    if (resumed.isPresent() && jobs.stream().noneMatch(Job::isRunning)) {
      return 0;
    } else if (jobs.size() != 1 || !jobs.get(0).isRunning()) {
      throw new Complaint(
          1,
          jobs.size() > 1
              ? "Job " + text + " is an array; name one of its elements."
              : "Job " + text + " is not running!");
    }
    Teaching.say(
        call,
        "tail slurm-"
            + Teaching.id(jobs.get(0).id())
            + ".out  # Slurm writes output in place, as the job runs");
    Qpeek peek = new Qpeek(call, cluster, jobs.get(0), options.has("-e"));
    try {
      if (resumed.isPresent()) {
        peek.follow(resumed.get().progress());
        return 0;
      }
      long lines = count.orElse(USUAL_LINES);
      long first =
          !options.has("-h") && (count.isPresent() || options.hasAny("-t", "-f"))
              ? peek.copy(new Excerpt(0, 0, 0)).lineCount() - lines
              : 0;
      Excerpt shown = peek.copy(new Excerpt(0, first, options.has("-h") ? lines : Long.MAX_VALUE));
      if (options.has("-f")) {
        peek.follow(shown.bytes);
      }
      return 0;
    } catch (RefusedException e) {
      throw new Complaint(1, "qpeek: " + ServerError.ofChange(e.refusal()).text() + " " + text);
    }
  }

  private void follow(long shownAlready)
      throws IOException, InterruptedException, RefusedException {
    long shown = shownAlready;
    call.checkpoint(new Checkpoint(job.id(), shownAlready));
    while (call.isListening()
        && cluster
            .await(job.id(), jobs -> jobs.stream().noneMatch(Job::isRunning), BETWEEN_LOOKS)
            .stream()
            .anyMatch(Job::isRunning)) {
      shown = Math.max(shown, copy(new Excerpt(shown, 0, Long.MAX_VALUE)).bytes);
    }
  }

  private Excerpt copy(Excerpt excerpt) throws IOException, RefusedException {
    OutputStream nowhere = OutputStream.nullOutputStream();
    excerpt.target = call.out();
    cluster.peek(
        call.caller(), job, wantsErrors ? nowhere : excerpt, wantsErrors ? excerpt : nowhere);
    return excerpt;
  }

  /** Passes on a range of lines, from some byte on, and holds none of them in memory. */
  private static final class Excerpt extends OutputStream {
    private final long firstByte;
    private final long firstLine;
    private final long endLine;
    private OutputStream target = OutputStream.nullOutputStream();
    private long bytes;
    private long line;
    private boolean inLine;

    Excerpt(long firstByte, long firstLine, long endLine) {
      this.firstByte = firstByte;
      this.firstLine = firstLine;
      this.endLine = endLine;
    }

    long lineCount() {
      return line + (inLine ? 1 : 0);
    }

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
      int start = offset;
      int wanted = 0;
      for (int at = offset; at < offset + length; at++, bytes++) {
        if (bytes >= firstByte && line >= firstLine && line < endLine && wanted++ == 0) {
          start = at;
        }
        inLine = data[at] != '\n';
        line += inLine ? 0 : 1;
      }
      target.write(data, start, wanted);
    }
  }
}
