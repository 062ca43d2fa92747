package org.qferry.scripts.body;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.Profiles;
import org.qferry.scripts.commands.Counterparts;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.shell.ShellSyntax.Command;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** Rewrites calls of the old commands where that is certain, and reports the rest. */
public final class Calls {
  /** The path to give a command line, as against a script. */
  public static final String TYPED_LINE = "<command>";

  private static final Map<String, String> COUNTERPARTS = Counterparts.BY_NAME;

  /** These mean something else too, so only a call of one counts, and not a mention. */
  private static final Set<String> COMMON_WORDS = Set.of("diagnose", "btop");

  private static final Pattern WRITTEN_ID =
      Pattern.compile("([1-9][0-9]*)(?:\\[([0-9]*)])?(?:\\.[\\w.-]+)?");

  private final Body body;
  private final TranslateOptions choices;
  private final boolean scriptsAreCertain;
  private final BitSet explained;

  /** The ids on a line that is being typed are current, unlike those written in an old script. */
  private final boolean isTyped;

  /**
   * @param nested has dealt with the here-documents already
   */
  public Calls(Body body, TranslateOptions choices, NestedScripts nested) {
    this.body = body;
    this.choices = choices;
    this.isTyped = body.script.path().equals(TYPED_LINE);
    this.scriptsAreCertain = nested.allTranslated();
    this.explained = (BitSet) nested.covered().clone();
  }

  /** Whether the script runs any of the old commands. */
  public static boolean occurIn(Body body) {
    return body.syntax.commands().stream()
        .anyMatch(command -> COUNTERPARTS.containsKey(nameOf(command)));
  }

  public void translate() {
    // From the last, so that a call inside another's words is rewritten before they are copied.
    for (int i = body.syntax.commands().size() - 1; i >= 0; i--) {
      Command command = body.syntax.commands().get(i);
      String name = nameOf(command);
      Range first = command.words().get(0).range();
      if (COUNTERPARTS.containsKey(name)) {
        explained.set(first.start(), first.end());
        translate(name, command);
      } else if ((name.equals("echo") || name.equals("printf")) && !command.captured()) {
        explained.set(first.start(), end(command));
      }
    }
    for (Range word : body.words(Calls::isStem)) {
      Range mention =
          body.script.raw().startsWith(".lsf", word.end())
              ? new Range(word.start(), word.end() + ".lsf".length())
              : word;
      if (COUNTERPARTS.containsKey(body.text(mention))
          && !explained.get(mention.start())
          && standsAlone(mention)) {
        report(
            body.text(mention),
            mention,
            body.language.isShell()
                ? "it is not called directly"
                : "only shell scripts are rewritten");
      }
    }
  }

  static Set<String> names() {
    return COUNTERPARTS.keySet();
  }

  /** Whether a word is an old command's name, or the part of it before a dot. */
  private static boolean isStem(String word) {
    return (COUNTERPARTS.containsKey(word) && !COMMON_WORDS.contains(word))
        || word.equals("mpirun");
  }

  /** Not part of a file's name, an option or a variable. */
  private boolean standsAlone(Range word) {
    String raw = body.script.raw();
    return (word.start() == 0 || ".$-".indexOf(raw.charAt(word.start() - 1)) < 0)
        && (word.end() == raw.length() || "./=-".indexOf(raw.charAt(word.end())) < 0);
  }

  private void translate(String name, Command command) {
    Range first = command.words().get(0).range();
    try {
      if (choices.keepBody()) {
        throw new Uncertain("the body is kept as it is");
      }
      String replacement = replacement(name, command);
      body.edits.replace(first.start(), end(command), replacement);
      body.report(
          TranslateCode.CALL_REWRITTEN.note(
              body.place(first), name + " becomes " + replacement.split(" ", 2)[0]));
    } catch (Uncertain doubt) {
      report(name, first, String.valueOf(doubt.getMessage()));
    }
  }

  private String replacement(String name, Command command) throws Uncertain {
    List<Token> arguments = command.words().subList(1, command.words().size());
    if (!command.unbroken()) {
      throw new Uncertain("a redirection stands among its words");
    }
    return switch (name) {
      case "qsub", "bsub" -> {
        if (!scriptsAreCertain) {
          throw new Uncertain("a job script inside this one is not translated");
        }
        yield new SubmitCalls(body, command, Profiles.submittedBy(name).orElseThrow(), choices)
            .rewrite();
      }
      case "qdel", "bkill" -> "scancel " + String.join(" ", ids(arguments));
      case "qstat", "bjobs" -> status(name, command, arguments);
      case "pbsdsh" -> spread(command, arguments);
      case "blaunch" -> {
        if (arguments.isEmpty()
            || !body.text(arguments.get(0).range()).contains("/")
            || isOption(arguments.get(0))) {
          throw new Uncertain("it may name hosts");
        }
        yield "srun" + rest(command, 1);
      }
      case "mpirun.lsf" -> {
        if (arguments.isEmpty() || isOption(arguments.get(0))) {
          throw new Uncertain("its options are LSF's");
        }
        yield "mpirun" + rest(command, 1);
      }
      default -> throw new Uncertain("its options and output differ from Slurm's");
    };
  }

  private String status(String name, Command command, List<Token> arguments) throws Uncertain {
    if (command.captured()) {
      throw new Uncertain("the script reads its output, which Slurm lays out differently");
    } else if (arguments.isEmpty()) {
      return name.equals("bjobs") ? "squeue --me" : "squeue";
    }
    String option = body.text(arguments.get(0).range());
    if (arguments.size() == 2
        && option.equals("-u")
        && !body.text(arguments.get(1).range()).equals("all")) {
      return "squeue" + rest(command, 1);
    } else if (arguments.size() == 2 && option.equals(name.equals("qstat") ? "-f" : "-l")) {
      return "scontrol show job " + ids(arguments.subList(1, 2)).get(0);
    }
    return "squeue --jobs=" + String.join(",", ids(arguments));
  }

  private String spread(Command command, List<Token> arguments) throws Uncertain {
    boolean oncePerNode = !arguments.isEmpty() && body.text(arguments.get(0).range()).equals("-u");
    int program = oncePerNode ? 1 : 0;
    if (arguments.size() <= program || isOption(arguments.get(program))) {
      throw new Uncertain("its options are Torque's");
    }
    body.report(
        TranslateCode.VARIABLE_NOT_TRANSLATED
            .warning(
                body.place(command.words().get(0).range()),
                "what srun starts has no PBS_VNODENUM or PBS_NODENUM of its own")
            .withRemedy("If the program reads them, make it read SLURM_PROCID and SLURM_NODEID."));
    // From 23.11 these variables would keep a node's one task to the CPUs of one of the job's.
    return (oncePerNode
            ? "env -u SLURM_CPUS_PER_TASK -u SLURM_TRES_PER_TASK"
                + " srun --ntasks-per-node=1 --ntasks=\"$SLURM_JOB_NUM_NODES\""
            : "srun")
        + rest(command, program + 1);
  }

  /** Ids in variables come from calls that now print Slurm's; written ones are the old system's. */
  private List<String> ids(List<Token> arguments) throws Uncertain {
    List<String> ids = new ArrayList<>();
    for (Token word : arguments) {
      String written = body.edits.textOf(word.range().start(), word.range().end());
      Matcher id = WRITTEN_ID.matcher(word.literal().orElse(""));
      if (isTyped && id.matches()) {
        ids.add(
            id.group(1) + (id.group(2) == null || id.group(2).isEmpty() ? "" : "_" + id.group(2)));
      } else if (written.matches("\"?\\$(\\w+|\\{\\w+})\"?")) {
        String expansion = written.replace("\"", "");
        ids.add(written.replace(expansion, body.asSlurmId(expansion)));
      } else {
        throw new Uncertain("its arguments are more than job ids in variables");
      }
    }
    if (ids.isEmpty()) {
      throw new Uncertain("it names no job");
    }
    return ids;
  }

  /**
   * All that follows so many of the command's words, with the blanks and line breaks as they are.
   */
  private String rest(Command command, int skipped) {
    return body.edits.textOf(command.words().get(skipped - 1).range().end(), end(command));
  }

  private boolean isOption(Token word) {
    return body.text(word.range()).startsWith("-");
  }

  private void report(String name, Range place, String cause) {
    body.report(
        TranslateCode.CALL_NOT_REWRITTEN
            .warning(body.place(place), name + " is left as it is: " + cause)
            .withRemedy("Slurm's counterpart is " + COUNTERPARTS.get(name) + "."));
  }

  private static int end(Command command) {
    return command.words().get(command.words().size() - 1).range().end();
  }

  private static String nameOf(Command command) {
    String path = command.words().get(0).literal().orElse("");
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
