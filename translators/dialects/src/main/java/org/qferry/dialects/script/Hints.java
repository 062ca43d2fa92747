package org.qferry.dialects.script;

import java.util.List;
import org.qferry.model.Dialect;
import org.qferry.model.text.ClassResource;

/**
 * What may be left undone, because it does not change what a job computes. Whatever else qferry
 * cannot do keeps the job from being submitted.
 */
public final class Hints {
  /** Lists the names of options and resources that a job is to run without. */
  public static final String IGNORE_VARIABLE = "QFERRY_IGNORE";

  private static final List<Hint> ALL =
      ClassResource.read(Hints.class, "hints.txt")
          .text()
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" \\| ", 3))
          .map(cells -> new Hint(Dialect.valueOf(cells[0]), List.of(cells[1].split(" ")), cells[2]))
          .toList();

  /**
   * @param names of options, resources and parts of their values
   */
  public record Hint(Dialect dialect, List<String> names, String whyHarmless) {}

  private Hints() {}

  public static List<Hint> all() {
    return ALL;
  }

  public static boolean isHint(Dialect dialect, String name) {
    return ALL.stream().anyMatch(hint -> hint.dialect() == dialect && hint.names().contains(name));
  }
}
