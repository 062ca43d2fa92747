package org.qferry.shims.torque;

import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** {@code qselect}. */
final class Qselect {
  private static final String SYNOPSIS =
      "qselect [-A account] [-e] [-h holds] [-N name] [-q queue] [-s states] [-t] [-u users]";
  private static final OptionTable OPTIONS =
      new OptionTable(
          TorqueCommands.wording(SYNOPSIS),
          "-A= -e -h= -N= -q= -s= -t -u= --version",
          "-a= -c= -l= -p= -r=");

  private Qselect() {}

  static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);
    if (options.has("--version")) {
      return TorqueCommands.version(call);
    }
    String states = options.value("-s").orElse("CEHQRSTW");
    if (!states.matches("[CEHQRSTW]+")) {
      throw TorqueCommands.usage(SYNOPSIS, "qselect: illegal -s value");
    }
    if (!options.operands().isEmpty()) {
      throw TorqueCommands.usage(SYNOPSIS, "");
    }
    Optional<String> queue =
        options.value("-q").map(Qstat::withoutServer).filter(name -> !name.isEmpty());
    if (queue.isPresent() && cluster.site().queue(queue.get()).isEmpty()) {
      throw new Complaint(
          ServerError.UNKNOWN_QUEUE, "qselect: Unknown queue destination " + queue.get());
    }
    // An array's elements are listed singly: clients poll for the ids that they made of them.
    for (Job job : cluster.jobs()) {
      TorqueJob shown = new TorqueJob(List.of(job), false, cluster);
      if (cluster.maySee(call.caller(), job)
          && states.indexOf(shown.state()) >= 0
          && Qstat.isOwnedByOneOf(job, options)
          && queue.map(job.queue()::equals).orElse(true)
          && options.value("-N").map(shown.name()::equals).orElse(true)
          && options
              .value("-h")
              .map(holds -> sorted(holds).equals(sorted(shown.holds())))
              .orElse(true)
          && (!options.has("-A") || options.value("-A").equals(job.request().get(Labels.ACCOUNT)))
          && !(options.has("-e")
              && cluster.site().queue(job.queue()).map(Queue::routes).orElse(false))) {
        call.out().println(shown.id());
      }
    }
    return 0;
  }

  private static List<Integer> sorted(String letters) {
    return letters.chars().sorted().boxed().toList();
  }
}
