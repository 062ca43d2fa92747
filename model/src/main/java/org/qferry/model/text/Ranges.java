package org.qferry.model.text;

import java.util.ArrayList;
import java.util.List;

/** Writes rising numbers with their runs joined. */
public final class Ranges {
  private Ranges() {}

  /** {@code 0-3,8}. */
  public static String of(List<Integer> rising) {
    return String.join(",", runs(rising));
  }

  /** {@code 0-3} and {@code 8}. */
  public static List<String> runs(List<Integer> rising) {
    List<String> runs = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= rising.size(); to++) {
      if (to == rising.size() || rising.get(to) != rising.get(to - 1) + 1) {
        runs.add(rising.get(from) + (to - from > 1 ? "-" + rising.get(to - 1) : ""));
        from = to;
      }
    }
    return runs;
  }
}
