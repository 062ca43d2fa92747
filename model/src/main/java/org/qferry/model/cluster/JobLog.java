package org.qferry.model.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/** An accounting log. Whoever cannot observe jobs as they change can have it word their steps. */
public interface JobLog extends JobObserver {
  /**
   * Below a server's home, for the old system's own logs. Billing has seen those, so they are kept
   * apart.
   */
  String CARRIED = "carried";

  /** Makes the log's folder, if that is missing, and returns it. */
  Path makeFolder(boolean isPrivate) throws IOException;

  /** For the lines that are written at this time. */
  Path file(Instant now);

  /**
   * The whole lines for one step of a job of any dialect, if it has any. What they say of its size
   * is what it was given.
   */
  String lines(Job job, Moment moment, Site site);
}
