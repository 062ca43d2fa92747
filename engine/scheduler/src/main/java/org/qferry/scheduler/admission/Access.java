package org.qferry.scheduler.admission;

import java.util.Optional;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/** Whether a queue is open to a job and its submitter, whatever the job's size. */
final class Access {
  /**
   * @param submitter absent to leave the access lists out of it
   * @param routed the job comes from a routing queue
   */
  static Optional<Refusal> denial(
      JobRequest job, Optional<Submitter> submitter, Site site, Queue queue, boolean routed) {
    if (queue.is(Queue.CLOSED)) {
      return Optional.of(new Refusal.QueueClosed(queue.name()));
    }
    if ((queue.is(Queue.ROUTED_ONLY) && !routed)
        || submitter.filter(s -> !isListed(job, s, site, queue)).isPresent()) {
      return Optional.of(
          new Refusal.QueueForbidden(
              queue.name(), submitter.map(s -> s.account().user()).orElse("a user")));
    }
    return unwantedKind(job, site, queue)
        .map(kind -> new Refusal.WrongKindOfJob(queue.name(), kind));
  }

  private static boolean isListed(JobRequest job, Submitter submitter, Site site, Queue queue) {
    Account account = submitter.account();
    String group = job.get(Labels.GROUP).filter(account.groups()::contains).orElse(account.group());
    return queue.admits(account.user(), account.groups(), group, site)
        && queue
            .get(Queue.SUBMIT_HOSTS)
            .map(hosts -> hosts.stream().anyMatch(host -> isHost(host, submitter.host())))
            .orElse(true);
  }

  /** A leading {@code *} matches any start. The submitter's host comes without its domain. */
  private static boolean isHost(String listed, String host) {
    return listed.startsWith("*")
        ? host.endsWith(listed.substring(1))
        : listed.equals(host) || listed.startsWith(host + ".");
  }

  private static Optional<Refusal.WrongKindOfJob.Sort> unwantedKind(
      JobRequest job, Site site, Queue queue) {
    boolean interactive = job.has(Launch.INTERACTIVE);
    if (queue.is(interactive ? Queue.BATCH_ONLY : Queue.INTERACTIVE_ONLY)) {
      return Optional.of(
          interactive
              ? Refusal.WrongKindOfJob.Sort.INTERACTIVE
              : Refusal.WrongKindOfJob.Sort.BATCH);
    }
    return isExclusiveWhereForbidden(job, site, queue)
        ? Optional.of(Refusal.WrongKindOfJob.Sort.EXCLUSIVE)
        : Optional.empty();
  }

  /** For a job that is in the queue already. */
  static void checkSharing(JobRequest changes, Site site, Queue queue) throws RefusedException {
    if (isExclusiveWhereForbidden(changes, site, queue)) {
      throw new RefusedException(
          new Refusal.WrongKindOfJob(queue.name(), Refusal.WrongKindOfJob.Sort.EXCLUSIVE));
    }
  }

  private static boolean isExclusiveWhereForbidden(JobRequest job, Site site, Queue queue) {
    boolean exclusive =
        job.sourced(Resources.SHARING)
            .filter(
                wish ->
                    wish.value() == Resources.Sharing.EXCLUSIVE
                        && !(wish.origin() instanceof Origin.Default))
            .isPresent();
    return exclusive
        && !queue
            .get(Queue.EXCLUSIVE_ALLOWED)
            .orElse(!site.is(Placing.EXCLUSIVE_ONLY_WHERE_ALLOWED));
  }

  private Access() {}
}
