package org.qferry.model.site.policy;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The jobs that a rule counts together: those that match every name in it.
 *
 * @param names a name or {@link #EACH} for each dimension that the rule tells apart
 */
public record Scope(Map<Dimension, String> names) {
  /** Each one by itself, except those that a like rule names. */
  public static final String EACH = "*";

  /** What jobs are told apart by. */
  public enum Dimension {
    USER,
    /** One of the site's user groups, or else a Unix group. */
    GROUP,
    ACCOUNT,
    QOS,
    QUEUE,
    HOST
  }

  public Scope {
    names = Collections.unmodifiableMap(new TreeMap<>(names));
  }

  public static Scope of(Dimension dimension, String name) {
    return new Scope(Map.of(dimension, name));
  }

  public Scope and(Dimension dimension, String name) {
    return and(of(dimension, name));
  }

  /** With the other's names, where both have a dimension. */
  public Scope and(Scope other) {
    Map<Dimension, String> both = new HashMap<>(names);
    both.putAll(other.names);
    return new Scope(both);
  }

  public Optional<String> name(Dimension dimension) {
    return Optional.ofNullable(names.get(dimension));
  }

  /** Whether it has these dimensions and no other. */
  public boolean isBy(Dimension... dimensions) {
    return names.keySet().equals(Set.of(dimensions));
  }

  /** Itself and the scopes that have "each" for some of its names, the narrowest first. */
  public List<Scope> andWider() {
    List<Scope> scopes = new ArrayList<>(List.of(this));
    names.forEach(
        (dimension, name) -> {
          if (!name.equals(EACH)) {
            List.copyOf(scopes).forEach(scope -> scopes.add(scope.and(dimension, EACH)));
          }
        });
    scopes.sort(
        Comparator.comparingInt(scope -> Collections.frequency(scope.names.values(), EACH)));
    return scopes;
  }

  /** For people: {@code each user and queue short}. */
  @Override
  public String toString() {
    return names.entrySet().stream()
        .map(
            part -> {
              String kind = part.getKey().name().toLowerCase(Locale.ROOT);
              return part.getValue().equals(EACH) ? "each " + kind : kind + " " + part.getValue();
            })
        .collect(joining(" and "));
  }
}
