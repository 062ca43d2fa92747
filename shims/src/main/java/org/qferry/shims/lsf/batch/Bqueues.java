package org.qferry.shims.lsf.batch;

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
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code bqueues}. */
public final class Bqueues {
  public static final Shim COMMAND =
      new LsfCommand("-l -m= -noheader -r -u= -w", "-alloc -json -o=", "[QUEUE]...", Bqueues::run);

  private Bqueues() {}

  private static int run(LsfCall asked) throws Complaint {
    List<Queue> queues = chosen(asked);
    Map<String, Slots> slots = Slots.by(asked.cluster().unfinishedJobs(), Job::queue);
    boolean isLong = asked.options().hasAny("-l", "-r");
    if (!isLong) {
      asked.header(
          "QUEUE_NAME     PRIO      STATUS      MAX  JL/U JL/P JL/H NJOBS  PEND  RUN  SUSP");
    }
    for (Queue queue : queues) {
      QueueRecord shown =
          new QueueRecord(asked, queue, slots.getOrDefault(queue.name(), Slots.NONE));
      if (isLong) {
        asked.out().println(queue.equals(queues.get(0)) ? "" : "-".repeat(79) + "\n");
        shown.printLong();
      } else {
        shown.printRow();
      }
    }
    return 0;
  }

  private static List<Queue> chosen(LsfCall asked) throws Complaint {
    LsfSiteView view = asked.view();
    List<Queue> queues = new ArrayList<>();
    for (String name : asked.operands()) {
      queues.add(view.queue(name));
    }
    if (queues.isEmpty()) {
      asked.site().queues().stream()
          .sorted(Comparator.comparingInt(QueueRecord::priority).reversed())
          .forEach(queues::add);
    }
    Optional<String> host = asked.options().value("-m");
    if (host.isPresent()) {
      Set<String> hosts = Set.copyOf(view.hosts(host.get()));
      queues.removeIf(
          queue -> queue.has(Queue.NODES) && Collections.disjoint(hosts, queue.list(Queue.NODES)));
      if (queues.isEmpty()) {
        throw Lsf.failure(host.get() + ": Host or host group is not used by the queue");
      }
    }
    Optional<String> user = asked.options().value("-u").filter(name -> !name.equals("all"));
    if (user.isPresent()) {
      List<String> members =
          view.groups(Site.USER_GROUPS).getOrDefault(user.get(), List.of(user.get()));
      queues.removeIf(
          queue ->
              !members.stream().allMatch(member -> admits(queue, member, asked.call().caller())));
      if (queues.isEmpty()) {
        throw Lsf.failure(user.get() + ": User cannot use the queue");
      }
    }
    return queues;
  }

  /** Only the caller's own Unix groups are known, so anybody else may be in any. */
  private static boolean admits(Queue queue, String user, Account caller) {
    boolean byGroup =
        queue.has(Queue.GROUPS)
            && (!user.equals(caller.user())
                || !Collections.disjoint(caller.groups(), queue.list(Queue.GROUPS)));
    return !queue.list(Queue.DENIED_USERS).contains(user)
        && (byGroup
            || queue.list(Queue.USERS).contains(user)
            || (!queue.has(Queue.USERS) && !queue.has(Queue.GROUPS)));
  }
}
