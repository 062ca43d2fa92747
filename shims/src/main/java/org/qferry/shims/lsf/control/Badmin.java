package org.qferry.shims.lsf.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** {@code badmin}. What it does to a queue or a host lasts across reloads and restarts. */
public record Badmin(ShimCall call) {

  public int run() throws Complaint, IOException {
    String action = call.operands().get(0);
    return switch (action) {
      case "qopen" -> changeQueues("opened", queue -> new SiteChange.CloseQueue(queue, false));
      case "qclose" -> changeQueues("closed", queue -> new SiteChange.CloseQueue(queue, true));
      case "qact" -> changeQueues("activated", queue -> new SiteChange.StopQueue(queue, false));
      case "qinact" -> changeQueues("inactivated", queue -> new SiteChange.StopQueue(queue, true));
      case "hopen" -> changeHosts("Open", Node.State.UP);
      case "hclose" -> changeHosts("Close", Node.State.DRAINED);
      case "ckconfig" -> ConfigurationCommands.check(call, false);
      case "reconfig", "mbdrestart" -> ConfigurationCommands.check(call, true);
      case "showconf" -> {
        ConfigurationCommands.show(call, "MBD configuration");
        yield 0;
      }
      default -> throw call.misuse("badmin: qferry does not support " + action);
    };
  }

  private int changeQueues(String done, Function<String, SiteChange> change)
      throws IOException, Complaint {
    List<String> queues = queues(call.site(), call.operandsAfter(1));
    if (queues.isEmpty()) {
      throw Lsf.failure("Queue name must be specified");
    }
    return call.forEach(
        queues,
        name -> {
          amend(name + ": ", List.of(change.apply(LsfSiteView.of(call).queue(name).name())));
          call.println("Queue <" + name + "> is " + done);
        });
  }

  private static List<String> queues(Site site, List<String> names) {
    if (names.isEmpty()) {
      return site.list(Site.DEFAULT_QUEUES);
    }
    return names.equals(List.of("all")) ? site.queues().stream().map(Queue::name).toList() : names;
  }

  private int changeHosts(String verb, Node.State state) throws Complaint {
    List<String> names =
        call.operands().size() > 1 ? call.operandsAfter(1) : List.of(call.submitter().host());
    List<String> hosts;
    try {
      hosts = LsfSiteView.of(call).hosts(names).stream().distinct().toList();
    } catch (Complaint unknown) {
      throw Lsf.failure(LsfSiteView.BAD_HOST);
    }
    List<SiteChange> changes = new ArrayList<>();
    for (String host : hosts) {
      changes.add(new SiteChange.SetNodeState(host, state));
      changes.add(new SiteChange.NoteNode(host, call.value("-C").orElse("")));
    }
    String progress = verb + " <%s> ...... ";
    amend(Text.ifAny(progress, hosts.stream().findFirst()) + "Host control failed.: ", changes);
    hosts.forEach(host -> call.err().println(Text.format(progress, host) + "done"));
    return 0;
  }

  private void amend(String beforeFailure, List<SiteChange> changes) throws Complaint {
    try {
      call.amend(changes);
    } catch (RefusedException e) {
      throw Lsf.failure(beforeFailure + LsfErrors.words(e.refusal()));
    }
  }
}
