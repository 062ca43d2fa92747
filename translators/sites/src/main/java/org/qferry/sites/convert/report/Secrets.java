package org.qferry.sites.convert.report;

import java.util.regex.Pattern;
import org.qferry.model.site.Written;

/** Keeps passwords and keys out of the reports, which are made to be passed round. */
final class Secrets {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?i)(pass(word)?|cskey|\\bkey)(\\s*=\\s*)\\S+");
  private static final Pattern NAME = Pattern.compile("(?i).*pass(word)?");

  private Secrets() {}

  static String hiddenIn(String text) {
    return text.indexOf('=') < 0 ? text : ASSIGNMENT.matcher(text).replaceAll("$1$3(hidden)");
  }

  static String valueOf(Written setting) {
    return NAME.matcher(setting.name()).matches() ? "(hidden)" : hiddenIn(setting.value());
  }
}
