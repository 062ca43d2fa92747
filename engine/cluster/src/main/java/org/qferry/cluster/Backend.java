package org.qferry.cluster;

import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.ClusterQueries;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/**
 * What holds the queue and runs the jobs. It judges no caller: {@link CheckedCluster} has, before
 * it asks for anything, and takes out of the answers what that caller may not see.
 */
public interface Backend extends ClusterQueries {
  /** Who says who may manage jobs, queues and nodes. */
  enum Authority {
    /** The site's lists of managers and operators. */
    SITE,
    /** Nobody: whoever runs a personal server is its manager. */
    CALLER,
    /**
     * The back end itself, which has no old site to go by and is called with the caller's rights.
     */
    BACKEND
  }

  /** A check, and the change that it allows. */
  interface CheckedChange {
    void make() throws RefusedException;
  }

  Authority authority();

  /** Returns once the job is safely stored. */
  Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException;

  /**
   * @param user who asked for it, for the job's history
   */
  void change(String user, JobId id, Change change) throws RefusedException;

  /** See {@link Cluster#beginChanges}. */
  default void beginChanges(List<JobId> ids, Change change) {}

  /** Lets no job change meanwhile, if the back end can see to that. */
  default void atomically(CheckedChange change) throws RefusedException {
    change.make();
  }

  void reconfigure() throws RefusedException;

  void checkSiteFiles() throws RefusedException;

  void amend(List<SiteChange> changes) throws RefusedException;

  /**
   * @param owner of the group as it is or is to be
   */
  default void defineJobGroup(String owner, String name, Optional<JobGroup> group)
      throws RefusedException {
    amend(List.of(new SiteChange.DefineJobGroup(name, group)));
  }

  /** A job's owner, with all their groups. */
  default Account ownerInFull(Job job) {
    return job.owner();
  }

  Handover handover();

  OutputFollower.Source output(Job job) throws RefusedException;

  /** The command that followed the job has read all that it will. */
  default void unfollow(Job job) {}
}
