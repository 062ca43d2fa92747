package org.qferry.model.cluster;

import java.io.IOException;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/** Is told of each step of each job once it is stored, as an accounting log is. */
public interface JobObserver {
  /** It is called with the Cluster locked, so it must be quick and must not call back. */
  void observe(Job job, Moment moment, Site site) throws IOException;
}
