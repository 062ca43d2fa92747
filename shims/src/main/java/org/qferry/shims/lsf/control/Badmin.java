package org.qferry.shims.lsf.control;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.lsf.view.Refusals;

/** {@code badmin}. What it does to a queue or a host lasts across reloads and restarts. */
public final class Badmin {
  public static final Shim COMMAND =
      new LsfCommand(
          "-C= -f -v",
          "",
          "{qopen | qclose | qact | qinact} [QUEUE... | all] | {hopen | hclose} [HOST... | GROUP | all] | ckconfig | reconfig | mbdrestart | showconf mbd",
          Badmin::run);

  private Badmin() {}

  private static int run(LsfCall asked) throws Complaint, IOException, InterruptedException {
    if (asked.operands().isEmpty()) {
      throw asked.misuse();
    }
    List<String> names = asked.operands().subList(1, asked.operands().size());
    return switch (asked.operands().get(0)) {
      case "qopen" ->
          changeQueues(asked, names, "opened", queue -> new SiteChange.CloseQueue(queue, false));
      case "qclose" ->
          changeQueues(asked, names, "closed", queue -> new SiteChange.CloseQueue(queue, true));
      case "qact" ->
          changeQueues(asked, names, "activated", queue -> new SiteChange.StopQueue(queue, false));
      case "qinact" ->
          changeQueues(asked, names, "inactivated", queue -> new SiteChange.StopQueue(queue, true));
      case "hopen" -> changeHosts(asked, names, "Open", Node.State.UP);
      case "hclose" -> changeHosts(asked, names, "Close", Node.State.DRAINED);
      case "ckconfig" -> ConfigurationCommands.check(asked, false);
      case "reconfig", "mbdrestart" -> ConfigurationCommands.check(asked, true);
      case "showconf" -> {
        ConfigurationCommands.show(asked, "MBD configuration");
        yield 0;
      }
      default ->
          throw Lsf.failure(
              "badmin: qferry does not support " + asked.operands().get(0) + "\n" + asked.usage());
    };
  }

  private static int changeQueues(
      LsfCall asked, List<String> names, String done, Function<String, SiteChange> change)
      throws IOException, InterruptedException, Complaint {
    List<String> queues = queues(asked.site(), names);
    if (queues.isEmpty()) {
      throw Lsf.failure("Queue name must be specified");
    }
    return asked.forEach(
        queues,
        name -> {
          amend(asked, name + ": ", List.of(change.apply(asked.view().queue(name).name())));
          asked.out().println("Queue <" + name + "> is " + done);
        });
  }

  private static List<String> queues(Site site, List<String> names) {
    if (names.isEmpty()) {
      return site.list(Site.DEFAULT_QUEUES);
    }
    return names.equals(List.of("all")) ? site.queues().stream().map(Queue::name).toList() : names;
  }

  private static int changeHosts(LsfCall asked, List<String> names, String verb, Node.State state)
      throws IOException, InterruptedException, Complaint {
    Set<String> hosts = new LinkedHashSet<>();
    for (String name : names.isEmpty() ? List.of(asked.call().submitter().host()) : names) {
      try {
        hosts.addAll(asked.view().hosts(name));
      } catch (Complaint unknown) {
        throw Lsf.failure(LsfSiteView.BAD_HOST);
      }
    }
    String note = asked.options().value("-C").orElse("");
    Function<String, String> progress = host -> verb + " <" + host + "> ...... ";
    amend(
        asked,
        hosts.stream().limit(1).map(progress).collect(joining()) + "Host control failed.: ",
        hosts.stream()
            .<SiteChange>flatMap(
                host ->
                    Stream.of(
                        new SiteChange.SetNodeState(host, state),
                        new SiteChange.NoteNode(host, note)))
            .toList());
    hosts.forEach(host -> asked.call().err().println(progress.apply(host) + "done"));
    return 0;
  }

  private static void amend(LsfCall asked, String beforeFailure, List<SiteChange> changes)
      throws Complaint {
    try {
      asked.cluster().amend(asked.call().caller(), changes);
    } catch (RefusedException e) {
      throw Lsf.failure(beforeFailure + Refusals.words(e.refusal()));
    }
  }
}
