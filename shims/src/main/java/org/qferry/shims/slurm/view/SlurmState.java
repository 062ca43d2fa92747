package org.qferry.shims.slurm.view;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** Slurm's job states, in the order that squeue sorts them. */
public enum SlurmState {
  COMPLETING("CG"),
  PENDING("PD"),
  RUNNING("R"),
  SUSPENDED("S"),
  COMPLETED("CD"),
  CANCELLED("CA"),
  FAILED("F"),
  TIMEOUT("TO"),
  NODE_FAIL("NF"),
  OUT_OF_MEMORY("OOM");

  /** States that scripts filter by, and that no job of the built-in engine is ever in. */
  private static final Pattern NEVER_HERE =
      Pattern.compile(
          "BF|BOOT_FAIL|CF|CONFIGURING|DL|DEADLINE|PR|PREEMPTED|R[DFHQSV]|REQUEUED?(_FED|_HOLD)?|RESIZING|RESV_DEL_HOLD|REVOKED|S[EIOT]|SIGNALING|SPECIAL_EXIT|STAGE_OUT|STOPPED");

  private final String code;

  SlurmState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  static SlurmState of(Job job) {
    if (job.state() instanceof JobState.Running running) {
      return switch (running.phase()) {
        case ACTIVE -> RUNNING;
        case SUSPENDED -> SUSPENDED;
        case CANCELLING -> COMPLETING;
      };
    } else if (job.isWaiting()) {
      return PENDING;
    }
    Ending ending = job.ending().orElseThrow();
    return switch (ending.cause()) {
      case BY_ITSELF -> ending.succeeded() ? COMPLETED : FAILED;
      case CANCELLED, UNMEETABLE_DEPENDENCY -> CANCELLED;
      case TIME_LIMIT -> TIMEOUT;
      case MEMORY_LIMIT -> OUT_OF_MEMORY;
      case LAUNCH_FAILED, NOT_READY, SETUP_FAILED -> FAILED;
      case LOST -> NODE_FAIL;
    };
  }

  /** From names or codes, in any case, or {@code all}. */
  static Set<SlurmState> named(List<String> names, ShimCall call) throws Complaint {
    Set<SlurmState> states = EnumSet.noneOf(SlurmState.class);
    for (String name : names) {
      String wanted = name.toUpperCase(Locale.ROOT);
      List<SlurmState> matching =
          Stream.of(values())
              .filter(state -> Set.of("ALL", state.name(), state.code).contains(wanted))
              .toList();
      if (matching.isEmpty() && !NEVER_HERE.matcher(wanted).matches()) {
        throw SlurmErrors.error(call, "Invalid job state specified: " + name);
      }
      states.addAll(matching);
    }
    return states;
  }
}
