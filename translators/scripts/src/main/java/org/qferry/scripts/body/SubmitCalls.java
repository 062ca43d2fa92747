package org.qferry.scripts.body;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Resources;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchArguments;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.Quoting;
import org.qferry.scripts.shell.ShellSyntax.Command;
import org.qferry.scripts.shell.ShellSyntax.Input;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** Makes a call of sbatch out of one of qsub or bsub. */
final class SubmitCalls {

  private final Body body;
  private final Command command;
  private final Profile profile;
  private final TranslateOptions choices;
  private final Placeholders placeholders = new Placeholders();

  SubmitCalls(Body body, Command command, Dialect dialect, TranslateOptions choices) {
    this.body = body;
    this.command = command;
    this.profile = Profiles.of(dialect);
    this.choices = choices;
  }

  /** The words to put in place of the call's, with a char for each byte. */
  String rewrite() throws Uncertain {
    List<Token> words = command.words().subList(1, command.words().size());
    List<Bytes> arguments = words.stream().map(this::value).toList();
    JobReader reader = profile.reader().get();
    CommandLine line = reader.parse(arguments);
    boolean wraps = profile.has(Trait.SUBMITS_COMMANDS) && !line.operands().isEmpty();
    Optional<Token> script =
        wraps
            ? Optional.empty()
            : line.operands().stream()
                .findFirst()
                .map(name -> words.get(arguments.lastIndexOf(name)));
    checkForm(words, script, wraps ? line.operands().size() : 0);

    Context context = choices.context(path -> false);
    Reading reading = reader.read(line, Optional.empty(), context);
    SbatchArguments slurm =
        SbatchArguments.of(
            reading,
            wraps
                ? Optional.empty()
                : Optional.of(reader.read(CommandLine.EMPTY, Optional.empty(), context)),
            choices);
    check(reading, slurm, wraps);

    StringJoiner call = new StringJoiner(" ").add("sbatch");
    if (profile.has(Trait.PRINTS_BARE_ID)) {
      call.add(line.has("-z") ? "--quiet" : "--parsable");
    }
    for (SbatchOption option : slurm.options()) {
      call.add(word(option));
    }
    script.ifPresent(name -> call.add(body.edits.textOf(name.range().start(), name.range().end())));
    return call.toString();
  }

  /**
   * @param operands how many of the words are a command for bsub to run
   */
  private void checkForm(List<Token> words, Optional<Token> script, int operands) throws Uncertain {
    boolean wraps = operands > 0;
    if (words.stream().anyMatch(word -> word.patterned() && !script.equals(Optional.of(word)))) {
      throw new Uncertain("the shell will expand a pattern in it");
    } else if (!profile.has(Trait.PRINTS_BARE_ID) && command.captured()) {
      throw new Uncertain("the script reads its reply, which sbatch words differently");
    } else if (script.isEmpty()
        && !wraps
        && command.input() != Input.FILE
        && command.input() != Input.HERE_DOCUMENT) {
      throw new Uncertain(
          "its script is made as it runs, and sbatch would need a #! line and #SBATCH lines in it");
    } else if (wraps
        && words.get(words.size() - operands).literal().isEmpty()
        && words.get(words.size() - operands).pieces().size() == 1) {
      throw new Uncertain("a variable may hold its options");
    }
  }

  private void check(Reading reading, SbatchArguments slurm, boolean wraps) throws Uncertain {
    Optional<Diagnostic> doubt =
        slurm.diagnostics().stream()
            .filter(finding -> finding.severity() != Severity.NOTE)
            .findFirst();
    if (doubt.filter(finding -> !Placeholders.occursIn(finding.message())).isPresent()) {
      throw new Uncertain(doubt.get().message());
    } else if (doubt.isPresent() || !placeholders.survive(reading.options(), slurm.options())) {
      throw new Uncertain("its options depend on values that are known only when it runs");
    } else if (reading.request().has(Launch.INTERACTIVE)) {
      throw new Uncertain("it is interactive");
    } else if (wraps && reading.script().raw().matches("(?s).*\\bLSB?_[A-Z].*")) {
      throw new Uncertain("its command reads LSF's variables");
    } else if (!wraps
        && reading.request().has(Resources.MEMORY)
        && !reading.request().has(Resources.CHUNKS)) {
      throw new Uncertain("its memory must be divided among nodes, and the script says how many");
    }
  }

  private Bytes value(Token word) {
    return Bytes.ofRaw(
        word.pieces().stream()
            .map(
                piece ->
                    piece
                        .literal()
                        .orElseGet(
                            () ->
                                placeholders.add(
                                    body.edits.textOf(piece.range().start(), piece.range().end()))))
            .collect(joining()));
  }

  private String word(SbatchOption option) throws Uncertain {
    String value = option.value();
    Map<String, String> ids = new HashMap<>();
    if (option.name().equals("--dependency")) {
      for (String expansion : placeholders.expansionsIn(value)) {
        ids.put(expansion, body.asSlurmId(expansion));
      }
    }
    // The script's own -V is out of sight, and a variable too many does less harm than one too few.
    if (option.name().equals("--export")
        && profile.has(Trait.ADDS_TO_EXPORTS)
        && !value.startsWith("ALL")) {
      value = "ALL," + value;
    }
    return value.isEmpty()
        ? option.name()
        : option.name()
            + "="
            + placeholders.restore(
                Bytes.of(value).raw(),
                Quoting::literal,
                expansion -> '"' + ids.getOrDefault(expansion, expansion) + '"');
  }
}
