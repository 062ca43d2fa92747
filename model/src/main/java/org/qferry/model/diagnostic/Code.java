package org.qferry.model.diagnostic;

import java.util.Locale;
import java.util.Optional;
import org.qferry.model.source.Origin;

/** A kind of finding. Each area lists its own in an enum that implements this. */
public interface Code {
  /** The enum constant's name. Users search and filter by it, so it never changes. */
  String name();

  /** One sentence on what the finding means, for the manual. */
  String meaning();

  /** As printed: {@code en-dash}. */
  default String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  default Diagnostic error(Origin place, String message) {
    return new Diagnostic(id(), Severity.ERROR, place, message, Optional.empty());
  }

  default Diagnostic warning(Origin place, String message) {
    return new Diagnostic(id(), Severity.WARNING, place, message, Optional.empty());
  }

  default Diagnostic note(Origin place, String message) {
    return new Diagnostic(id(), Severity.NOTE, place, message, Optional.empty());
  }
}
