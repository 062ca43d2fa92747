package org.qferry.shims.torque.control;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueSyntax;

/** {@code qhold} and {@code qrls}. */
public final class Qhold {
  private static final Map<Character, Job.Hold> LETTERS =
      Map.of('u', Job.Hold.USER, 'o', Job.Hold.OPERATOR, 's', Job.Hold.SYSTEM);

  private Qhold() {}

  public static TorqueSyntax syntax(String command) {
    return new TorqueSyntax(command + " [-h {u|o|s}...] [-t array_range] JOBID...", "-h= -t=", 0);
  }

  public static int hold(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, Change.Hold::new);
  }

  public static int release(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, Change.Release::new);
  }

  private static int run(Invocation call, Cluster cluster, Function<Set<Job.Hold>, Change> change)
      throws Complaint {
    TorqueSyntax syntax = syntax(call.command());
    String synopsis = syntax.synopsis();
    Options options = syntax.parse(call);

    String letters = options.value("-h").orElse("u");
    if (!letters.matches("[uos]+")) {
      throw Synopsis.usage(synopsis, call.command() + ": illegal -h value");
    }
    if (options.operands().isEmpty()) {
      throw Synopsis.usage(synopsis, "");
    }
    JobChanges jobs = new JobChanges(call, cluster, id -> "");
    jobs.teach(options.operands(), "scontrol", call.command().equals("qrls") ? "release" : "hold");
    return jobs.apply(options.operands(), options.value("-t"), change.apply(holds(letters)));
  }

  /** {@code n} stands for none. */
  static Set<Job.Hold> holds(String letters) {
    return letters
        .chars()
        .mapToObj(letter -> LETTERS.get((char) letter))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
