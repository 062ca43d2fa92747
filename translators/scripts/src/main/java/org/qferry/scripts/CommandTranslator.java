package org.qferry.scripts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Launch;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.call.OtherCalls;
import org.qferry.scripts.call.submit.Proposal;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.header.SbatchArguments;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellScanner;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** Gives the Slurm command line that does what a line of qsub, bsub or their kin does. */
public final class CommandTranslator {
  /** srun has no use for these. */
  private static final Set<String> BATCH_ONLY =
      Set.of(
          "--output", "--error", "--open-mode", "--requeue", "--no-requeue", "--export", "--wait");

  private static final Pattern REDIRECTED_SCRIPT = Pattern.compile("\\s*<\\s*([^\\s<;|&]+)\\s*");

  private final TranslateOptions choices;
  private final Function<String, Optional<SourceFile>> scripts;

  /**
   * @param scripts finds the script that a command names, whose directives bear on its options
   */
  public CommandTranslator(
      TranslateOptions choices, Function<String, Optional<SourceFile>> scripts) {
    this.choices = choices;
    this.scripts = scripts;
  }

  /** A line as it would be typed at a shell. */
  public Translation translate(String line) {
    SourceFile text = SourceFile.of(OtherCalls.TYPED_LINE, line);
    List<ShellCommand> commands = ShellScanner.scan(text.raw(), Language.SH).commands();
    List<Token> words = commands.size() == 1 ? commands.get(0).words() : List.of();
    List<Bytes> literal =
        words.stream().flatMap(word -> word.literal().stream()).map(Bytes::ofRaw).toList();
    String name = literal.isEmpty() ? "" : ScriptChecks.baseName(literal.get(0));
    Optional<Dialect> submits = Profiles.submittedBy(name);
    // Assignments, and commands such as env, stay in front.
    String before =
        words.isEmpty() ? "" : text.text(0, words.get(0).range().start()).stripLeading();
    if (literal.size() == words.size() && submits.isPresent()) {
      String rest = text.text(words.get(words.size() - 1).range().end(), text.raw().length());
      Matcher redirected = REDIRECTED_SCRIPT.matcher(rest);
      if (rest.isBlank() || redirected.matches()) {
        Translation call =
            translate(
                submits.get(),
                literal.subList(1, literal.size()),
                rest.isBlank() ? Optional.empty() : Optional.of(redirected.group(1)));
        return call.result()
            .map(result -> Translation.of(Bytes.of(before + result.text()), call.diagnostics()))
            .orElse(call);
      }
    }
    Translation rewritten = new Translator(choices).translate(text, path -> false);
    Optional<String> proposal =
        submits.flatMap(dialect -> Proposal.of(text.raw(), dialect, choices));
    if (proposal.isPresent() && rewritten.outcome() == Translation.Outcome.LEFT) {
      return Translation.of(
          Bytes.of(before + proposal.get()),
          List.of(
              TranslateCode.APPROXIMATED.warning(
                  text.top(), "only the options are translated, since the script was not read")));
    }
    if (rewritten.result().orElse(text.bytes()).equals(text.bytes())) {
      List<Diagnostic> causes = new ArrayList<>(rewritten.diagnostics());
      causes.add(
          TranslateCode.CALL_NOT_REWRITTEN.error(
              text.span(0, 0),
              causes.isEmpty()
                  ? "this is no command of Torque or LSF"
                  : "no Slurm command is certain to do the same"));
      return Translation.refused(causes);
    }
    return rewritten;
  }

  /**
   * The arguments of qsub or bsub.
   *
   * @param input the file on its standard input
   */
  public Translation translate(Dialect dialect, List<Bytes> arguments, Optional<String> input) {
    JobReader reader = JobReaders.of(dialect);
    CommandLine line = reader.parse(arguments);
    Context context = choices.context(path -> false);
    boolean runsOperands =
        Profiles.of(dialect).has(Trait.SUBMITS_COMMANDS)
            ? !line.operands().isEmpty()
            : line.has("-x");
    boolean interactive = Stream.of("-I", "-Ip", "-Is").anyMatch(line::has);
    Optional<String> path =
        runsOperands
            ? Optional.empty()
            : line.operands().stream().findFirst().map(Bytes::text).or(() -> input);
    Optional<SourceFile> script = path.flatMap(scripts);
    Reading reading = reader.read(line, script, context);
    Optional<Reading> alone =
        runsOperands || interactive
            ? Optional.empty()
            : Optional.of(
                reader.read(
                    new CommandLine(List.of(), line.operands(), List.of()), script, context));
    SbatchArguments slurm = SbatchArguments.of(reading, alone, choices);

    StringJoiner words = new StringJoiner(" ").add(interactive ? "srun" : "sbatch");
    slurm.options().stream()
        .filter(option -> !interactive || !BATCH_ONLY.contains(option.name()))
        .forEach(option -> words.add(option.asShellWord()));
    List<Diagnostic> findings = new ArrayList<>(slurm.diagnostics());
    if (interactive) {
      interaction(reading, runsOperands, words);
      if (runsOperands
          && reading.request().chunks().stream().mapToLong(Chunk::fewestTasks).sum() > 1) {
        findings.add(
            TranslateCode.APPROXIMATED.warning(
                reading.request().origin(Launch.INTERACTIVE).orElseThrow(),
                "srun runs the command once for each task, where the old system ran it once"));
      }
      findings.removeIf(
          finding ->
              reading.request().origin(Launch.FORWARD_X11).equals(Optional.of(finding.place())));
    } else {
      path.ifPresent(name -> words.add(Quoting.literal(name)));
      reading
          .request()
          .list(Launch.ARGUMENTS)
          .forEach(argument -> words.add(Quoting.literal(argument.text())));
    }
    return Translation.of(Bytes.of(words.toString()), findings);
  }

  private static void interaction(Reading reading, boolean runsOperands, StringJoiner words) {
    if (reading.request().is(Launch.FORWARD_X11)) {
      words.add("--x11");
    }
    if (reading
        .request()
        .get(Launch.INTERACTIVE)
        .equals(Optional.of(Launch.Interaction.TERMINAL))) {
      words.add("--pty");
    }
    String command = reading.script().text().stripTrailing();
    words.add(
        !runsOperands
            ? "\"$SHELL\" -l"
            : command.matches("[\\w ./=-]+") ? command : "sh -c " + Quoting.literal(command));
  }
}
