package org.qferry.dialects.script.options;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option.Arity;
import org.qferry.model.Bytes;

/** Arguments told apart into options and operands, by one command's rules. */
public final class Getopt {
  /** How a command finds its options. */
  public enum Style {
    /**
     * Clusters of letters and long names, before or after the operands, as GNU getopt has it. A
     * name such as {@code -noheader} beats the letters in it.
     */
    ANYWHERE,
    /** The same, but the first operand ends them. */
    LEADING,
    /** Names of one or more letters after one dash; the first operand ends them. */
    LONGEST_NAME
  }

  private static final int LONGEST_NAME = 16;

  private final OptionTable table;
  private final Iterator<Argument> rest;
  private final List<GivenOption> options = new ArrayList<>();
  private final List<Argument> operands = new ArrayList<>();
  private final List<Mistake> mistakes = new ArrayList<>();

  private Getopt(OptionTable table, List<Argument> arguments) {
    this.table = table;
    this.rest = arguments.iterator();
  }

  public static Getopt of(OptionTable table, Style style, List<Argument> arguments) {
    Getopt getopt = new Getopt(table, arguments);
    while (getopt.rest.hasNext()) {
      getopt.take(getopt.rest.next(), style);
    }
    return getopt;
  }

  public List<GivenOption> options() {
    return options;
  }

  public List<Argument> operands() {
    return operands;
  }

  public List<Mistake> mistakes() {
    return mistakes;
  }

  /** On a command line, a word with a typographic dash would be taken for the script. */
  CommandLine asCommandLine() {
    List<Mistake> all = new ArrayList<>(mistakes);
    operands.stream()
        .limit(1)
        .filter(Argument::hasTypographicDash)
        .forEach(word -> all.add(word.dashMistake()));
    return new CommandLine(
        List.copyOf(options), operands.stream().map(Argument::text).toList(), List.copyOf(all));
  }

  private void take(Argument word, Style style) {
    String raw = word.text().raw();
    if (raw.equals("--")) {
      rest.forEachRemaining(operands::add);
    } else if (!raw.startsWith("-") || raw.length() == 1) {
      operands.add(word);
      if (style != Style.ANYWHERE) {
        rest.forEachRemaining(operands::add);
      }
    } else if (word.hasTypographicDash()) {
      mistakes.add(word.dashMistake());
    } else if (style == Style.LONGEST_NAME) {
      longestName(word, raw);
    } else if (raw.startsWith("--")) {
      longOption(word, raw);
    } else {
      cluster(word, raw);
    }
  }

  private void longOption(Argument word, String raw) {
    int equals = raw.indexOf('=');
    String name = equals < 0 ? raw : raw.substring(0, equals);
    String typed = word.text().text();
    List<Option> candidates = table.meantBy(name);
    String names = candidates.stream().map(Option::name).collect(joining(" "));
    if (candidates.isEmpty()) {
      unknown(word, typed);
    } else if (candidates.size() > 1) {
      refuse(ScriptCode.AMBIGUOUS_OPTION, typed, names, word, name + " could be any of " + names);
    } else if (equals >= 0
        && candidates.get(0).arity() == Arity.NONE
        && !table.isUnsupported(candidates.get(0))) {
      refuse(ScriptCode.UNEXPECTED_VALUE, names, typed, word, names + " takes no value");
    } else {
      Optional<String> value =
          equals < 0 ? Optional.empty() : Optional.of(raw.substring(equals + 1));
      add(candidates.get(0), name, word, value);
    }
  }

  private void cluster(Argument word, String raw) {
    for (int at = 1; at < raw.length(); at++) {
      String letters = "-" + raw.substring(at, Math.min(raw.length(), at + LONGEST_NAME));
      String spelling = table.spelled(letters).isPresent() ? letters : letters.substring(0, 2);
      Optional<Option> option = table.spelled(spelling);
      if (option.isEmpty()) {
        unknown(word, "-" + Bytes.ofRaw(raw.substring(at)).text().charAt(0));
        return;
      } else if (option.get().arity() != Arity.NONE || spelling.length() > 2) {
        add(option.get(), spelling, word, joined(raw, at + spelling.length() - 1));
        return;
      }
      add(option.get(), spelling, word, Optional.empty());
    }
  }

  private void longestName(Argument word, String raw) {
    for (int end = Math.min(raw.length(), LONGEST_NAME); end > 1; end--) {
      Optional<Option> option = table.spelled(raw.substring(0, end));
      // Only a one-letter option can have its value joined on: -Jname, and so -output is -o utput.
      if (option.isPresent()
          && (end == raw.length() || (end == 2 && option.get().arity() != Arity.NONE))) {
        add(option.get(), raw.substring(0, end), word, joined(raw, end));
        return;
      }
    }
    unknown(word, word.text().text());
  }

  private static Optional<String> joined(String raw, int from) {
    return from < raw.length() ? Optional.of(raw.substring(from)) : Optional.empty();
  }

  private void add(Option option, String spelling, Argument word, Optional<String> joined) {
    String name = option.name();
    if (table.isUnsupported(option)) {
      refuse(ScriptCode.NOT_ACTED_ON, name, spelling, word, spelling + " is not supported");
    } else if (joined.isPresent() || option.arity() != Arity.ONE) {
      options.add(new GivenOption(name, joined.map(Bytes::ofRaw), word.origin()));
    } else if (rest.hasNext()) {
      Argument value = rest.next();
      options.add(new GivenOption(name, Optional.of(value.text()), word.through(value)));
    } else {
      refuse(ScriptCode.MISSING_VALUE, name, spelling, word, name + " needs a value");
    }
  }

  private void unknown(Argument word, String spelling) {
    refuse(ScriptCode.UNKNOWN_OPTION, spelling, "", word, "there is no option " + spelling);
  }

  private void refuse(ScriptCode kind, String option, String value, Argument word, String message) {
    mistakes.add(Mistake.of(kind, option, value, word.origin(), message));
  }
}
