package org.qferry.scripts.call;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.Export;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** Writes the call of sbatch that takes a submit command's place. */
final class SbatchCall {
  /** With longer lines, a call goes on in the next. */
  private static final int WIDEST = 110;

  private final SubmitArguments arguments;
  private final Script script;
  private final SplitOptions options;
  private final SubmitCall.Setting setting;
  private final List<String> words = new ArrayList<>();

  SbatchCall(SubmitArguments arguments, SplitOptions options, SubmitCall.Setting setting) {
    this.arguments = arguments;
    this.script = arguments.call().script();
    this.options = options;
    this.setting = setting;
  }

  /**
   * @param reply words that come first
   * @param inherited variables that sbatch must not see
   */
  void write(List<String> reply, List<String> inherited, Optional<String> operand)
      throws Uncertain {
    words.addAll(reply);
    if (!inherited.isEmpty() || !options.onCall().environment().isEmpty()) {
      words.add("env");
      inherited.forEach(name -> words.add("-u " + name));
      for (Export.Named variable : options.onCall().environment()) {
        words.add(variable.name() + "=" + script.word(variable.value().orElseThrow().raw()));
      }
    }
    Profile profile = Profiles.of(arguments.dialect());
    boolean isBare = profile.has(Trait.PRINTS_BARE_ID);
    String sbatch =
        isBare && arguments.line(List.of()).has("-z")
            ? "sbatch --quiet"
            : isBare || !reply.isEmpty() ? "sbatch --parsable" : "sbatch";
    List<String> held = new ArrayList<>();
    for (OptionVariable variable : arguments.variables()) {
      (variable.isCommand() ? words : held).add(assign(variable, sbatch));
    }
    if (arguments.variables().stream().noneMatch(OptionVariable::isCommand)) {
      words.add(sbatch);
    }
    for (SbatchOption option : options.onCall().options()) {
      words.add(word(script, option));
    }
    words.addAll(held);
    operand.ifPresent(words::add);
    for (Bytes argument : options.onCall().arguments()) {
      // qsub split them at the blanks in a variable's value too.
      boolean isSplit =
          script.unknowns().occurIn(argument.raw()) && argument.raw().matches("[\\w./=:,+-]+");
      words.add(isSplit ? script.words(argument.raw()) : script.word(argument.raw()));
    }
    arguments.call().replaceWith(laidOut());
  }

  static String word(Script script, SbatchOption option) throws Uncertain {
    return option.value().isEmpty()
        ? option.name()
        : option.name() + "=" + script.word(Bytes.of(option.value()).raw());
  }

  /** Gives each assignment its Slurm options, and returns the word that expands the variable. */
  private String assign(OptionVariable variable, String sbatch) throws Uncertain {
    boolean isOwn = setting.ownsWholly(variable);
    Script expander = script.unknowns().innermostOwner(variable.standIn());
    Uncertain.unless(
        isOwn || !variable.isCommand(), variable.standIn() + " is used for more than this");
    // Whatever else reads the variable still finds the old options in it.
    String name = isOwn ? variable.name() : "slurm_" + variable.name();
    for (OptionVariable.Choice choice : variable.choices()) {
      Script owner = choice.assigned().script();
      VariableAssignment assignment = choice.assigned().assignment();
      Uncertain.unless(
          isOwn || owner.file().equals(script.file()) || !setting.passesOnByName(variable),
          variable.standIn() + " is passed on to this script, and is used for more than this");
      StringJoiner value = new StringJoiner(" ");
      if (choice.accumulates()) {
        value.add(owner.unknowns().added(owner, "$" + name));
      } else if (variable.isCommand()) {
        value.add(sbatch);
      }
      for (SbatchOption option : requireNonNull(options.assigned().get(choice))) {
        if (script.maker().equals(Optional.of(expander))) {
          // The value becomes part of this script's text, and so is worked out at the call.
          value.add(word(script, option));
        } else {
          requireFit(option, choice);
          value.add(Bytes.of(option.asArgument()).raw());
        }
      }
      boolean isFirst = setting.assign(choice.assigned(), value.toString());
      String text =
          name
              + (assignment.form() == VariableAssignment.Form.SET ? " = " : "=")
              + owner.word(value.toString());
      Range range = assignment.range();
      if (isFirst) {
        owner
            .edits()
            .replace(isOwn ? range.start() : range.end(), range.end(), isOwn ? text : " " + text);
      }
    }
    return script.words(script.unknowns().added(expander, "$" + name));
  }

  /** The variable will be split at blanks, and is worked out when it is assigned. */
  private void requireFit(SbatchOption option, OptionVariable.Choice choice) throws Uncertain {
    Uncertain.unless(
        !option.value().matches("(?s).*[\\s*?\\[].*"),
        "a variable cannot hold " + option.asArgument());
    int assigned = choice.assigned().assignment().range().end();
    int used = arguments.call().range().start();
    Uncertain.unless(
        !script.unknowns().asWritten(option.value()).contains("dependency_by_name")
            || (choice.assigned().script().equals(script)
                && assigned < used
                && script.syntax().commands().stream()
                    .filter(command -> command.start() > assigned && command.start() < used)
                    .noneMatch(this::maySubmit)),
        "the jobs that it waits for may be submitted after they are named");
  }

  /** Any program may, and so only what is known to start none counts as safe. */
  private boolean maySubmit(ShellCommand command) {
    return !command
        .name()
        .matches("echo|printf|\\[\\[?|test|mkdir|cd|fi|done|esac|export|local|date|touch");
  }

  /** As many lines as it takes, and a line for each word if the original had that. */
  private String laidOut() {
    OldCall call = arguments.call();
    String before =
        script
            .raw()
            .substring(
                script.raw().lastIndexOf('\n', call.range().start()) + 1, call.range().start());
    Matcher continued = Pattern.compile("\\\\\n([ \t]*)").matcher(call.text());
    boolean isListed = continued.find();
    String indent = isListed ? continued.group(1) : before.replaceFirst("\\S.*", "") + "    ";
    boolean canContinue = !call.command().orElseThrow().position().contains(Position.IN_BACKTICKS);
    StringBuilder text = new StringBuilder(words.get(0));
    // What else stands on a long line is no reason to break the call at once.
    int column = Math.min(before.length(), WIDEST / 3) + text.length();
    for (String word : words.subList(1, words.size())) {
      boolean breaks =
          canContinue && (column + word.length() >= WIDEST || (isListed && word.startsWith("--")));
      text.append(breaks ? " \\\n" + indent : " ").append(word);
      column = (breaks ? indent.length() : column + 1) + word.length();
    }
    return text.toString();
  }
}
