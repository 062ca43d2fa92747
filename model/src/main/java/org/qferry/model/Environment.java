package org.qferry.model;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process's variables, in order, with names and values kept byte for byte. */
public final class Environment {
  public static final Environment EMPTY = new Environment(Map.of());

  /** Names and values as {@link Bytes#raw()} gives them. */
  private final Map<String, String> variables;

  private Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  /** From {@code NAME=value} entries. Of two with one name the first counts, as in getenv(3). */
  public static Environment of(List<Bytes> entries) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Bytes entry : entries) {
      String raw = entry.raw();
      int equals = raw.indexOf('=');
      if (equals > 0) {
        variables.putIfAbsent(raw.substring(0, equals), raw.substring(equals + 1));
      }
    }
    return new Environment(variables);
  }

  public static Environment of(Map<String, String> text) {
    return of(
        text.entrySet().stream().map(e -> Bytes.of(e.getKey() + "=" + e.getValue())).toList());
  }

  /** The inverse of {@link #block()}. */
  public static Environment ofBlock(Bytes block) {
    return of(Stream.of(block.raw().split("\0")).map(Bytes::ofRaw).toList());
  }

  /** The entries, each ended by NUL, as in {@code /proc/PID/environ}. */
  public Bytes block() {
    return Bytes.ofRaw(entries().stream().map(entry -> entry.raw() + "\0").collect(joining()));
  }

  public Optional<Bytes> bytes(String name) {
    return Optional.ofNullable(variables.get(Bytes.of(name).raw())).map(Bytes::ofRaw);
  }

  public Optional<String> get(String name) {
    return bytes(name).map(Bytes::text);
  }

  public Environment with(String name, Bytes value) {
    return overlaidWith(new Environment(Map.of(Bytes.of(name).raw(), value.raw())));
  }

  public Environment with(String name, String value) {
    return with(name, Bytes.of(value));
  }

  public Environment overlaidWith(Environment other) {
    Map<String, String> both = new LinkedHashMap<>(variables);
    both.putAll(other.variables);
    return new Environment(both);
  }

  public Environment keeping(Predicate<String> wantedName) {
    Map<String, String> kept = new LinkedHashMap<>(variables);
    kept.keySet().removeIf(name -> !wantedName.test(Bytes.ofRaw(name).text()));
    return new Environment(kept);
  }

  /** The {@code NAME=value} entries. */
  public List<Bytes> entries() {
    return variables.entrySet().stream()
        .map(e -> Bytes.ofRaw(e.getKey() + "=" + e.getValue()))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Environment that && variables.equals(that.variables);
  }

  @Override
  public int hashCode() {
    return variables.hashCode();
  }

  /** Names only: values may be secrets, and this ends up in logs. */
  @Override
  public String toString() {
    return variables.keySet().toString();
  }
}
