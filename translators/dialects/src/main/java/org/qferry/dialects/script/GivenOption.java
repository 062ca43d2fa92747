package org.qferry.dialects.script;

import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/**
 * An option as somebody gave it: in a directive, a variable or a command line.
 *
 * @param name the option's main spelling, whichever was used: {@code -l}, {@code --time}
 */
public record GivenOption(String name, Optional<Bytes> value, Origin origin) {
  /** Empty for a flag. */
  public String text() {
    return value.map(Bytes::text).orElse("");
  }

  /** The place of a byte of the value, as nearly as quoting lets it be told. */
  public Origin originAt(int offset) {
    if (!(origin instanceof Span span) || value.isEmpty() || offset > value.get().length()) {
      return origin;
    }
    String line = span.lineText();
    int valueAt = line.indexOf(text(), span.column());
    if (valueAt < 0) {
      return origin;
    }
    int at = Math.min(line.length(), valueAt + value.get().slice(0, offset).text().length());
    int start = span.startByte() + Bytes.of(line.substring(span.column() - 1, at)).length();
    return new Span(
        span.path(), span.line(), at + 1, Math.min(start, span.endByte()), span.endByte(), line);
  }

  @Override
  public String toString() {
    return value.isEmpty() ? name : name + (name.startsWith("--") ? "=" : " ") + text();
  }

  public static GivenOption of(String name, String value, Origin origin) {
    return new GivenOption(name, Optional.of(Bytes.of(value)), origin);
  }

  /** The option that a variable stands for, if that is set. */
  public static Optional<GivenOption> of(String name, Environment environment, String variable) {
    return environment
        .bytes(variable)
        .map(value -> new GivenOption(name, Optional.of(value), new Origin.Variable(variable)));
  }
}
