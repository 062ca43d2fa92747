package org.qferry.dialects.script;

import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;

/**
 * An error as facts, for a command that must word it as the old program did. A fact that does not
 * apply is empty.
 *
 * @param option its main spelling; for an unknown or ambiguous one, as it was typed
 * @param resource the resource of {@code -l}, the attribute of {@code -W}, or in a conflict the
 *     other option
 * @param value the offending text; of an option that is misused, the option as it was typed
 */
public record Mistake(
    ScriptCode kind, String option, String resource, String value, Diagnostic diagnostic) {
  public static Mistake of(
      ScriptCode kind, String option, String value, Origin place, String message) {
    return new Mistake(kind, option, "", value, kind.error(place, message));
  }

  public Mistake about(String resource) {
    return new Mistake(kind, option, resource, value, diagnostic);
  }

  public Mistake withRemedy(String advice) {
    return new Mistake(kind, option, resource, value, diagnostic.withRemedy(advice));
  }

  public static Mistake of(ScriptCode kind, GivenOption given, String message) {
    return of(kind, given.name(), given.text(), given.origin(), message);
  }
}
