package org.qferry.scripts.call;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** What directives look like where they are text to a script. */
public final class Markers {
  public static final Pattern DIRECTIVE = Pattern.compile("#(?:PBS|BSUB)(?:[ \t]*-|[ \t]+\\$)");

  private Markers() {}

  /**
   * Refuses a script whose directives are not all in its text: a line that is just a variable may
   * be one, or may be empty and so not end the header.
   */
  public static void requireAllShown(Script script, TracedValues values) throws Uncertain {
    Unknowns unknowns = script.unknowns();
    for (String word : unknowns.in(script.raw())) {
      Uncertain.unless(
          values.of(word).stream().noneMatch(value -> DIRECTIVE.matcher(value).find()),
          word + " holds a directive");
    }
    Matcher line =
        Pattern.compile("(?m)^[ \t]*(#(?:PBS|BSUB)[ \t]+)?(" + unknowns.pattern() + ")[ \t]*$")
            .matcher(script.raw());
    while (line.find()) {
      Uncertain.unless(
          line.group(1) == null && !DIRECTIVE.matcher(script.raw()).find(line.end()),
          line.group(2) + " stands among its directives");
    }
  }
}
