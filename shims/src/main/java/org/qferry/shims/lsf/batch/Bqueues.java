package org.qferry.shims.lsf.batch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.job.Job;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.report.ChosenFields;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code bqueues}. */
public final class Bqueues {

  private Bqueues() {}

  public static int run(ShimCall call) throws Complaint, IOException {
    List<Queue> queues = chosen(call);
    Map<String, Slots> slots = Slots.by(call.cluster().unfinishedJobs(), Job::queue);
    List<QueueRecord> records =
        queues.stream()
            .map(
                queue -> new QueueRecord(call, queue, slots.getOrDefault(queue.name(), Slots.NONE)))
            .toList();
    if (ChosenFields.printIfAsked(call, "QUEUES", QueueRecord.FIELDS, records)) {
      return 0;
    }
    boolean isLong = call.hasAny("-l", "-r");
    if (!isLong) {
      Lsf.header(
          call, "QUEUE_NAME     PRIO      STATUS      MAX  JL/U JL/P JL/H NJOBS  PEND  RUN  SUSP");
    }
    for (QueueRecord shown : records) {
      if (isLong) {
        call.println(shown.queue().equals(queues.get(0)) ? "" : "-".repeat(79) + "\n");
        shown.printLong();
      } else {
        shown.printRow();
      }
    }
    return 0;
  }

  private static List<Queue> chosen(ShimCall call) throws Complaint {
    LsfSiteView view = LsfSiteView.of(call);
    List<Queue> queues = new ArrayList<>();
    for (String name : call.operands()) {
      queues.add(view.queue(name));
    }
    if (queues.isEmpty()) {
      call.site().queues().stream()
          .sorted(Comparator.comparingInt(QueueRecord::priority).reversed())
          .forEach(queues::add);
    }
    Optional<String> host = call.value("-m");
    if (host.isPresent()) {
      Set<String> hosts = Set.copyOf(view.hosts(host.get()));
      queues.removeIf(
          queue -> queue.has(Queue.NODES) && Collections.disjoint(hosts, queue.list(Queue.NODES)));
      if (queues.isEmpty()) {
        throw Lsf.failure(host.get() + ": Host or host group is not used by the queue");
      }
    }
    Optional<String> user = call.value("-u").filter(name -> !name.equals("all"));
    if (user.isPresent()) {
      List<String> members = view.members(Site.USER_GROUPS, user.get());
      queues.removeIf(queue -> !members.stream().allMatch(each -> admits(queue, each, call)));
      if (queues.isEmpty()) {
        throw Lsf.failure(user.get() + ": User cannot use the queue");
      }
    }
    return queues;
  }

  /** Only the caller's own Unix groups are known, so anybody else may be in any. */
  private static boolean admits(Queue queue, String user, ShimCall call) {
    Account caller = call.caller();
    List<String> listed = queue.list(Queue.GROUPS);
    return user.equals(caller.user())
        ? queue.admits(user, caller.groups(), caller.group(), call.site())
        : queue.admits(user, listed, listed.stream().findFirst().orElse(""), call.site());
  }
}
