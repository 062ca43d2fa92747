package org.qferry.dialects.site.ledger;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * A setting's fate, in words.
 *
 * @param text where it went, how it differs, or why it is gone; with no final full stop
 * @param remedy what an admin can do about it
 */
public record Verdict(Fate fate, String text, Optional<String> remedy) {
  /** For a setting that asks for what happens anyway. */
  public static final Verdict SLURM_DEFAULT = carried("Slurm does the same by default");

  public static final Verdict ONLY_STATE = notApplicable("a state, not a setting");

  /** One line can stand for thousands of limits, each with a loss of its own. */
  private static final int LONGEST_TEXT = 1000;

  public static Verdict carried(String where) {
    return new Verdict(Fate.CARRIED, where, Optional.empty());
  }

  public static Verdict approximated(String how) {
    return new Verdict(Fate.APPROXIMATED, how, Optional.empty());
  }

  public static Verdict notApplicable(String why) {
    return new Verdict(Fate.NOT_APPLICABLE, why, Optional.empty());
  }

  public static Verdict dropped(String why, String remedy) {
    return new Verdict(Fate.DROPPED, why, Optional.of(remedy));
  }

  public Verdict withRemedy(String advice) {
    return new Verdict(fate, text, Optional.of(advice));
  }

  /** A setting with several effects is as badly off as the worst, and has every loss said. */
  Verdict orWorse(Verdict other) {
    Verdict worse = other.fate.compareTo(fate) > 0 ? other : this;
    Verdict lesser = other.fate.compareTo(fate) > 0 ? this : other;
    if (lesser.fate.compareTo(Fate.CARRIED) <= 0
        || worse.text.contains(lesser.text)
        || worse.text.length() > LONGEST_TEXT) {
      return worse;
    }
    return new Verdict(
        worse.fate,
        worse.text + "; also, " + lesser.text,
        Stream.concat(worse.remedy.stream(), lesser.remedy.stream())
            .reduce((first, second) -> first.contains(second) ? first : first + " " + second));
  }
}
