package org.qferry.shims.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.script.KnownOption;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;

/**
 * The options of a command that does not describe a job, read as GNU getopt would: clustered, with
 * values glued on or apart, before or after the operands, long ones shortened.
 */
public final class OptionTable {
  private final Map<String, Entry> bySpelling = new LinkedHashMap<>();
  private final Wording wording;

  private record Entry(String name, boolean takesValue, boolean isActedOn) {}

  /** How a dialect complains. {@code option} is as typed, with its dashes. */
  public interface Wording {
    Complaint unknown(String command, String option);

    Complaint lacksValue(String command, String option);

    /** The exit status for a wrong use. */
    int status();
  }

  /**
   * Options are written like {@code -u|--user=}: spellings, and {@code =} if it takes a value. The
   * first spelling is its name. Whole words such as {@code -noheader} are allowed.
   *
   * @param notActedOn options that the old command had, which are refused rather than ignored
   */
  public OptionTable(Wording wording, String actedOn, String notActedOn) {
    this.wording = wording;
    add(actedOn, true);
    add(notActedOn, false);
  }

  private void add(String options, boolean isActedOn) {
    for (String option : options.isBlank() ? new String[0] : options.strip().split("\\s+")) {
      String[] spellings = option.replace("=", "").split("\\|");
      for (String spelling : spellings) {
        bySpelling.put(spelling, new Entry(spellings[0], option.endsWith("="), isActedOn));
      }
    }
  }

  public Options parse(Invocation call) throws Complaint {
    Map<String, List<String>> given = new LinkedHashMap<>();
    List<String> operands = new ArrayList<>();
    Deque<String> words = new ArrayDeque<>(call.words());
    while (!words.isEmpty()) {
      String word = words.pop();
      if (word.equals("--")) {
        operands.addAll(words);
        words.clear();
      } else if (word.length() < 2 || !word.startsWith("-")) {
        operands.add(word);
      } else {
        take(call.command(), word, words, given);
      }
    }
    return new Options(given, operands);
  }

  private void take(
      String command, String word, Deque<String> rest, Map<String, List<String>> given)
      throws Complaint {
    boolean isLong = word.startsWith("--");
    String spelling =
        isLong ? word.split("=", 2)[0] : bySpelling.containsKey(word) ? word : word.substring(0, 2);
    Entry entry =
        lookUp(spelling).orElseThrow(() -> wording.unknown(command, isLong ? word : spelling));
    if (!entry.isActedOn()) {
      throw new Complaint(
          wording.status(), command + ": qferry does not support the option " + spelling);
    }
    String glued = word.substring(spelling.length());
    String value = "";
    if (!entry.takesValue() && !glued.isEmpty()) {
      if (isLong) {
        throw wording.unknown(command, word);
      }
      rest.push("-" + glued);
    } else if (!glued.isEmpty()) {
      value = isLong ? glued.substring(1) : glued;
    } else if (entry.takesValue()) {
      value =
          Optional.ofNullable(rest.poll()).orElseThrow(() -> wording.lacksValue(command, spelling));
    }
    given.computeIfAbsent(entry.name(), name -> new ArrayList<>()).add(value);
  }

  private Optional<Entry> lookUp(String spelling) {
    if (bySpelling.containsKey(spelling) || !spelling.startsWith("--")) {
      return Optional.ofNullable(bySpelling.get(spelling));
    }
    List<Entry> starting =
        bySpelling.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(spelling))
            .map(Map.Entry::getValue)
            .distinct()
            .toList();
    return starting.size() == 1 ? Optional.of(starting.get(0)) : Optional.empty();
  }

  public List<KnownOption> options() {
    return bySpelling.values().stream()
        .distinct()
        .map(
            entry ->
                new KnownOption(
                    bySpelling.keySet().stream()
                        .filter(spelling -> entry.equals(bySpelling.get(spelling)))
                        .toList(),
                    entry.takesValue(),
                    entry.isActedOn() ? KnownOption.Effect.ACTED_ON : KnownOption.Effect.REFUSED))
        .toList();
  }

  /** One line that names every option that works. */
  public String synopsis() {
    return bySpelling.values().stream()
        .distinct()
        .filter(Entry::isActedOn)
        .map(entry -> "[" + entry.name() + (entry.takesValue() ? " VALUE]" : "]"))
        .collect(joining(" "));
  }
}
