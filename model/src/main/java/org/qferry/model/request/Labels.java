package org.qferry.model.request;

import java.util.List;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.source.Key;

/** What a job is called, and whom it is filed under. */
public final class Labels {
  public static final Key<JobRequest, String> NAME = new Key<>("name");

  /** Candidates, in the order written. */
  public static final Key<JobRequest, List<String>> QUEUES = new Key<>("queues");

  /** The job runs in whichever of its queues can start it first, not the first that takes it. */
  public static final Key<JobRequest, Boolean> ANY_QUEUE = new Key<>("any_queue");

  /** An account or project. */
  public static final Key<JobRequest, String> ACCOUNT = new Key<>("account");

  /** A Unix group to run under, in place of the submitter's own. */
  public static final Key<JobRequest, String> GROUP = new Key<>("group");

  /** The one of its owner's user groups whose share it is to draw on. */
  public static final Key<JobRequest, String> USER_GROUP = new Key<>("user_group");

  /** A path such as {@code /user/project}. See {@code JobGroup}. */
  public static final Key<JobRequest, String> JOB_GROUP = new Key<>("job_group");

  public static final Key<JobRequest, String> QOS = new Key<>("qos");
  public static final Key<JobRequest, String> RESERVATION = new Key<>("reservation");
  public static final Key<JobRequest, String> COMMENT = new Key<>("comment");
  public static final Key<JobRequest, List<MailEvent>> MAIL_ON = new Key<>("mail_on");
  public static final Key<JobRequest, List<String>> MAIL_TO = new Key<>("mail_to");

  /** Only {@code qferry carry} sets it. */
  public static final Key<JobRequest, OldIdentity> CARRIED = new Key<>("carried");

  /** When to send mail. */
  public enum MailEvent {
    BEGIN,
    END,
    ABORT,
    REQUEUE,
    TIME_LIMIT
  }

  private Labels() {}
}
