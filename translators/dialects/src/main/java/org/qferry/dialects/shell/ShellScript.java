package org.qferry.dialects.shell;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.text.ClassResource;

/** Builds bash in which users' bytes are only ever data. */
public final class ShellScript {
  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^ *#(?!!| shellcheck).*\n");

  private final StringBuilder raw = new StringBuilder();

  /** One word that means exactly these bytes, as {@link Bytes#raw()} text. */
  public static String quote(Bytes text) {
    return "'" + text.raw().replace("'", "'\\''") + "'";
  }

  public static String quote(String text) {
    return quote(Bytes.of(text));
  }

  /** Lines of our own, with any words from {@link #quote}. */
  public ShellScript code(String lines) {
    raw.append(lines).append('\n');
    return this;
  }

  public ShellScript set(String name, Bytes value) {
    return code(name + "=" + quote(value));
  }

  public ShellScript set(String name, String value) {
    return set(name, Bytes.of(value));
  }

  /** Empty if absent. */
  public ShellScript set(String name, Optional<?> value) {
    return set(name, value.map(Object::toString).orElse(""));
  }

  /** Empty if false. */
  public ShellScript set(String name, boolean value) {
    return set(name, value ? "yes" : "");
  }

  public ShellScript setArray(String name, Stream<Bytes> values) {
    return code(values.map(ShellScript::quote).collect(joining(" ", name + "=(", ")")));
  }

  public Bytes toBytes() {
    return Bytes.ofRaw(raw.toString());
  }

  /**
   * A fixed part of a script, kept beside a class. Its comment lines are left out, since Slurm is
   * sent most of them with every job. So no line of a text in it may start with #.
   */
  public static String resource(Class<?> owner, String name) {
    return COMMENT_LINE.matcher(ClassResource.read(owner, name).raw()).replaceAll("");
  }
}
