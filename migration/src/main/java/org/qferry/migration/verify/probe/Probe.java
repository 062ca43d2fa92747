package org.qferry.migration.verify.probe;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;

/**
 * A job that tries a rule.
 *
 * @param logged options as a log has them, beside the wishes
 * @param rule the old site's settings that it was derived from
 */
public record Probe(
    Account user, Map<Wish, String> wishes, List<String> logged, List<Origin> rule) {
  /** One that asks for nothing. */
  public static Probe of(Account user) {
    return new Probe(user, Map.of(), List.of(), List.of());
  }

  public Probe with(Wish wish, Object value) {
    Map<Wish, String> more = new EnumMap<>(Wish.class);
    more.putAll(wishes);
    if (Wish.SIZES.contains(wish)) {
      more.keySet().removeAll(Wish.SIZES);
    }
    more.put(wish, value.toString());
    return new Probe(user, more, logged, rule);
  }

  public Probe by(Account other) {
    return new Probe(other, wishes, logged, rule);
  }

  public Probe trying(List<Origin> settings) {
    return new Probe(user, wishes, logged, settings);
  }

  public boolean has(Wish wish) {
    return wishes.containsKey(wish);
  }

  boolean canBeSaidIn(Dialect dialect) {
    return wishes.entrySet().stream()
        .noneMatch(wish -> wish.getKey().words(dialect, wish.getValue()).isEmpty());
  }

  /** For the dialect's submit command. */
  public List<String> options(Dialect dialect) {
    return Stream.concat(
            wishes.entrySet().stream()
                .flatMap(wish -> wish.getKey().words(dialect, wish.getValue()).stream()),
            logged.stream())
        .toList();
  }
}
