package org.qferry.scripts.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.RunTimeDependencies;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;

/** Rewrites the calls that ask about jobs, end them, or start a job's tasks. */
public final class OtherCalls {
  /** The path to give a command line, as against a script. */
  public static final String TYPED_LINE = "<command>";

  private static final Pattern WRITTEN_ID =
      Pattern.compile("([1-9][0-9]*)(?:\\[([0-9]*)])?(?:\\.[\\w.-]+)?");
  private static final Pattern SHOWN_IN_FULL =
      Pattern.compile(".*\\|.*(job_state|[Ee]xit_status|Job_Name)");

  private static final Pattern SEARCHED = Pattern.compile(" *\\| *e?grep (?!-\\w*f)");
  private static final Pattern IGNORES_STATUS = Pattern.compile(".*\\|\\| *(true|:)\\s");

  private final OldCall call;
  private final Script script;
  private final ShellCommand command;
  private final PipelineFacts facts;
  private final List<Token> arguments;

  public OtherCalls(OldCall call, PipelineFacts facts) {
    this.call = call;
    this.script = call.script();
    this.command = call.command().orElseThrow();
    this.facts = facts;
    this.arguments = new ArrayList<>(command.arguments());
  }

  /**
   * @param readsTaskNumbers some program of the pipeline reads the variables that pbsdsh gave each
   *     task
   */
  public void rewrite(boolean isAnswerRead, boolean readsTaskNumbers) throws Uncertain {
    boolean isRead =
        !(command.output() instanceof ShellCommand.Inherited)
            || command.position().contains(Position.TESTED)
            || isAnswerRead;
    Uncertain.unless(
        call.outlets()
            .skip(1)
            .map(OldCall.Outlet::command)
            .noneMatch(
                runner ->
                    !(runner.output() instanceof ShellCommand.Inherited)
                        || runner.position().contains(Position.TESTED)),
        "the script reads the answer of the text in which it stands");
    Uncertain.unless(
        !command.position().contains(Position.IN_XARGS), "xargs gives it its arguments");
    call.replaceWith(
        switch (call.name()) {
          case "qdel", "bkill" -> cancel();
          case "qhold" -> "scontrol uhold " + oneList();
          case "qrls" -> "scontrol release " + oneList();
          case "qstat" -> isRead ? likeQstat() : listing("squeue", "-f");
          case "bjobs" -> isRead ? likeBjobs() : listing("squeue --me", "-l");
          case "pbsdsh" -> spread(readsTaskNumbers);
          case "blaunch" -> {
            Uncertain.unless(
                !arguments.isEmpty() && value(0).matches("[^-]*/.*"), "it may name hosts");
            yield "srun";
          }
          case "mpirun.lsf" -> {
            Uncertain.unless(
                !arguments.isEmpty() && !value(0).startsWith("-"), "its options are LSF's");
            yield "mpirun";
          }
          default -> throw new Uncertain("its options and output differ from Slurm's");
        },
        call.name().matches("pbsdsh|blaunch|mpirun.lsf") ? arguments.size() : 0);
  }

  private String cancel() throws Uncertain {
    Optional<String> name = call.isOfPbs() ? Optional.empty() : valueOf("-J");
    if (name.isPresent() && (arguments.isEmpty() || take("0"))) {
      Uncertain.unless(
          arguments.isEmpty()
              && facts.values().of(name.get()).stream()
                  .noneMatch(value -> value.matches(".*[*\\[].*")),
          "scancel takes no pattern for a name");
      return "scancel --me --name=" + script.word(name.get());
    }
    Uncertain.unless(
        !command.position().contains(Position.TESTED) || isFollowedBy(IGNORES_STATUS),
        "scancel succeeds even for a job that has ended");
    Optional<String> queue = call.isOfPbs() ? Optional.empty() : valueOf("-q");
    if (!call.isOfPbs() && name.isEmpty() && arguments.size() == 1 && take("0")) {
      return "scancel --me"
          + (queue.isEmpty()
              ? ""
              : " --partition=" + script.word(SlurmNames.partition(queue.get())));
    }
    Uncertain.unless(queue.isEmpty() && name.isEmpty(), "it chooses among the jobs that it names");
    return "scancel " + String.join(" ", ids());
  }

  /** For people to read. */
  private String listing(String all, String inFull) throws Uncertain {
    Optional<String> user = valueOf("-u").filter(name -> !name.equals("all"));
    if (arguments.isEmpty()) {
      return user.isPresent()
          ? "squeue -u " + script.word(user.get())
          : command.arguments().isEmpty() ? all : "squeue";
    }
    return take(inFull) && arguments.size() == 1
        ? "scontrol show job " + ids().get(0)
        : "squeue --jobs=" + oneList();
  }

  private String likeQstat() throws Uncertain {
    Uncertain.unless(
        !facts.keepsOldIds()
            || (!facts.filesWithOldIds().contains(script.file()) && isSearchedForNames()),
        "the script reads its answer, and has ids of the old form");
    if (take("-f")) {
      take("-1");
      Uncertain.unless(
          arguments.size() == 1 && (!command.isCaptured() || isFollowedBy(SHOWN_IN_FULL)),
          "the script reads more of its answer than a job's name, state and exit status");
      return function(ShellFunction.SHOW_LIKE_QSTAT) + " " + ids().get(0);
    }
    Optional<String> user = valueOf("-u");
    Uncertain.unless(
        user.isEmpty() || arguments.isEmpty(),
        "the script reads its answer, which Slurm lays out differently");
    return function(ShellFunction.LIST_LIKE_QSTAT)
        + (user.isPresent()
            ? " --user=" + script.word(user.get())
            : arguments.isEmpty() ? "" : " --jobs=" + oneList());
  }

  /**
   * Whether its answer goes through grep, and each word on its line that has a variable is a name.
   */
  private boolean isSearchedForNames() {
    int lineEnd = (script.raw() + "\n").indexOf('\n', command.end());
    return isFollowedBy(SEARCHED)
        && script.syntax().commands().stream()
            .filter(other -> other.start() > command.start() && other.start() < lineEnd)
            .flatMap(other -> other.words().stream())
            .flatMap(word -> facts.values().of(script.value(word)).stream())
            .allMatch(
                value ->
                    !script.unknowns().occurIn(value)
                        || script
                            .unknowns()
                            .replace(value, any -> "0")
                            .matches("[A-Za-z/][\\w./-]*"));
  }

  private String likeBjobs() throws Uncertain {
    take("-w");
    StringJoiner words = new StringJoiner(" ").add(function(ShellFunction.LIST_LIKE_BJOBS));
    String name = valueOf("-J").orElse("*");
    Uncertain.unless(!name.contains("["), "it names elements of an array");
    words.add(script.word(name));
    Optional<String> queue = valueOf("-q");
    Optional<String> user = valueOf("-u");
    Optional<String> states =
        take("-a") ? Optional.of("all") : take("-r") ? Optional.of("R") : Optional.empty();
    if (queue.isPresent()) {
      words.add("--partition=" + script.word(queue.get()));
    }
    if (!arguments.isEmpty()) {
      return words.add("--states=" + states.orElse("all")).add("--jobs=" + oneList()).toString();
    } else if (!user.equals(Optional.of("all"))) {
      words.add(user.isPresent() ? "--user=" + script.word(user.get()) : "--me");
    }
    states.ifPresent(which -> words.add("--states=" + which));
    return words.toString();
  }

  private String function(ShellFunction function) throws Uncertain {
    Uncertain.unless(
        !command.position().contains(Position.PROGRAM_ONLY),
        "its answer is read, and a function cannot stand there");
    return script.use(function);
  }

  private String spread(boolean readsTaskNumbers) throws Uncertain {
    boolean oncePerNode = !arguments.isEmpty() && value(0).equals("-u") && take("-u");
    Uncertain.unless(!arguments.isEmpty() && !value(0).startsWith("-"), "its options are Torque's");
    Uncertain.unless(
        !readsTaskNumbers, "what srun starts has no PBS_VNODENUM or PBS_NODENUM of its own");
    // From 23.11 these variables would keep a node's one task to the CPUs of one of the job's.
    return (oncePerNode
        ? "env -u SLURM_CPUS_PER_TASK -u SLURM_TRES_PER_TASK srun --ntasks-per-node=1 --ntasks=\"$SLURM_JOB_NUM_NODES\""
        : "srun");
  }

  /** A variable may hold several ids, which squeue wants with commas. */
  private String oneList() throws Uncertain {
    List<String> ids = ids();
    boolean mayBeMany =
        arguments.stream()
            .anyMatch(
                word ->
                    script
                            .unknowns()
                            .asWritten(script.value(word))
                            .matches("\\$\\{?(\\w+\\[)?[@*].*")
                        || (!word.isQuoted()
                            && facts.values().of(script.value(word)).stream()
                                .anyMatch(value -> value.contains(" "))));
    Uncertain.unless(
        !mayBeMany || script.language() != Language.CSH, "a variable holds several ids");
    return mayBeMany
        ? "\"$(echo " + String.join(" ", ids) + " | tr ' ' ,)\""
        : String.join(",", ids);
  }

  /**
   * Ids in variables come from calls that now print Slurm's. Written ones are the old system's,
   * unless they are being typed.
   */
  private List<String> ids() throws Uncertain {
    Uncertain.unless(!arguments.isEmpty(), "it names no job");
    List<String> ids = new ArrayList<>();
    for (Token word : arguments) {
      String value = script.value(word);
      Matcher id = WRITTEN_ID.matcher(value);
      if (script.source().path().equals(TYPED_LINE) && id.matches()) {
        ids.add(
            id.group(1) + (id.group(2) == null || id.group(2).isEmpty() ? "" : "_" + id.group(2)));
        continue;
      }
      Uncertain.unless(
          script.unknowns().get(value).isPresent()
              && facts.values().of(value).stream()
                  .noneMatch(held -> held.strip().matches("[-0-9].*")),
          "its arguments are more than job ids in variables");
      String slurms = call.isOfPbs() ? new RunTimeDependencies(facts).pbsIds(value, script) : value;
      ids.add(word.isQuoted() ? script.word(slurms) : script.words(slurms));
    }
    return ids;
  }

  private boolean isFollowedBy(Pattern text) {
    return text.matcher(script.raw()).region(command.end(), script.raw().length()).lookingAt();
  }

  private boolean take(String flag) {
    return arguments.removeIf(word -> script.value(word).equals(flag));
  }

  /** Takes an option with its value. */
  private Optional<String> valueOf(String option) {
    for (int i = 0; i + 1 < arguments.size(); i++) {
      if (value(i).equals(option)) {
        arguments.remove(i);
        return Optional.of(script.value(arguments.remove(i)));
      }
    }
    return Optional.empty();
  }

  private String value(int index) {
    return script.value(arguments.get(index));
  }
}
