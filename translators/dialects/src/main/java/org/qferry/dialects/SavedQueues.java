package org.qferry.dialects;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.lsf.queue.OpenlavaQueue;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.torque.queue.TorqueQueue;
import org.qferry.model.site.Site;

/** Reads a copy of an old server's state, of whichever system. */
public final class SavedQueues {
  private SavedQueues() {}

  /**
   * @param site the one that the jobs are to move to
   * @param wanted jobs to look for in the logs, if the server has forgotten them
   */
  public static SavedQueue read(Path directory, Site site, Set<Long> wanted) throws IOException {
    boolean isTorque = Files.isDirectory(directory.resolve("server_priv"));
    if (isTorque == Files.exists(directory.resolve("logdir/lsb.events"))) {
      throw new IOException(
          directory
              + (!Files.isDirectory(directory)
                  ? " is not a directory"
                  : isTorque
                      ? " holds the queues of two servers; save each in a directory of its own"
                      : " has neither Torque's server_priv nor Openlava's logdir/lsb.events; qferry-save-queue makes such a copy"));
    }
    Optional<Site> old =
        Optional.of(directory.resolve("site"))
            .filter(Files::isDirectory)
            .map(SiteReader::read)
            .filter(SiteReading::isSite)
            .map(SiteReading::site);
    return isTorque
        ? TorqueQueue.read(directory, site, old, wanted)
        : OpenlavaQueue.read(directory, wanted);
  }
}
