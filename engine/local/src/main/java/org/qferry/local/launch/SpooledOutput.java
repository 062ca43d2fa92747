package org.qferry.local.launch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.OutputFollower;
import org.qferry.cluster.OutputMarks;
import org.qferry.model.Bytes;

/** Where the marks in a job's spool say that its output is. */
final class SpooledOutput implements OutputFollower.Source {
  private final Spool spool;

  /** Kept open, so that the last marks can be read after the spool is removed. */
  private @Nullable FileChannel marks;

  SpooledOutput(Spool spool) {
    this.spool = spool;
  }

  @Override
  public Optional<OutputMarks.Place> place(OutputMarks.Channel channel) throws IOException {
    try {
      marks = marks == null ? FileChannel.open(spool.directory().resolve("marks")) : marks;
    } catch (NoSuchFileException notYetOrNoLonger) {
      return Optional.empty();
    }
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(marks.size(), Spool.LONGEST_MARKS));
    marks.read(buffer, 0);
    String text = Bytes.of(Arrays.copyOf(buffer.array(), buffer.position())).raw();
    // A line with no end is still being written.
    return Optional.of(
        OutputMarks.of(text.substring(0, text.lastIndexOf('\n') + 1).lines().toList())
            .place(channel, spool.directory().toString()));
  }

  @Override
  public void close() throws IOException {
    if (marks != null) {
      marks.close();
    }
  }
}
