package org.qferry.shims.lsf.batch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.NodeFacts;

/** The table of a queue's fair shares, in {@code bqueues -l}. */
record QueueShares(ShimCall call, Queue queue, List<Share> shares) {
  static QueueShares of(ShimCall call, Queue queue) {
    Optional<String> name = Optional.of(queue.name());
    return new QueueShares(
        call,
        queue,
        call.site().list(Policy.SHARES).stream()
            .filter(share -> share.kind() == Share.Kind.PARTS)
            .filter(share -> share.scope().name(Scope.Dimension.QUEUE).equals(name))
            .toList());
  }

  boolean isEmpty() {
    return shares.isEmpty();
  }

  /**
   * @param slots of all the queue's jobs
   */
  void print(Slots slots) {
    long total =
        call.site().nodes().stream().filter(NodeFacts.in(queue)).mapToLong(Node::cpus).sum();
    long free = Math.max(0, total - slots.running() - slots.suspended());
    call.println("\nTOTAL_SLOTS: " + total + " FREE_SLOTS: " + free);
    call.println("USER/GROUP  SHARES  PRIORITY    PEND     RUN   USUSP   SSUSP  STARTED");
    List<Job> jobs =
        call.cluster().unfinishedJobs().stream()
            .filter(job -> job.queue().equals(queue.name()))
            .toList();
    Map<String, Slots> byUser = Slots.by(jobs, job -> job.owner().user());
    double parts = shares.stream().mapToDouble(Share::amount).sum();
    for (Share share : shares) {
      Predicate<String> holds =
          isOfTheRest(share)
              ? user -> shares.stream().noneMatch(other -> holders(other).test(user))
              : holders(share);
      Slots held = Slots.ofUsers(byUser, holds);
      String name =
          isOfTheRest(share)
              ? "default"
              : holder(share) + (share.scope().name(Scope.Dimension.GROUP).isPresent() ? "/" : "");
      call.printLine(
          "%-10s %6d %10.3f %7d %7d %7d       0 %7d",
          name,
          Math.round(share.amount()),
          parts == 0 ? 0 : share.amount() / parts,
          held.pending(),
          held.running(),
          held.suspended(),
          jobs.stream()
              .filter(job -> job.run().isPresent() && holds.test(job.owner().user()))
              .count());
    }
  }

  private static String holder(Share share) {
    Scope scope = share.scope();
    return scope
        .name(Scope.Dimension.USER)
        .or(() -> scope.name(Scope.Dimension.GROUP))
        .orElse(Scope.EACH);
  }

  private static boolean isOfTheRest(Share share) {
    return holder(share).equals(Scope.EACH);
  }

  private Predicate<String> holders(Share share) {
    return LsfSiteView.of(call).members(Site.USER_GROUPS, holder(share))::contains;
  }
}
