package org.qferry.dialects.script.options;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.Option.Arity;
import org.qferry.dialects.script.options.Option.Parser;
import org.qferry.dialects.script.options.Option.Repeat;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Key;

/**
 * A command's options, for its directives and its command line alike. It is filled once and then
 * only read. A row's spellings are parted by {@code |}, main one first, and rows by blanks.
 */
public final class SubmitOptionTable {
  /** For an option that the command itself looks at, or that is read together with others. */
  public static final Action READ_ELSEWHERE = (job, given) -> {};

  private final NavigableMap<String, Option> bySpelling = new TreeMap<>();
  private final Map<String, KnownOption> known = new LinkedHashMap<>();
  private final Set<String> later = new HashSet<>();

  public SubmitOptionTable add(String rows, Arity arity, Repeat repeat, Action action) {
    for (String row : rows.split(" +")) {
      String[] spellings = row.split("\\|");
      Option option = new Option(spellings[0], arity, repeat, action);
      known.put(
          option.name(),
          new KnownOption(List.of(spellings), arity == Arity.ONE, KnownOption.Effect.ACTED_ON));
      for (String spelling : spellings) {
        if (bySpelling.put(spelling, option) != null) {
          throw new IllegalArgumentException("listed twice: " + spelling);
        }
      }
    }
    return this;
  }

  public SubmitOptionTable value(String rows, Action action) {
    return add(rows, Arity.ONE, Repeat.LAST, action);
  }

  public <T> SubmitOptionTable value(String rows, Key<JobRequest, T> key, Parser<T> parser) {
    return value(rows, sets(key, parser));
  }

  public SubmitOptionTable flag(String rows, Action action) {
    return add(rows, Arity.NONE, Repeat.LAST, action);
  }

  public <T> SubmitOptionTable flag(String rows, Key<JobRequest, T> key, T value) {
    return flag(rows, sets(key, text -> value));
  }

  /** Options that are known by name and arity, so that they can be reported. */
  public SubmitOptionTable notActedOn(Arity arity, String rows) {
    add(rows, arity, Repeat.LAST, (job, given) -> job.notActedOn(given.origin(), given.toString()));
    return listedAs(KnownOption.Effect.NONE, rows);
  }

  /** Options whose action refuses a job that is to run. */
  public SubmitOptionTable refused(Arity arity, String rows, Action action) {
    return add(rows, arity, Repeat.LAST, action).listedAs(KnownOption.Effect.REFUSED, rows);
  }

  private SubmitOptionTable listedAs(KnownOption.Effect effect, String rows) {
    for (String row : rows.split(" +")) {
      known.computeIfPresent(row.split("\\|")[0], (name, option) -> option.with(effect));
    }
    return this;
  }

  /** Marks options that a later release added. They take no abbreviation from an older one. */
  public SubmitOptionTable later(String names) {
    later.addAll(List.of(names.split(" +")));
    return this;
  }

  public boolean isLater(String name) {
    return later.contains(name);
  }

  public static <T> Action sets(Key<JobRequest, T> key, Parser<T> parser) {
    return (job, given) -> job.set(key, parser.parse(given.text()), given.origin());
  }

  /** In the order of the table. */
  List<KnownOption> options() {
    return List.copyOf(known.values());
  }

  public Optional<Option> spelled(String spelling) {
    return Optional.ofNullable(bySpelling.get(spelling));
  }

  /** The option so spelled or, failing that, all that begin so. */
  public List<Option> startingWith(String prefix) {
    return spelled(prefix)
        .map(List::of)
        .orElseGet(
            () ->
                bySpelling.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
                    .distinct()
                    .toList());
  }

  /** As {@link #startingWith}, but the later options count only if no older one fits. */
  List<Option> meantBy(String prefix) {
    List<Option> all = startingWith(prefix);
    List<Option> older = all.stream().filter(option -> !isLater(option.name())).toList();
    return older.isEmpty() ? all : older;
  }

  Option row(GivenOption given) {
    return spelled(given.name()).orElseThrow();
  }
}
