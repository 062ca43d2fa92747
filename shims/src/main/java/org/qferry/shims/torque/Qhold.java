package org.qferry.shims.torque;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** {@code qhold} and {@code qrls}. */
final class Qhold {
  private static final Map<Character, Job.Hold> LETTERS =
      Map.of('u', Job.Hold.USER, 'o', Job.Hold.OPERATOR, 's', Job.Hold.SYSTEM);

  private Qhold() {}

  static int hold(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, Change.Hold::new);
  }

  static int release(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, Change.Release::new);
  }

  private static int run(Invocation call, Cluster cluster, Function<Set<Job.Hold>, Change> change)
      throws Complaint {
    String synopsis = call.command() + " [-h {u|o|s}...] [-t array_range] JOBID...";
    Options options =
        new OptionTable(TorqueCommands.wording(synopsis), "-h= -t= --version", "").parse(call);
    if (options.has("--version")) {
      return TorqueCommands.version(call);
    }
    String letters = options.value("-h").orElse("u");
    if (!letters.matches("[uos]+")) {
      throw TorqueCommands.usage(synopsis, call.command() + ": illegal -h value");
    }
    if (options.operands().isEmpty()) {
      throw TorqueCommands.usage(synopsis, "");
    }
    Set<Job.Hold> holds =
        letters.chars().mapToObj(letter -> LETTERS.get((char) letter)).collect(Collectors.toSet());
    return JobChanges.apply(
        call, cluster, options.operands(), options.value("-t"), change.apply(holds), id -> "");
  }
}
