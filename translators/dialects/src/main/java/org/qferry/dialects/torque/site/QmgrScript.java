package org.qferry.dialects.torque.site;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Carries out a dump of qmgr, or a list of its commands. */
final class QmgrScript {
  /** A command as a guide or a shell script has it: after the prompt, or as qmgr's argument. */
  private static final Pattern WRAPPED =
      Pattern.compile(
          "\\s*(?:Qmgr:\\s*(.*)|(?:sudo\\s+)?\\S*qmgr\\s+-c\\s*(?:\"(.*)\"|'(.*)')\\s*(?:#.*)?)",
          Pattern.DOTALL);

  private static final Pattern COMMAND_START =
      Pattern.compile("(?i)\\s*[acdsu]\\w*\\s+(q|s|n|queue|server|node)\\s");
  private static final Pattern BANNER = Pattern.compile("Max open servers: \\d+");

  private final ServerState server;
  private final Ledger ledger;
  private final Map<QmgrCommand.Target, List<String>> active =
      new EnumMap<>(QmgrCommand.Target.class);

  QmgrScript(ServerState server) {
    this.server = server;
    this.ledger = server.ledger();
  }

  void read(SourceFile file) {
    boolean isShellScript = file.namesInterpreter();
    for (Line whole : Line.of(file, Line.Comments.WHOLE_LINES)) {
      Matcher wrapped = WRAPPED.matcher(whole.raw());
      if (wrapped.matches()) {
        int group =
            IntStream.rangeClosed(1, 3)
                .filter(g -> wrapped.start(g) >= 0)
                .findFirst()
                .orElseThrow();
        run(whole.part(wrapped.start(group), wrapped.end(group)));
      } else if (isShellScript && !COMMAND_START.matcher(whole.raw()).lookingAt()) {
        ledger.enter("", "", whole.text(), "", whole.span());
        ledger.rule(whole.span(), Verdict.notApplicable("a shell command, not one of qmgr"));
      } else if (!BANNER.matcher(whole.text()).matches()) {
        run(whole);
      }
    }
  }

  private void run(Line line) {
    for (QmgrCommand command : line.parse(QmgrCommand::parse, ledger).orElse(List.of())) {
      command.target().ifPresent(target -> run(command, target, line));
    }
  }

  private void run(QmgrCommand command, QmgrCommand.Target target, Line line) {
    List<String> typed =
        command.names().stream().map(name -> name.text().split("@", -1)[0]).toList();
    List<String> names =
        target == QmgrCommand.Target.SERVER
            ? List.of("")
            : typed.isEmpty() ? active.getOrDefault(target, typed) : typed;
    Span whole = line.span(command.word());
    switch (command.verb()) {
      case ACTIVE -> active.put(target, typed);
      case CREATE, SET, UNSET, DELETE -> {
        if (names.isEmpty()
            || (command.verb() == QmgrCommand.Verb.SET && command.attributes().isEmpty())) {
          line.reject(whole, "expected a name, and then what to set", ledger);
        } else {
          names.forEach(name -> change(command, target, name, line));
        }
      }
      default -> {}
    }
  }

  private void change(QmgrCommand command, QmgrCommand.Target target, String name, Line line) {
    Span start = line.span(command.word().start(), command.word().start() + 1);
    if (command.verb() == QmgrCommand.Verb.DELETE) {
      ledger.enter(ServerState.section(target), name, "delete", "", start);
      ledger.rule(start, Verdict.carried("it is left out"));
      server.delete(target, name, start);
      return;
    }
    // A list may be one of several, so the object's create need not be in it.
    ServerState.Entity entity =
        command.verb() == QmgrCommand.Verb.CREATE || !server.has(target, name)
            ? server.declare(target, name, start)
            : server.get(target, name, start);
    for (QmgrCommand.Attribute attribute : command.attributes()) {
      Span place = line.span(attribute.name().start(), attribute.end());
      String key = attribute.name().text();
      if (command.verb() == QmgrCommand.Verb.UNSET) {
        entity.enter(key, "", place);
        ledger.rule(place, Verdict.carried("it is left unset"));
        entity.unset(key, place);
      } else if (attribute.value().isEmpty()) {
        ledger.reject(Rules.noValue(entity.enter(key, "", place)));
      } else {
        assign(entity, attribute, attribute.value().get(), place);
      }
    }
  }

  private void assign(
      ServerState.Entity entity, QmgrCommand.Attribute attribute, String value, Span place) {
    String key = attribute.name().text();
    Optional<Written> old = entity.get(key);
    boolean adds = attribute.operator() == QmgrCommand.Operator.ADD;
    if (attribute.operator() == QmgrCommand.Operator.ASSIGN || (adds && old.isEmpty())) {
      entity.set(key, value, place);
    } else if (old.isEmpty()) {
      entity.enter(key, value, place);
      ledger.rule(place, Verdict.notApplicable("there is nothing to take it from"));
    } else {
      entity.amend(
          old.get(), combined(old.get().value(), value, adds), entity.enter(key, value, place));
    }
  }

  private static String combined(String old, String change, boolean adds) {
    if (old.matches("-?[0-9]{1,18}") && change.matches("[0-9]{1,18}")) {
      return Long.toString(Long.parseLong(old) + (adds ? 1 : -1) * Long.parseLong(change));
    }
    if (adds) {
      return old + "," + change;
    }
    List<String> rest = new ArrayList<>(SettingValues.names(old));
    rest.removeAll(SettingValues.names(change));
    return String.join(",", rest);
  }
}
