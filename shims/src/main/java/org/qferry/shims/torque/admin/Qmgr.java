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
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueSyntax;

/**
 * {@code qmgr}: reads commands, from {@code -c} or a line at a time, and hands each to a printer or
 * an editor.
 */
public final class Qmgr {
  private static final String SYNOPSIS = "qmgr [-a] [-c command] [-e] [-n] [-z] [SERVER]";
  public static final TorqueSyntax SYNTAX = new TorqueSyntax(SYNOPSIS, "-a -c= -e -n -z", 0);

  private static final int LONGEST_COMMAND = 1 << 20;
  private static final String HELP =
      """
      A command is: VERB {server | queue NAME[,NAME]... | node NAME[,NAME]...} [ATTRIBUTE [{= | += | -=} VALUE]],...
      The verbs are active, create, delete, set, unset, list, print, help and quit. Any start of a word will do.
      The name @ stands for all queues or all nodes.""";

  private final Invocation call;
  private final Cluster cluster;
  private final Options options;
  private final Map<Target, List<String>> active = new EnumMap<>(Target.class);
  private boolean hasQuit;

  private Qmgr(Invocation call, Cluster cluster, Options options) {
    this.call = call;
    this.cluster = cluster;
    this.options = options;
  }

  public static int run(Invocation call, Cluster cluster) throws IOException, Complaint {
    Options options = SYNTAX.parse(call);
    Qmgr session = new Qmgr(call, cluster, options);
    if (!options.has("-c")) {
      return session.converse();
    }
    boolean succeeded = true;
    for (String line :
        Bytes.of(options.value("-c").orElseThrow())
            .raw()
            .replaceAll("\\\\\r?\n", "")
            .lines()
            .toList()) {
      succeeded &= session.runLine(line);
    }
    return succeeded ? 0 : 2;
  }

  /** Unless -a is given, a failed command neither stops the rest nor shows in the exit status. */
  private int converse() throws IOException, Complaint {
    call.out().println("Max open servers: 9");
    while (!hasQuit) {
      if (call.isTerminal(Invocation.Channel.STDIN)) {
        call.out().print("Qmgr: ");
      }
      Optional<String> line = nextLine();
      if (line.isEmpty()) {
        break;
      } else if (!runLine(line.get()) && options.has("-a")) {
        return 2;
      }
    }
    return 0;
  }

  /** With the lines that continue it. */
  private Optional<String> nextLine() throws IOException, Complaint {
    StringBuilder joined = new StringBuilder();
    for (Bytes read = call.readLine(LONGEST_COMMAND);
        !read.isEmpty();
        read = call.readLine(LONGEST_COMMAND)) {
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
    if (options.has("-e")) {
      call.out().println(Bytes.ofRaw(raw).text());
    }
    List<QmgrCommand> commands;
    try {
      commands = QmgrCommand.parse(raw);
    } catch (SyntaxException mistake) {
      return fail(QmgrMistakes.syntaxError(raw, mistake));
    }
    boolean succeeded = true;
    for (QmgrCommand command : commands) {
      succeeded &= hasQuit || (!succeeded && options.has("-a")) || carryOut(command, raw);
    }
    return succeeded;
  }

  private boolean carryOut(QmgrCommand command, String raw) {
    if (command.target().isEmpty()) {
      hasQuit = command.verb() != Verb.HELP;
      call.out().print(hasQuit ? "" : HELP + "\n");
      return true;
    }
    boolean assigns = command.verb() == Verb.SET || command.verb() == Verb.CREATE;
    Optional<Integer> lacksValue =
        command.attributes().stream()
            .filter(attribute -> assigns && attribute.value().isEmpty())
            .map(QmgrCommand.Attribute::end)
            .findFirst()
            .or(
                () ->
                    Optional.of(command.word().end())
                        .filter(
                            end ->
                                command.attributes().isEmpty()
                                    && (command.verb() == Verb.SET
                                        || command.verb() == Verb.UNSET)));
    if (lacksValue.isPresent()) {
      return fail(
          QmgrMistakes.caret(
              "qmgr: Syntax error - cannot locate attribute", raw, lacksValue.get()));
    }
    return options.has("-n") || carryOut(command, command.target().get());
  }

  private boolean carryOut(QmgrCommand command, Target target) {
    List<String> names = names(command, target);
    if (command.verb() == Verb.ACTIVE && !command.names().isEmpty()) {
      active.put(target, names);
      return true;
    } else if (names.isEmpty()) {
      return fail("No Active " + QmgrPrinter.title(target) + "s, nothing done.");
    }
    teach(command.verb(), target, String.join(",", names));
    QmgrPrinter printer = new QmgrPrinter(call.out(), cluster, command);
    boolean succeeded = true;
    for (String name : names) {
      try {
        switch (command.verb()) {
          case ACTIVE -> call.out().println("Active " + ServerSettings.heading(target, name));
          case LIST -> printer.list(target, name);
          case PRINT -> printer.print(target, name);
          default -> new QmgrEditor(call, cluster, target, name).carryOut(command);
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
    Teaching.show(call, "scontrol", action, subject);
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
    Site site = cluster.site();
    return target == Target.QUEUE
        ? site.queues().stream().map(Queue::name)
        : site.nodes().stream().map(Node::name);
  }

  private boolean fail(String message) {
    if (!options.has("-z")) {
      call.err().println(message);
    }
    return false;
  }
}
