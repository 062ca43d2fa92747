package org.qferry.shims.torque.list;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code qpeek}: what a running job has written so far. */
public record Qpeek(ShimCall call, Job job) {

  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final int USUAL_LINES = 10;

  public static int run(ShimCall call) throws IOException, InterruptedException, Complaint {

    Optional<Integer> count =
        call.invocation().words().stream()
            .filter(word -> word.matches("-[0-9]{1,9}f?"))
            .map(word -> Integer.parseInt(word.replaceAll("\\D", "")))
            .findFirst();
    String text = call.operands().get(0);
    List<Job> jobs = TorqueIds.parse(text).map(call.cluster()::jobs).orElse(List.of());
    Optional<Checkpoint> resumed = call.invocation().resumedAt();
    if (resumed.isPresent() && jobs.stream().noneMatch(Job::isRunning)) {
      return 0;
    } else if (jobs.size() != 1 || !jobs.get(0).isRunning()) {
      String cause =
          jobs.size() > 1 ? " is an array; name one of its elements." : " is not running!";
      throw new Complaint(1, "Job " + text + cause);
    }

    Qpeek peek = new Qpeek(call, jobs.get(0));
    try {
      if (resumed.isPresent()) {
        peek.follow(resumed.get().progress());
        return 0;
      }
      long lines = count.orElse(USUAL_LINES);
      long first =
          !call.has("-h") && (count.isPresent() || call.hasAny("-t", "-f"))
              ? peek.copy(new Excerpt(0, 0, 0)).lineCount() - lines
              : 0;
      Excerpt shown = peek.copy(new Excerpt(0, first, call.has("-h") ? lines : Long.MAX_VALUE));
      if (call.has("-f")) {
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
    call.invocation().checkpoint(new Checkpoint(job.id(), shownAlready));
    Predicate<List<Job>> isOver = jobs -> jobs.stream().noneMatch(Job::isRunning);
    while (call.invocation().isListening()
        && !isOver.test(call.cluster().await(job.id(), isOver, POLL_INTERVAL))) {
      shown = Math.max(shown, copy(new Excerpt(shown, 0, Long.MAX_VALUE)).bytes);
    }
  }

  private Excerpt copy(Excerpt excerpt) throws IOException, RefusedException {
    OutputStream nowhere = OutputStream.nullOutputStream();
    boolean wantsErrors = call.has("-e");
    excerpt.target = call.out();
    call.cluster()
        .peek(call.caller(), job, wantsErrors ? nowhere : excerpt, wantsErrors ? excerpt : nowhere);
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
