package org.qferry.model.request.value;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/**
 * Which variables a job gets from its submitter.
 *
 * @param all the whole environment, less {@code except}
 * @param named given on top of that
 */
public record Export(boolean all, List<Named> named, List<String> except) {
  public static final Export ALL = new Export(true, List.of(), List.of());
  public static final Export NONE = new Export(false, List.of(), List.of());

  public Export {
    named = List.copyOf(named);
    except = List.copyOf(except);
  }

  /** With no value, the submitter's own. */
  public record Named(String name, Optional<Bytes> value) {}

  public Environment from(Environment submitters) {
    Environment exported = submitters.keeping(name -> all && !except.contains(name));
    List<Bytes> given = new ArrayList<>();
    for (Named variable : named) {
      variable
          .value()
          .or(() -> submitters.bytes(variable.name()))
          .ifPresent(value -> given.add(Bytes.of(variable.name() + "=").plus(value)));
    }
    // Of two values for one name, the later counts.
    Collections.reverse(given);
    return exported.overlaidWith(Environment.of(given));
  }
}
