package org.qferry.sites.convert.output;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The oldest release of Slurm that the new files are for. */
public record Release(int year, int month) {
  /** What is written for it serves every later one too. */
  public static final Release OLDEST = new Release(22, 5);

  private static final Pattern NAME = Pattern.compile("([0-9]{2})\\.(0[1-9]|1[0-2])(\\.[0-9]+)?");

  /**
   * @throws IllegalArgumentException unless it is such as {@code 24.11} or {@code 24.11.5}, and not
   *     before {@link #OLDEST}
   */
  public static Release parse(String text) {
    Matcher name = NAME.matcher(text);
    if (name.matches()) {
      Release release =
          new Release(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2)));
      if (release.isAtLeast(OLDEST.year, OLDEST.month)) {
        return release;
      }
    }
    throw new IllegalArgumentException("expected a release of Slurm from 22.05 on, such as 24.11");
  }

  public boolean isAtLeast(int otherYear, int otherMonth) {
    return year * 12 + month >= otherYear * 12 + otherMonth;
  }
}
