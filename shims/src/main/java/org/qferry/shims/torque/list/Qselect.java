package org.qferry.shims.torque.list;

import java.util.List;
import java.util.function.Predicate;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueJob;
import org.qferry.shims.torque.view.TorqueSyntax;

/** {@code qselect}. */
public final class Qselect {
  private static final String SYNOPSIS =
      "qselect [-a [op]time] [-A account] [-c [op]interval] [-e] [-h holds] [-l resource.op.value,...] [-N name]\n"
          + "       [-p [op]priority] [-q queue] [-r y|n] [-s states] [-t] [-u users]";
  public static final TorqueSyntax SYNTAX =
      new TorqueSyntax(SYNOPSIS, "-a= -A= -c= -e -h= -l= -N= -p= -q= -r= -s= -t -u=", 0);

  private Qselect() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    if (!options.operands().isEmpty()) {
      throw Synopsis.usage(SYNOPSIS, "");
    }
    Predicate<TorqueJob> wanted = shown -> cluster.maySee(call.caller(), shown.first());
    for (String option : options.given().keySet()) {
      try {
        wanted = wanted.and(Criteria.of(option, options, call, cluster));
      } catch (SyntaxException | NumberFormatException unfit) {
        throw Synopsis.usage(SYNOPSIS, "qselect: illegal " + option + " value");
      }
    }
    Teaching.show(
        call,
        "squeue",
        "--noheader",
        "--format=%i",
        Teaching.option("--user", options.value("-u")),
        Teaching.option("--name", options.value("-N")),
        Teaching.option("--partition", options.value("-q")),
        Teaching.option("--account", options.value("-A")),
        Teaching.option("--states", options.value("-s").map(Qstat::slurmStates)));
    // An array's elements are listed singly: clients poll for the ids that they made of them.
    Qstat.inQueueOrder(cluster.jobs()).stream()
        .map(job -> new TorqueJob(List.of(job), false, cluster))
        .filter(wanted)
        .forEach(shown -> call.out().println(shown.id()));
    return 0;
  }
}
