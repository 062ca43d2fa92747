package org.qferry.shims.lsf.submit;

import java.util.List;
import java.util.Optional;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** Checks that the arrays in a {@code bsub -w} condition are what it takes them for. */
final class ArrayConditions {
  private ArrayConditions() {}

  static void check(JobRequest request, ShimCall call, BsubErrors errors) throws Complaint {
    Optional<Dependency> condition = request.get(Timing.DEPENDENCY);
    if (condition.isEmpty()) {
      return;
    }
    for (Dependency leaf : condition.get().leaves().toList()) {
      if (leaf instanceof Dependency.Elements counted
          && counted.array() instanceof Dependency.Target.ById array
          && call.cluster().jobs(array.id()).stream().anyMatch(job -> job.id().index().isEmpty())) {
        throw errors.of(array.id() + ": Job array does not exist");
      }
    }
    if (request.has(Timing.ARRAY)
        && condition.get().targets().anyMatch(Dependency.Target::sameIndex)) {
      checkPairs(
          request.get(Timing.ARRAY).orElseThrow().indexes().sorted().boxed().toList(),
          condition.get(),
          call,
          errors);
    }
  }

  /** {@code done(A[*])} pairs the elements of two arrays, which must then have the same indexes. */
  private static void checkPairs(
      List<Integer> indexes, Dependency condition, ShimCall call, BsubErrors errors)
      throws Complaint {
    try {
      for (Dependency.Target target :
          call.cluster()
              .judge(call.caller(), condition)
              .resolved()
              .targets()
              .filter(Dependency.Target::sameIndex)
              .toList()) {
        List<Job> others = call.cluster().jobs(((Dependency.Target.ById) target).id());
        if (!others.isEmpty()
            && !others.stream()
                .flatMap(job -> job.id().index().stream().boxed())
                .toList()
                .equals(indexes)) {
          throw errors.of("Dependent arrays do not have the same size");
        }
      }
    } catch (RefusedException e) {
      throw errors.of(e.refusal());
    }
  }
}
