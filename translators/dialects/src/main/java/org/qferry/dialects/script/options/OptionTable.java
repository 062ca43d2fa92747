package org.qferry.dialects.script.options;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Hints;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.Option.Arity;
import org.qferry.dialects.script.options.Option.Parser;
import org.qferry.dialects.script.options.Option.Repeat;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Key;

/**
 * A command's options, for its command line and any directives alike. It is filled once and then
 * only read. A row's spellings are separated by {@code |}, main one first, and rows by blanks.
 */
public final class OptionTable {
  /** For an option that the command itself looks at, or that is read together with others. */
  public static final Action READ_ELSEWHERE = (job, given) -> {};

  private final NavigableMap<String, Option> bySpelling = new TreeMap<>();
  private final Map<String, KnownOption> known = new LinkedHashMap<>();

  private final Set<String> later = new HashSet<>();

  private final Set<String> submitOnly = new HashSet<>();

  private final Set<String> unsupported = new HashSet<>();

  private final Getopt.Style style;

  public OptionTable(Getopt.Style style) {
    this.style = style;
  }

  /**
   * Options that the command looks at itself. A row ends in {@code =} if it takes a value, and in
   * {@code ?} if one may be joined on.
   */
  public OptionTable plain(String rows) {
    for (String row : OptionValues.list(rows)) {
      Arity arity = row.endsWith("=") ? Arity.ONE : row.endsWith("?") ? Arity.OPTIONAL : Arity.NONE;
      add(
          arity == Arity.NONE ? row : row.substring(0, row.length() - 1),
          arity,
          Repeat.LAST,
          READ_ELSEWHERE);
    }
    return this;
  }

  /**
   * Options of the old command that are a mistake here, rather than ignored. As for {@link #plain}.
   */
  public OptionTable unsupported(String rows) {
    unsupported.addAll(names(rows));
    return plain(rows).listedAs(KnownOption.Effect.REFUSED, rows);
  }

  /**
   * Also takes the options of a submit command, unless a row here has their spelling. They are not
   * listed, but for those that are refused.
   */
  public OptionTable over(OptionTable submit, Predicate<KnownOption> refused) {
    for (KnownOption option : submit.options()) {
      if (refused.test(option) && !bySpelling.containsKey(option.name())) {
        unsupported(String.join("|", option.spellings()) + (option.takesValue() ? "=" : ""));
      }
    }
    submit.bySpelling.forEach(bySpelling::putIfAbsent);
    later.addAll(submit.later);
    return this;
  }

  /** Marks options that cannot be changed once the job is submitted. */
  public OptionTable submitOnly(String rows) {
    submitOnly.addAll(names(rows));
    return this;
  }

  public boolean isSubmitOnly(KnownOption option) {
    return submitOnly.contains(option.name());
  }

  boolean isUnsupported(Option option) {
    return unsupported.contains(option.name());
  }

  public OptionTable add(String rows, Arity arity, Repeat repeat, Action action) {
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

  public OptionTable value(String rows, Action action) {
    return add(rows, Arity.ONE, Repeat.LAST, action);
  }

  public <T> OptionTable value(String rows, Key<JobRequest, T> key, Parser<T> parser) {
    return value(rows, sets(key, parser));
  }

  public OptionTable flag(String rows, Action action) {
    return add(rows, Arity.NONE, Repeat.LAST, action);
  }

  public <T> OptionTable flag(String rows, Key<JobRequest, T> key, T value) {
    return flag(rows, sets(key, text -> value));
  }

  /** Options that qferry does not carry out. See {@link RequestDraft#notActedOn}. */
  public OptionTable notActedOn(Dialect dialect, Arity arity, String rows) {
    add(
        rows,
        arity,
        Repeat.LAST,
        (job, given) -> job.notActedOn(given.name(), given.origin(), given.toString()));
    for (String name : names(rows)) {
      listedAs(
          Hints.isHint(dialect, name) ? KnownOption.Effect.NONE : KnownOption.Effect.REFUSED, name);
    }
    return this;
  }

  /** Options whose action refuses a job that is to run. */
  public OptionTable refused(Arity arity, String rows, Action action) {
    return add(rows, arity, Repeat.LAST, action).listedAs(KnownOption.Effect.REFUSED, rows);
  }

  /** Says what the manual is to show of these rows. */
  public OptionTable listedAs(KnownOption.Effect effect, String rows) {
    names(rows)
        .forEach(name -> known.computeIfPresent(name, (same, option) -> option.with(effect)));
    return this;
  }

  private static List<String> names(String rows) {
    return OptionValues.list(rows).stream().map(row -> row.split("[|=?]")[0]).toList();
  }

  /** Marks options that a later release added. They take no abbreviation from an older one. */
  public OptionTable later(String rows) {
    later.addAll(names(rows));
    return this;
  }

  public boolean isLater(String name) {
    return later.contains(name);
  }

  public static <T> Action sets(Key<JobRequest, T> key, Parser<T> parser) {
    return (job, given) -> job.set(key, parser.parse(given.text()), given);
  }

  /** For a point in time, which may be written relative to now. */
  public static Action setsTime(Key<JobRequest, Instant> key, Option.TimeParser parser) {
    return (job, given) -> job.set(key, parser.parse(given.text(), job.context().now()), given);
  }

  /** Gives a value that cannot be read a more exact code than {@code BAD_VALUE}. */
  public static Action failingAs(ScriptCode kind, Action action) {
    return (job, given) -> job.attempt(given, kind, action);
  }

  /** In the order of the table. */
  public List<KnownOption> options() {
    return List.copyOf(known.values());
  }

  public CommandLine parse(List<Bytes> arguments) {
    return Getopt.of(this, style, Argument.ofCommand(arguments)).asCommandLine();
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
