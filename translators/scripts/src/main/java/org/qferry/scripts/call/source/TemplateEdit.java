package org.qferry.scripts.call.source;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/**
 * What sed does to a job script before it is submitted. A command that fills in a placeholder, or
 * touches no directive, goes on working. One that edits a directive is rewritten to edit Slurm's.
 */
public final class TemplateEdit {
  private static final Pattern DIRECTIVE_LINE = Pattern.compile("\\s*#\\s*(PBS|BSUB).*");

  private final Script template;
  private final List<SedCommand> commands;
  private final List<SedCommand> ofDirectives = new ArrayList<>();
  private final Script edited;

  public TemplateEdit(Script template, List<SedCommand> commands, TracedValues values)
      throws Uncertain {
    this.template = template;
    this.commands = commands;
    Unknowns unknowns = template.unknowns();
    List<String> lines = new ArrayList<>(template.raw().lines().toList());
    for (SedCommand command : commands) {
      Uncertain.unless(
          !Markers.DIRECTIVE.matcher(command.replacement()).find()
              || command.text().substring(2).matches("\\^?#.*"),
          "sed adds a directive to its script");
      for (String word : unknowns.in(template.raw())) {
        String placeholder = unknowns.get(word).orElseThrow().written();
        if (command.matches(placeholder)) {
          values.fill(word, command.apply(placeholder));
        }
      }
      List<String> matching =
          lines.stream()
              .filter(line -> command.matches(unknowns.replace(line, any -> "")))
              .toList();
      if (matching.stream().anyMatch(DIRECTIVE_LINE.asMatchPredicate())) {
        Uncertain.unless(
            matching.stream().allMatch(DIRECTIVE_LINE.asMatchPredicate()),
            command.text() + " edits both directives and commands");
        ofDirectives.add(command);
        lines.replaceAll(command::apply);
      } else {
        Uncertain.unless(
            matching.stream().noneMatch(OldCall::isNamedIn)
                && !command.pattern().pattern().matches(".*(PBS|LS)\\w*_.*"),
            command.text() + " edits a line that must be translated");
      }
    }
    this.edited =
        ofDirectives.isEmpty()
            ? template
            : ofDirectives
                .get(0)
                .script()
                .detached(
                    String.join("\n", lines) + "\n", ofDirectives.get(0).word().range().start());
  }

  /** The script as it is submitted, but for its placeholders. */
  public Script edited() {
    return edited;
  }

  /** Whether sed is to give the job this option, in place of the header's. */
  public boolean gives(SbatchOption option, List<SbatchOption> header) {
    return !ofDirectives.isEmpty()
        && option.origin() instanceof Span
        && header.stream().anyMatch(directive -> directive.name().equals(option.name()));
  }

  public void rewrite(List<SbatchOption> given) throws Uncertain {
    for (Token word : ofDirectives.stream().map(SedCommand::word).distinct().toList()) {
      StringJoiner text = new StringJoiner("; ");
      for (SedCommand command : commands) {
        if (command.equals(ofDirectives.get(0)) && command.word().equals(word)) {
          for (SbatchOption option : given) {
            String line = Bytes.of(option.asDirective().substring("#SBATCH ".length())).raw();
            Uncertain.unless(
                !line.matches(".*[&\\\\].*") && line.indexOf(command.delimiter()) < 0,
                "sed cannot write " + line);
            text.add(
                String.join(
                    String.valueOf(command.delimiter()), "s", option.name() + "=.*", line, ""));
          }
        } else if (command.word().equals(word) && !ofDirectives.contains(command)) {
          text.add(command.text());
        }
      }
      Script script = ofDirectives.get(0).script();
      script
          .edits()
          .replace(word.range().start(), word.range().end(), script.word(text.toString()));
    }
  }

  /** Once the template is translated: sed must find in it what it found before, and no more. */
  public void requireSameMatches() throws Uncertain {
    for (SedCommand command : commands) {
      Function<String, Long> count =
          text ->
              text.lines()
                  .filter(line -> command.matches(template.unknowns().replace(line, any -> "")))
                  .count();
      Uncertain.unless(
          ofDirectives.contains(command)
              || count.apply(template.raw()).equals(count.apply(template.edits().result())),
          command.text() + " would match other lines of the translated script");
    }
  }
}
