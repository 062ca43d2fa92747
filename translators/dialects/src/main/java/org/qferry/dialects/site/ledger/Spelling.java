package org.qferry.dialects.site.ledger;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that was probably meant. */
public final class Spelling {
  private Spelling() {}

  /** The closest within two slips (one, in a short name), regardless of case. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String folded = typed.toLowerCase(Locale.ROOT);
    int least = typed.length() <= 4 ? 2 : 3;
    Optional<String> best = Optional.empty();
    for (String name : known) {
      if (Math.abs(name.length() - typed.length()) < least) {
        int slips = slips(folded, name.toLowerCase(Locale.ROOT));
        if (slips < least) {
          least = slips;
          best = Optional.of(name);
        }
      }
    }
    return best;
  }

  /** A remedy: the near name if there is one, or else the advice given. */
  public static String suggest(String typed, Collection<String> known, String otherwise) {
    return nearest(typed, known).map(name -> "Did you mean " + name + "?").orElse(otherwise);
  }

  /** Letters added, left out, changed, or swapped with their neighbour. */
  private static int slips(String a, String b) {
    int[] older = new int[b.length() + 1];
    int[] above = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int[] row = new int[b.length() + 1];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int changed = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(changed, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      older = above;
      above = row;
    }
    return above[b.length()];
  }
}
