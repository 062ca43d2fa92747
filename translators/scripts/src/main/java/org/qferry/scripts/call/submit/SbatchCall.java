package org.qferry.scripts.call.submit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.Export;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.call.arguments.SplitOptions;
import org.qferry.scripts.call.arguments.SubmitArguments;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Range;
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
  void write(List<String> reply, List<String> inherited, Optional<SbatchWord> operand)
      throws Uncertain {
    Integer launcher = script.syntax().launchers().get(arguments.call().range().start());
    if (launcher == null) {
      words.addAll(reply);
    } else if (!reply.isEmpty()) {
      script.edits().insert(launcher, String.join(" ", reply) + " ");
    }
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
    if (arguments.call().function().isPresent()) {
      // env cannot run a function, and the function may read the answer itself.
      Uncertain.unless(
          options.onCall().environment().isEmpty(), "a function cannot be given its variables");
      sbatch = String.join(" ", words) + (words.isEmpty() ? "" : " ") + sbatch;
      words.clear();
    }
    Map<OptionVariable.Choice, List<SbatchWord>> assigned = new HashMap<>();
    options.assigned().forEach((choice, its) -> assigned.put(choice, wordsOf(its)));
    List<SbatchWord> onCall = wordsOf(options.onCall().options());
    Optional<OptionVariable.Choice> holder = arguments.holderOfOperands();
    if (holder.isPresent()) {
      // sbatch takes no option after the script's name.
      Uncertain.unless(
          options.onCall().arguments().isEmpty(), "a variable cannot hold its script's arguments");
      requireNonNull(assigned.get(holder.get())).addAll(onCall);
      operand.ifPresent(requireNonNull(assigned.get(holder.get()))::add);
      onCall.clear();
    }
    OptionAssignments assignments = new OptionAssignments(arguments.call(), assigned, setting);
    List<String> held = new ArrayList<>();
    for (OptionVariable variable : arguments.variables()) {
      (variable.isCommand() ? words : held).add(assignments.write(variable, sbatch));
    }
    if (arguments.variables().stream().noneMatch(OptionVariable::isCommand)) {
      words.add(sbatch);
    }
    for (SbatchWord option : onCall) {
      words.add(option.in(script));
    }
    words.addAll(held);
    if (operand.isPresent() && holder.isEmpty()) {
      words.add(written(operand.get()));
    }
    for (Bytes argument : options.onCall().arguments()) {
      // qsub split them at the blanks in a variable's value too.
      boolean isSplit =
          script.unknowns().occurIn(argument.raw()) && argument.raw().matches("[\\w./=:,+-]+");
      words.add(isSplit ? script.words(argument.raw()) : script.word(argument.raw()));
    }
    arguments.call().replaceWith(laidOut());
  }

  private static List<SbatchWord> wordsOf(List<SbatchOption> options) {
    return options.stream().map(SbatchWord::of).collect(Collectors.toCollection(ArrayList::new));
  }

  /** A script's name stays as it was written. */
  private String written(SbatchWord operand) throws Uncertain {
    if (arguments.wraps()) {
      return operand.in(script);
    }
    Range name = arguments.operands().get(0).token().orElseThrow().range();
    return script.edits().textOf(name.start(), name.end());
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
    boolean canContinue =
        !call.command().orElseThrow().position().contains(Position.IN_BACKTICKS)
            && script.evaluation().isEmpty();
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
