package org.qferry.shims.lsf.submit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.job.Refusal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;

/**
 * Openlava's words for what is wrong with the options of {@code bsub} and {@code bmod}.
 *
 * @param outcome such as "Job not submitted."
 */
record BsubErrors(ShimCall call, String outcome) {

  /** Fails if there is one. */
  void refuse(List<Mistake> mistakes) throws Complaint {
    if (!mistakes.isEmpty()) {
      Mistake mistake = mistakes.get(0);
      String words = words(mistake);
      throw words == null
          ? Lsf.failure(Submitting.explanation(mistake) + "\n" + outcome)
          : call.complaint(Lsf.FAILED, words + ". " + outcome, mistake);
    }
  }

  Complaint of(Refusal refusal) {
    return call.complaint(Lsf.FAILED, LsfErrors.ofRequest(refusal) + ". " + outcome, refusal);
  }

  Complaint of(String words) {
    return Lsf.failure(words + ". " + outcome);
  }

  /** Null where Openlava had no words for it. */
  private @Nullable String words(Mistake mistake) {
    String option = mistake.option();
    return switch (mistake.kind()) {
      case UNKNOWN_OPTION, MISSING_VALUE -> call.misuse(mistake).text() + "\n";
      case NOT_ACTED_ON -> call.command() + ": " + option + " can be given only to bsub";
      case EMPTY_SCRIPT ->
          mistake.value().isEmpty()
              ? "No command is specified"
              : "No command is specified in the script file";
      case BAD_ARRAY -> "Bad job name";
      case BAD_RANGE -> "Bad argument for option " + option;
      case BAD_DEPENDENCY -> mistake.value() + ": Dependency condition syntax error";
      case CONFLICT -> conflict(option);
      case BAD_VALUE -> badValue(option, mistake.value());
      default -> null;
    };
  }

  private static @Nullable String conflict(String option) {
    return switch (option) {
      case "-K" -> "Job array doesn't support -K option";
      case "-b" -> "Start time is later than termination time";
      case "-I", "-Ip", "-Is" -> "Interactive job not supported for job arrays";
      default -> null;
    };
  }

  private static @Nullable String badValue(String option, String value) {
    String badSize = " value should be a positive integer";
    return switch (option) {
      case "-W" -> value + ": Bad RUNLIMIT specification";
      case "-c" -> value + ": Bad CPULIMIT specification";
      case "-b", "-t" -> value + ": Bad time specification";
      case "-n" -> "The number of processors must be a positive integer";
      case "-R" -> LsfErrors.BAD_REQUIREMENT;
      // The misspelling is Openlava's own, and scripts match it.
      case "-M" -> value + ": MEMLIMT" + badSize;
      case "-D" -> value + ": DATALIMIT" + badSize;
      case "-S" -> value + ": STACKLIMIT" + badSize;
      case "-C" -> value + ": CORELIMIT" + badSize;
      case "-F" -> value + ": FILELIMIT" + badSize;
      case "-v" -> value + ": SWAPLIMIT" + badSize;
      default -> null;
    };
  }
}
