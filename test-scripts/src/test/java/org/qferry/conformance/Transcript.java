package org.qferry.conformance;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file in cram's format: commands, each with what it prints. Its strings hold a byte in each
 * char. A line with {@code (re)} or {@code (glob)} is taken as it stands.
 */
final class Transcript {
  private static final Pattern STEP =
      Pattern.compile("(?md)^  \\$ (.*\n(?:  > .*\n)*)((?:  (?!\\$ ).*\n)*)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|[tr\\\\])");

  private final String salt = UUID.randomUUID().toString();
  private final List<String> commands = new ArrayList<>();
  private final List<String> outputs = new ArrayList<>();

  Transcript(String text) {
    for (Matcher step = STEP.matcher(text); step.find(); ) {
      commands.add(step.group(1).replace("\n  > ", "\n"));
      outputs.add(
          Pattern.compile("\n")
              .splitAsStream(step.group(2))
              .filter(line -> !line.isEmpty())
              .map(line -> unescaped(line.substring(2)) + "\n")
              .collect(joining()));
    }
  }

  private static String unescaped(String line) {
    if (!line.endsWith(" (esc)")) {
      return line;
    }
    return ESCAPE
        .matcher(line.substring(0, line.length() - " (esc)".length()))
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    switch (escape.group(1)) {
                      case "t" -> "\t";
                      case "r" -> "\r";
                      case "\\" -> "\\";
                      default ->
                          Character.toString(Integer.parseInt(escape.group(1).substring(1), 16));
                    }));
  }

  /** The commands, for one shell. Each is followed by one that prints its status. */
  String script() {
    return commands.stream().map(command -> command + "echo " + salt + " $?\n").collect(joining());
  }

  /** The commands with what the real system printed. */
  String recorded() {
    return session(outputs);
  }

  /** The commands with what {@link #script} has printed. */
  String replayed(String output) {
    List<String> printed = new ArrayList<>();
    Matcher end = Pattern.compile(salt + " (\\d+)\n").matcher(output);
    int at = 0;
    for (; end.find(); at = end.end()) {
      String text = output.substring(at, end.start());
      printed.add(
          text
              + (text.isEmpty() || text.endsWith("\n") ? "" : " (no-eol)\n")
              + (end.group(1).equals("0") ? "" : "[" + end.group(1) + "]\n"));
    }
    return session(printed) + output.substring(at);
  }

  private String session(List<String> printed) {
    StringBuilder text = new StringBuilder();
    for (int step = 0; step < printed.size(); step++) {
      text.append("$ ").append(commands.get(step)).append(printed.get(step));
    }
    return text.toString();
  }
}
