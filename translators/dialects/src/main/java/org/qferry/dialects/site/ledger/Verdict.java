package org.qferry.dialects.site.ledger;

import static java.util.stream.Collectors.toSet;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A setting's fate, in words.
 *
 * @param text where it went, how it differs, or why it is gone; with no final full stop
 * @param remedy what an admin can do about it
 * @param changes the outcomes that it says may differ
 */
public record Verdict(Fate fate, String text, Optional<String> remedy, Set<Outcome> changes) {
  /** What verify compares. An approximation excuses a difference only in those that it names. */
  public enum Outcome {
    NODES,
    ADMISSION,
    DEFAULTS,
    PLACEMENT,
    LIMITS,
    /** Over how many nodes a job's CPUs may be spread. */
    SPREAD,
    /** Whether a job can have a node to itself. */
    EXCLUSIVE,
    /** What becomes of a preemptee that may not run again. */
    NOT_RERUNNABLE,
    /** Whether the jobs of a queue that may not preempt get a preemptee's CPUs. */
    OTHER_PREEMPTORS,
    /** Whether a hook's arguments for the session, limits and use are empty. */
    HOOK_ARGUMENTS,
    /** No approximation names it, so only a dropped setting excuses a difference. */
    OTHER
  }

  /** For a setting that asks for what happens anyway. */
  public static final Verdict SLURM_DEFAULT = carried("Slurm does the same by default");

  public static final Verdict ONLY_STATE = notApplicable("a state, not a setting");

  /** One line can stand for thousands of limits, each with a loss of its own. */
  private static final int LONGEST_TEXT = 1000;

  public static Verdict carried(String where) {
    return new Verdict(Fate.CARRIED, where, Optional.empty(), Set.of());
  }

  public static Verdict approximated(String how, Outcome... changes) {
    return new Verdict(Fate.APPROXIMATED, how, Optional.empty(), Set.of(changes));
  }

  public static Verdict notApplicable(String why) {
    return new Verdict(Fate.NOT_APPLICABLE, why, Optional.empty(), Set.of());
  }

  public static Verdict dropped(String why, String remedy) {
    return new Verdict(Fate.DROPPED, why, Optional.of(remedy), Set.of(Outcome.values()));
  }

  public Verdict withRemedy(String advice) {
    return new Verdict(fate, text, Optional.of(advice), changes);
  }

  /** A setting with several effects is as badly off as the worst, and has every loss said. */
  Verdict orWorse(Verdict other) {
    Verdict worse = other.fate.compareTo(fate) > 0 ? other : this;
    Verdict lesser = other.fate.compareTo(fate) > 0 ? this : other;
    Set<Outcome> both = Stream.concat(changes.stream(), other.changes.stream()).collect(toSet());
    if (lesser.fate.compareTo(Fate.CARRIED) <= 0
        || worse.text.contains(lesser.text)
        || worse.text.length() > LONGEST_TEXT) {
      return new Verdict(worse.fate, worse.text, worse.remedy, both);
    }
    return new Verdict(
        worse.fate,
        worse.text + "; also, " + lesser.text,
        Stream.concat(worse.remedy.stream(), lesser.remedy.stream())
            .reduce((first, second) -> first.contains(second) ? first : first + " " + second),
        both);
  }
}
