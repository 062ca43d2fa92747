package org.qferry.scripts.call.source;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.script.BsubCommand;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.arguments.SubmitArguments;
import org.qferry.scripts.job.Interpreter;
import org.qferry.scripts.shell.FunctionBody;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.EmbeddedText;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/** Where a call gets its job's script. */
public sealed interface ScriptSource {
  /**
   * A file, or a copy of one.
   *
   * @param name with stand-ins
   * @param readers the commands that read it to make the copy
   */
  record Named(String name, List<SedCommand> edits, List<ShellCommand> readers)
      implements ScriptSource {}

  /** Text that the calling script makes. */
  record Made(Script script) implements ScriptSource {}

  /** What the calling script has put into a variable. */
  record InVariable(GeneratedFile content) implements ScriptSource {}

  static ScriptSource of(SubmitArguments arguments, TracedValues values) throws Uncertain {
    Script caller = arguments.call().script();
    ShellCommand command = arguments.call().command().orElseThrow();
    List<SubmitArguments.Operand> operands = arguments.operands();
    if (!operands.isEmpty() && arguments.wraps()) {
      return new Made(caller.detached(commandLine(caller, operands, values), command.start()));
    } else if (!operands.isEmpty() && !operands.get(0).value().equals("-")) {
      return new Named(operands.get(0).value(), List.of(), List.of());
    }
    Optional<GeneratedFile> held = ScriptInVariable.readBy(caller, command, values);
    if (held.isPresent()) {
      return new InVariable(held.get());
    }
    ScriptSource source = onInput(caller, command);
    return source instanceof Made made
        ? new Made(
            made.script().withLinesCommentedOut(word -> Markers.holdsDirective(word, values)))
        : source;
  }

  /** What a command reads. */
  static ScriptSource onInput(Script caller, ShellCommand reader) throws Uncertain {
    if (reader.input() instanceof ShellCommand.FromFile file) {
      return new Named(caller.value(file.name()), List.of(), List.of());
    } else if (reader.input() instanceof ShellCommand.FromPipe pipe) {
      Uncertain.unless(
          pipe.startsWithFirst(), "which commands print its script is known only when it runs");
      return printedBy(caller, pipe.writers());
    }
    Uncertain.unless(
        !(reader.input() instanceof ShellCommand.Inherited),
        "its script comes from the caller's own input");
    EmbeddedText text = new EmbeddedText(caller);
    text.addInputOf(reader);
    return made(caller, text);
  }

  /** What these commands print, one after another. */
  static ScriptSource printedBy(Script caller, List<ShellCommand> writers) throws Uncertain {
    ShellCommand first = writers.get(0);
    Optional<Named> copy = copiedBy(caller, first);
    if (copy.isEmpty()) {
      return made(caller, textOf(caller, writers));
    }
    Named file = copy.get();
    for (ShellCommand later : writers.subList(1, writers.size())) {
      if (later.name().equals("sed") && !later.isCaptured()) {
        file = edited(file, SedCommand.read(caller, later).commands(), later);
      } else {
        Uncertain.unless(
            !OldCall.isNamedIn(textOf(caller, List.of(later)).text())
                && !hasDirective(caller, later),
            "directives or calls are added to a copy of its script");
      }
    }
    return file;
  }

  private static Optional<Named> copiedBy(Script caller, ShellCommand writer) throws Uncertain {
    boolean isSed = writer.name().equals("sed");
    FunctionBody function = caller.syntax().functions().get(writer.name());
    if (function != null && !function.printers().isEmpty()) {
      return Optional.of(
          new Named(GeneratedFile.outputOf(writer.name()), List.of(), List.of(writer)));
    } else if (!isSed && !writer.name().matches("cat|cp")) {
      return Optional.empty();
    }
    SedCommand.Use use =
        isSed
            ? SedCommand.read(caller, writer)
            : new SedCommand.Use(List.of(), GeneratedFile.files(caller, writer), false);
    List<Token> files =
        use.files().subList(0, use.files().size() - (writer.name().equals("cp") ? 1 : 0));
    Uncertain.unless(
        files.isEmpty()
            || (files.size() == 1
                && writer.arguments().stream().noneMatch(word -> caller.value(word).equals("-"))),
        "its script is joined from several files");
    if (files.size() == 1) {
      return Optional.of(new Named(caller.value(files.get(0)), use.commands(), List.of(writer)));
    } else if (!isSed && !(writer.input() instanceof ShellCommand.FromFile)) {
      return Optional.empty();
    } else if (onInput(caller, writer) instanceof Named file) {
      return Optional.of(edited(file, use.commands(), writer));
    }
    throw new Uncertain("its script is edited by sed as it is made");
  }

  private static Named edited(Named file, List<SedCommand> more, ShellCommand editor) {
    return new Named(
        file.name,
        Stream.concat(file.edits.stream(), more.stream()).toList(),
        Stream.concat(file.readers.stream(), Stream.of(editor)).toList());
  }

  private static EmbeddedText textOf(Script caller, List<ShellCommand> writers) throws Uncertain {
    EmbeddedText text = new EmbeddedText(caller);
    for (ShellCommand writer : writers) {
      int from = text.text().length();
      text.addOutputOf(writer);
      String printed = text.text().substring(from);
      if (writer.block() != writers.get(0).block() && Markers.DIRECTIVE.matcher(printed).find()) {
        Uncertain.unless(
            printed.lines().allMatch(line -> Markers.DIRECTIVE.matcher(line.strip()).lookingAt())
                && printed.endsWith("\n")
                && text.text()
                    .lines()
                    .allMatch(line -> line.isBlank() || line.strip().startsWith("#"))
                && caller.runsInStep(new Range(writers.get(0).start(), writer.start())),
            "whether its script gets some directives is known only when it runs");
        text.markConditional(from, writer);
      }
    }
    return text;
  }

  private static boolean hasDirective(Script caller, ShellCommand writer) throws Uncertain {
    return Markers.DIRECTIVE.matcher(textOf(caller, List.of(writer)).text()).find();
  }

  private static Made made(Script caller, EmbeddedText text) {
    return new Made(
        caller.embedded(text, Interpreter.likelyIn(new SourceFile("", Bytes.ofRaw(text.text())))));
  }

  /** bsub puts quotes round an argument with a blank, which a quoted variable may well have. */
  private static String commandLine(
      Script caller, List<SubmitArguments.Operand> operands, TracedValues values) {
    StringJoiner line = new StringJoiner(" ", "", "").add(operands.get(0).value());
    for (SubmitArguments.Operand operand : operands.subList(1, operands.size())) {
      String value = operand.value();
      String quoted = BsubCommand.quoted(value);
      boolean mayHaveBlank =
          operand.token().filter(Token::isQuoted).isPresent()
              && quoted.equals(value)
              && caller.unknowns().occurIn(value)
              && values.of(value).stream().noneMatch(each -> each.contains("*"))
              && values.of(value).stream()
                  .anyMatch(each -> each.contains(" ") || caller.unknowns().occurIn(each));
      line.add(mayHaveBlank ? '"' + value + '"' : quoted);
    }
    return line.toString();
  }
}
