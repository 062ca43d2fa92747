package org.qferry.shims.torque.admin;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.grammars.site.QmgrCommand.Verb;
import org.qferry.model.Bytes;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.TorqueIds;

/**
 * {@code qmgr}: reads commands, from {@code -c} or a line at a time, and hands each to a printer or
 * an editor.
 */
public final class Qmgr {

  private static final int LONGEST_COMMAND = 1 << 20;
  private static final String HELP =
      """
      A command is: VERB {server | queue NAME[,NAME]... | node NAME[,NAME]...} [ATTRIBUTE [{= | += | -=} VALUE]],...
      The verbs are active, create, delete, set, unset, list, print, help and quit. Any start of a word will do.
      The name @ stands for all queues or all nodes.""";

  private final ShimCall call;

  private final Map<Target, List<String>> active = new EnumMap<>(Target.class);
  private boolean hasQuit;

  private Qmgr(ShimCall call) {
    this.call = call;
  }

  public static int run(ShimCall call) throws IOException, Complaint {
    Qmgr session = new Qmgr(call);
    if (!call.has("-c")) {
      return session.readCommands();
    }
    String commands = Bytes.of(call.value("-c").orElseThrow()).raw().replaceAll("\\\\\r?\n", "");
    boolean succeeded = true;
    for (String line : commands.lines().toList()) {
      succeeded &= session.runLine(line);
    }
    return succeeded ? 0 : 2;
  }

  /** Unless -a is given, a failed command neither stops the rest nor shows in the exit status. */
  private int readCommands() throws IOException, Complaint {
    call.println("Max open servers: 9");
    while (!hasQuit) {
      if (call.invocation().isTerminal(Invocation.Channel.STDIN)) {
        call.out().print("Qmgr: ");
      }
      Optional<String> line = nextLine();
      if (line.isEmpty()) {
        break;
      } else if (!runLine(line.get()) && call.has("-a")) {
        return 2;
      }
    }
    return 0;
  }

  /** With the lines that continue it. */
  private Optional<String> nextLine() throws IOException, Complaint {
    StringBuilder joined = new StringBuilder();
    for (Bytes read = call.invocation().readLine(LONGEST_COMMAND);
        !read.isEmpty();
        read = call.invocation().readLine(LONGEST_COMMAND)) {
      if (joined.length() + read.length() > LONGEST_COMMAND) {
        throw new Complaint(2, "qmgr: a command may be at most " + (LONGEST_COMMAND >> 20) + " MB");
      }
      String line = read.raw().replace(Bytes.of("\uFEFF").raw(), "").stripTrailing();
      if (!line.endsWith("\\")) {
        return Optional.of(joined + line);
      }
      joined.append(line, 0, line.length() - 1);
    }
    return Optional.of(joined.toString()).filter(rest -> !rest.isEmpty());
  }

  private boolean runLine(String raw) {
    if (call.has("-e")) {
      call.println(Bytes.ofRaw(raw).text());
    }
    List<QmgrCommand> commands;
    try {
      commands = QmgrCommand.parse(raw);
    } catch (SyntaxException mistake) {
      return fail(QmgrErrors.syntaxError(raw, mistake));
    }
    boolean succeeded = true;
    for (QmgrCommand command : commands) {
      succeeded &= hasQuit || (!succeeded && call.has("-a")) || execute(command, raw);
    }
    return succeeded;
  }

  private boolean execute(QmgrCommand command, String raw) {
    if (command.target().isEmpty()) {
      hasQuit = command.verb() != Verb.HELP;
      call.out().print(hasQuit ? "" : HELP + "\n");
      return true;
    }
    Optional<Integer> lacksValue = lacksValue(command);
    if (lacksValue.isPresent()) {
      return fail(
          QmgrErrors.caret("qmgr: Syntax error - cannot locate attribute", raw, lacksValue.get()));
    }
    return call.has("-n") || execute(command, command.target().get());
  }

  /** Where an attribute or its value should be, if one is missing. */
  private static Optional<Integer> lacksValue(QmgrCommand command) {
    if (command.attributes().isEmpty()
        && (command.verb() == Verb.SET || command.verb() == Verb.UNSET)) {
      return Optional.of(command.word().end());
    }
    boolean assigns = command.verb() == Verb.SET || command.verb() == Verb.CREATE;
    return command.attributes().stream()
        .filter(attribute -> assigns && attribute.value().isEmpty())
        .map(QmgrCommand.Attribute::end)
        .findFirst();
  }

  private boolean execute(QmgrCommand command, Target target) {
    List<String> names = names(command, target);
    if (command.verb() == Verb.ACTIVE && !command.names().isEmpty()) {
      active.put(target, names);
      return true;
    } else if (names.isEmpty()) {
      return fail("No Active " + QmgrPrinter.title(target) + "s, nothing done.");
    }
    teach(command.verb(), target, String.join(",", names));
    QmgrPrinter printer = new QmgrPrinter(call.out(), call.cluster(), command);
    boolean succeeded = true;
    for (String name : names) {
      try {
        switch (command.verb()) {
          case ACTIVE -> call.println("Active " + ServerSettings.heading(target, name));
          case LIST -> printer.list(target, name);
          case PRINT -> printer.print(target, name);
          default -> new QmgrEditor(call, target, name).execute(command);
        }
      } catch (Complaint complaint) {
        succeeded = fail("qmgr obj=" + name + " svr=default: " + complaint.text());
      }
    }
    return succeeded;
  }

  private void teach(Verb verb, Target target, String names) {
    String action =
        switch (verb) {
          case LIST, PRINT -> "show";
          case CREATE -> "create";
          case DELETE -> "delete";
          default -> target == Target.SERVER ? "reconfigure" : "update";
        };
    String subject =
        switch (target) {
          case SERVER -> action.equals("show") ? "config" : "";
          case QUEUE -> "PartitionName=" + names;
          case NODE -> "NodeName=" + names;
        };
    call.teaching().show(Stream.of(action, subject));
  }

  private List<String> names(QmgrCommand command, Target target) {
    if (target == Target.SERVER) {
      return List.of("");
    } else if (command.names().isEmpty()) {
      return active.getOrDefault(target, List.of());
    }
    return command.names().stream()
        .map(name -> TorqueIds.withoutServer(name.text()))
        .flatMap(name -> name.isEmpty() ? all(target) : Stream.of(name))
        .toList();
  }

  private Stream<String> all(Target target) {
    Site site = call.site();
    return target == Target.QUEUE
        ? site.queues().stream().map(Queue::name)
        : site.nodes().stream().map(Node::name);
  }

  private boolean fail(String message) {
    if (!call.has("-z")) {
      call.err().println(message);
    }
    return false;
  }
}
