package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** {@code qhold} and {@code qrls}. */
public final class Qhold {
  private static final Map<Character, Job.Hold> LETTERS =
      Map.of('u', Job.Hold.USER, 'o', Job.Hold.OPERATOR, 's', Job.Hold.SYSTEM);

  private Qhold() {}

  public static int run(ShimCall call, Function<Set<Job.Hold>, Change> change)
      throws IOException, Complaint {
    String letters = call.value("-h").orElse("u");
    if (!letters.matches("[uos]+")) {
      throw call.misuse(call.command() + ": illegal -h value");
    }
    JobChanges jobs = new JobChanges(call, id -> "");
    return jobs.forEach(
        call.operands(),
        id -> {
          // Torque asks this even if the job has no such hold.
          if (!letters.matches("u+") && !call.isOperator() && !jobs.changeable(id).isEmpty()) {
            throw new RefusedException(new Refusal.NotPermitted(id));
          }
          call.change(id, change.apply(holds(letters)));
        });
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
