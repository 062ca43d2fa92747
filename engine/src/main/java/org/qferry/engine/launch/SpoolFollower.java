package org.qferry.engine.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.qferry.model.cluster.Cluster;

/** Reads the output that a job's wrapper is spooling. */
final class SpoolFollower implements Cluster.Follower {
  private final Spool spool;
  private final Runnable onClose;
  private long stdoutRead;
  private long stderrRead;

  SpoolFollower(Spool spool, Runnable onClose) {
    this.spool = spool;
    this.onClose = onClose;
  }

  @Override
  public void copyTo(OutputStream stdout, OutputStream stderr) throws IOException {
    if (spool.exists()) {
      stdoutRead += copy("stdout", stdoutRead, stdout);
      stderrRead += copy("stderr", stderrRead, stderr);
    }
  }

  /** Only what is there now, or a job that never stops writing would never let this return. */
  private long copy(String stream, long from, OutputStream to) throws IOException {
    try (FileChannel file = FileChannel.open(spool.directory().resolve(stream))) {
      long end = file.size();
      long at = from;
      for (long step = 1; at < end && step > 0; at += step) {
        step = file.transferTo(at, end - at, Channels.newChannel(to));
      }
      return at - from;
    }
  }

  @Override
  public void close() {
    onClose.run();
  }
}
