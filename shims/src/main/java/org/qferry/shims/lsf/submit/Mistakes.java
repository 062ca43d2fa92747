package org.qferry.shims.lsf.submit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.job.Refusal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.Refusals;

/** Openlava's words for what is wrong with the options of {@code bsub} and {@code bmod}. */
final class Mistakes {
  /** What Openlava calls each limit. The misspelling is its own, and scripts match it. */
  private static final Map<String, String> SIZE_NAMES =
      Map.of(
          "-M",
          "MEMLIMT",
          "-D",
          "DATALIMIT",
          "-S",
          "STACKLIMIT",
          "-C",
          "CORELIMIT",
          "-F",
          "FILELIMIT",
          "-v",
          "SWAPLIMIT");

  private Mistakes() {}

  /**
   * Fails if there is one.
   *
   * @param outcome such as "Job not submitted."
   */
  static void refuse(List<Mistake> mistakes, Invocation call, String outcome) throws Complaint {
    if (mistakes.isEmpty()) {
      return;
    }
    Mistake mistake = mistakes.get(0);
    String words = words(mistake, call.command());
    throw words == null
        ? Lsf.failure(Submitting.explanation(mistake) + "\n" + outcome)
        : Submitting.complaint(call, Lsf.FAILED, words + ". " + outcome, mistake);
  }

  static Complaint of(Refusal refusal, Invocation call, String outcome) {
    return Submitting.complaint(
        call, Lsf.FAILED, Refusals.words(refusal) + ". " + outcome, refusal);
  }

  /** Null where Openlava had no words for it. */
  private static @Nullable String words(Mistake mistake, String command) {
    String option = mistake.option();
    return switch (mistake.kind()) {
      case UNKNOWN_OPTION -> Lsf.WORDING.unknown(command, option).text() + "\n";
      case MISSING_VALUE -> Lsf.WORDING.lacksValue(command, option).text() + "\n";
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
    return switch (option) {
      case "-W" -> value + ": Bad RUNLIMIT specification";
      case "-c" -> value + ": Bad CPULIMIT specification";
      case "-b", "-t" -> value + ": Bad time specification";
      case "-n" -> "The number of processors must be a positive integer";
      case "-R" -> Refusals.BAD_REQUIREMENT;
      default ->
          SIZE_NAMES.containsKey(option)
              ? value + ": " + SIZE_NAMES.get(option) + " value should be a positive integer"
              : null;
    };
  }
}
