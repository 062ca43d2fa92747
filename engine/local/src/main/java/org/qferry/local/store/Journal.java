package org.qferry.local.store;

import java.io.IOException;
import java.util.List;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.scheduler.queue.Scheduler;

/** Where an engine's decisions are kept, so that another engine can carry on from them. */
public interface Journal {
  /** All that the scheduler needs to carry on. */
  record Contents(long nextNumber, List<Job> jobs, Scheduler.Past past) {}

  Contents load() throws IOException;

  /** The changes made to the site of this name, in the order of their making. */
  List<SiteChange> amendments(String site) throws IOException;

  /** Returns once the commit would survive a power cut. If it throws, nothing was stored. */
  void commit(Commit commit) throws IOException;
}
