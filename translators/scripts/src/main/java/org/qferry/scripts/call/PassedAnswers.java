package org.qferry.scripts.call;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;

/**
 * The commands of a script whose answers, as job ids, may go further than to a dependency, to the
 * scheduler's commands or into a message.
 */
public final class PassedAnswers {
  private static final Pattern TAKES_ANY_ID = Pattern.compile("q(del|stat|hold|rls)|\\[\\[?|test");
  private static final Pattern DEPENDENCY = Pattern.compile("depend=|\\bafter(ok|any|notok|start)");

  private final BitSet inPassedValues = new BitSet();

  public PassedAnswers(Script script) {
    String raw = script.raw();
    NavigableMap<Integer, String> uses = new TreeMap<>();
    script.syntax().variables().stream()
        .filter(name -> !raw.startsWith("%%.", name.end()))
        .forEach(name -> uses.put(name.start(), name.in(raw)));

    BitSet harmless = new BitSet();
    Map<String, List<Range>> assignments = new HashMap<>();
    for (VariableAssignment each : script.syntax().assignments()) {
      Range value = each.value().map(word -> word.range()).orElse(each.range());
      assignments.computeIfAbsent(each.name(), any -> new ArrayList<>()).add(value);
      harmless.set(value.start(), value.end());
    }
    for (ShellCommand command : script.syntax().commands()) {
      boolean takesAnyId = command.isMessage() || TAKES_ANY_ID.matcher(command.name()).matches();
      script
          .stretchesOf(command)
          .forEach(text -> harmless.set(text.start(), text.end(), takesAnyId));
    }
    DEPENDENCY
        .matcher(raw)
        .results()
        .forEach(start -> harmless.set(start.start(), endOfWord(raw, start.end())));

    Set<String> passed = new HashSet<>();
    Deque<String> open = new ArrayDeque<>();
    uses.forEach(
        (offset, name) -> {
          if (!harmless.get(offset)) {
            open.add(name);
          }
        });
    while (!open.isEmpty()) {
      String name = open.remove();
      for (Range value :
          passed.add(name) ? assignments.getOrDefault(name, List.of()) : List.<Range>of()) {
        inPassedValues.set(value.start(), value.end());
        if (!DEPENDENCY.matcher(value.in(raw)).find()) {
          open.addAll(uses.subMap(value.start(), value.end()).values());
        }
      }
    }
  }

  private static int endOfWord(String raw, int from) {
    int end = from;
    while (end < raw.length() && !Character.isWhitespace(raw.charAt(end))) {
      end++;
    }
    return end;
  }

  /** One that is piped on goes wherever its filter's answer does, and is not counted. */
  public boolean include(ShellCommand call) {
    return call.output() instanceof ShellCommand.ToFile
        || (call.output() instanceof ShellCommand.ToSubstitution
            && inPassedValues.get(call.start()));
  }
}
