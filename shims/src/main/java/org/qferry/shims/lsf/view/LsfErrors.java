package org.qferry.shims.lsf.view;

import java.util.Map;
import org.qferry.model.job.Refusal;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;

/** Openlava's words for what a Cluster will not do. */
public final class LsfErrors {
  public static final String BAD_REQUIREMENT = "Bad resource requirement syntax";
  public static final String DENIED = "User permission denied";
  public static final String NO_JOB = "No matching job found";
  public static final String FINISHED = "Job has already finished";
  public static final String NOT_STARTED = "Job has not started yet";

  private static final Map<Class<? extends Refusal>, String> FIXED =
      Map.ofEntries(
          Map.entry(Refusal.QueueTooSmall.class, "Too many processors requested"),
          Map.entry(Refusal.ArrayTooLarge.class, "Job array index too large"),
          Map.entry(Refusal.RootMayNotSubmit.class, DENIED),
          Map.entry(Refusal.NotPermitted.class, DENIED),
          Map.entry(Refusal.NotAManager.class, DENIED),
          Map.entry(Refusal.UnknownJob.class, NO_JOB),
          Map.entry(Refusal.AlreadyFinished.class, FINISHED),
          Map.entry(Refusal.AlreadyStarted.class, "Job has already started"),
          Map.entry(Refusal.NotStarted.class, NOT_STARTED));

  private static final Map<String, String> LIMITS =
      Map.of(
          "walltime",
          "RUNLIMIT",
          "cpu_time",
          "CPULIMIT",
          "resident_size",
          "MEMLIMIT",
          "virtual_memory",
          "SWAPLIMIT",
          "file_size",
          "FILELIMIT");

  private LsfErrors() {}

  /** As {@link #words}, but a limit is named, which only bsub and bmod do. */
  public static String ofRequest(Refusal refusal) {
    return refusal instanceof Refusal.OutsideBounds bound && LIMITS.containsKey(bound.measure())
        ? LIMITS.get(bound.measure()) + ": " + words(refusal)
        : words(refusal);
  }

  /** Where Openlava had none, qferry's own. */
  public static String words(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownQueue unknown) {
      return unknown.queue() + ": No such queue";
    } else if (refusal instanceof Refusal.QueueClosed closed) {
      return closed.queue() + ": Queue has been closed";
    } else if (refusal instanceof Refusal.QueueForbidden forbidden) {
      return forbidden.queue() + ": User cannot use the queue";
    } else if (refusal instanceof Refusal.OutsideBounds bound) {
      if (bound.measure().equals("cpus")) {
        return (bound.tooLarge() ? "Too many" : "Too few") + " processors requested";
      }
      return LIMITS.containsKey(bound.measure())
          ? "Cannot exceed queue's hard limit(s)"
          : "qferry: " + refusal.describe();
    } else if (refusal instanceof Refusal.CannotFit unfit
        && unfit.need() == Refusal.CannotFit.Need.CPUS) {
      return "Too many processors requested";
    } else if (refusal instanceof Refusal.UnknownName unknown) {
      return unknown.kind() == Refusal.UnknownName.Kind.HOST
          ? unknown.name() + ": " + LsfSiteView.BAD_HOST
          : BAD_REQUIREMENT;
    } else if (refusal instanceof Refusal.HostOutsideQueue outside) {
      return outside.host() + ": Host or host group is not used by the queue";
    } else if (refusal instanceof Refusal.WrongKindOfJob wrong) {
      return switch (wrong.sort()) {
        case INTERACTIVE -> "Queue does not accept interactive jobs";
        case BATCH -> "Queue only accepts interactive jobs";
        case EXCLUSIVE -> wrong.queue() + ": Queue does not accept EXCLUSIVE jobs";
      };
    } else if (refusal instanceof Refusal.LargerThanQuota larger
        && larger.quota().measure() == Quota.Measure.CPUS) {
      return tooFewSlots(larger.party());
    } else if (refusal instanceof Refusal.UnknownDependency unknown) {
      return unknown.target() + ": " + NO_JOB;
    }
    return FIXED.getOrDefault(refusal.getClass(), "qferry: " + refusal.describe());
  }

  private static String tooFewSlots(Scope party) {
    if (party.isBy(Scope.Dimension.QUEUE, Scope.Dimension.USER)) {
      return "Queue does not have enough per-user job slots";
    } else if (party.isBy(Scope.Dimension.USER) || party.isBy(Scope.Dimension.GROUP)) {
      return "User or one of user's groups does not have enough job slots";
    }
    return party.isBy(Scope.Dimension.QUEUE)
        ? "Queue does not have enough job slots"
        : "Too many processors requested";
  }
}
