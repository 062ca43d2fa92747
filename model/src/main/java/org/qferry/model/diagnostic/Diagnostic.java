package org.qferry.model.diagnostic;

import java.util.Collection;
import java.util.Optional;
import org.qferry.model.source.Origin;

/**
 * One finding. Make it with {@link Code#error}, {@link Code#warning} or {@link Code#note}.
 *
 * @param message the cause, in the user's terms, with no final full stop
 * @param remedy what to do about it
 */
public record Diagnostic(
    String code, Severity severity, Origin place, String message, Optional<String> remedy) {
  public Diagnostic withRemedy(String advice) {
    return new Diagnostic(code, severity, place, message, Optional.of(advice));
  }

  public boolean is(Code kind) {
    return code.equals(kind.id());
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** 0 when clean (notes allowed), 1 with warnings, 2 with errors. */
  public static int exitStatus(Collection<Diagnostic> findings) {
    return findings.stream()
        .mapToInt(
            finding ->
                switch (finding.severity) {
                  case NOTE -> 0;
                  case WARNING -> 1;
                  case ERROR -> 2;
                })
        .max()
        .orElse(0);
  }
}
