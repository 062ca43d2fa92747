package org.qferry.engine.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.cluster.Cluster;

/** Reads the output that a job's wrapper is spooling. */
final class SpoolFollower implements Cluster.Follower {
  private final Spool spool;
  private final Runnable onClose;

  /** Kept open, so that a job's last lines can be read after its spool is removed. */
  private final List<FileChannel> files = new ArrayList<>();

  SpoolFollower(Spool spool, Runnable onClose) {
    this.spool = spool;
    this.onClose = onClose;
  }

  @Override
  public void copyTo(OutputStream stdout, OutputStream stderr) throws IOException {
    try {
      while (files.size() < Spool.STREAMS.size()) {
        files.add(FileChannel.open(spool.directory().resolve(Spool.STREAMS.get(files.size()))));
      }
    } catch (NoSuchFileException notYetOrNoLonger) {
      return;
    }
    copy(files.get(0), stdout);
    copy(files.get(1), stderr);
  }

  /** Only what is there now, or a job that never stops writing would never let this return. */
  private static void copy(FileChannel file, OutputStream to) throws IOException {
    long end = file.size();
    long at = file.position();
    for (long step = 1; at < end && step > 0; at += step) {
      step = file.transferTo(at, end - at, Channels.newChannel(to));
    }
    file.position(at);
  }

  @Override
  public void close() {
    try {
      for (FileChannel file : files) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      onClose.run();
    }
  }
}
