package org.qferry.dialects.site.ledger;

import java.util.Optional;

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

  /** A setting with several effects is as badly off as the worst of them. */
  Verdict orWorse(Verdict other) {
    return other.fate.compareTo(fate) > 0 ? other : this;
  }
}
