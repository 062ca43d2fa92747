package org.qferry.scripts.job;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Launch;
import org.qferry.model.source.Origin;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.header.SetupStep;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** What a script must do for itself before its first command, in all the jobs that run it. */
final class OpeningLines {
  private static final LinePattern TESTS_FOR_A_JOB =
      LinePattern.of(
          "(-[znv] +\"?\\$?\\{?|\\$\\{?\\?)(PBS|LSB?)_|\\{(PBS|LSB?)_\\w+:?[-+=]|(PBS|LSB)_(JOBID|ENVIRONMENT)}?\"? +!?=",
          "PBS_",
          "LSB_",
          "LS_");

  private final Script script;
  private final Language language;
  private final TranslatedJob alone;
  private final List<TranslatedJob> jobs;
  private final boolean isSubmitted;
  private final Delivery delivery;
  private final JobVariables variables;
  private final boolean isRunDirectly;
  private final List<String> steps = new ArrayList<>();

  /** These need the variables. */
  private final List<String> last = new ArrayList<>();

  private final List<Diagnostic> findings = new ArrayList<>();

  OpeningLines(
      Script script,
      Language language,
      TranslatedJob alone,
      List<TranslatedJob> submitted,
      Delivery delivery,
      JobVariables variables,
      boolean isRunDirectly)
      throws Uncertain {
    this.script = script;
    this.language = language;
    this.alone = alone;
    this.isSubmitted = !submitted.isEmpty();
    this.jobs = isSubmitted ? submitted : List.of(alone);
    this.delivery = delivery;
    this.variables = variables;
    this.isRunDirectly = isRunDirectly;
    chooseSteps();
  }

  List<Diagnostic> findings() {
    return findings;
  }

  /**
   * To be asked once the script's text has its edits. Outside a job they do nothing, if it may run
   * there.
   */
  List<String> lines() {
    List<String> lines =
        Stream.of(steps, variables.definitions(), last).flatMap(List::stream).toList();
    boolean mayRunOutside =
        !lines.isEmpty() && (isRunDirectly || script.find(TESTS_FOR_A_JOB).findAny().isPresent());
    return mayRunOutside ? new Definitions(language).ifSet("SLURM_JOB_ID", lines) : lines;
  }

  private void chooseSteps() throws Uncertain {
    if (language.isShell() && jobs.stream().anyMatch(job -> !job.exportsAll())) {
      // Otherwise srun and mpirun would withhold the job's own variables from its tasks.
      steps.add((language == Language.CSH ? "unsetenv" : "unset") + " SLURM_EXPORT_ENV");
    }
    if (language.isShell() && jobs.stream().anyMatch(TranslatedJob::mayLeaveLastNodeShort)) {
      // srun would complain that the tasks do not fill their nodes.
      steps.add((language == Language.CSH ? "unsetenv" : "unset") + " SLURM_NTASKS_PER_NODE");
    }
    List<SetupStep> chosen = new ArrayList<>();
    List<Optional<SetupStep>> moves =
        distinctByLines(jobs.stream().map(job -> job.header().move()));
    boolean matters = !StartDirectory.isChosenBy(script);
    if (matters
        && moves.size() == 1
        && script.canHold(moves.get(0).map(SetupStep::lines).toString())) {
      moves.get(0).ifPresent(chosen::add);
    } else if (matters) {
      Uncertain.unless(language.isShell(), "its jobs start in different directories");
      variables.require(OldVariables.START_DIRECTORY);
      last.add(
          "cd \"$"
              + OldVariables.START_DIRECTORY
              + (language == Language.CSH ? "\"" : "\" || exit"));
    }

    List<SetupStep> setup = inScript(jobs.get(0));
    for (TranslatedJob job : jobs) {
      List<SetupStep> own = inScript(job);
      for (SetupStep step : Stream.concat(setup.stream(), own.stream()).toList()) {
        Uncertain.unless(
            Stream.of(setup, own)
                    .allMatch(
                        some -> some.stream().anyMatch(each -> each.lines().equals(step.lines())))
                && script.canHold(step.lines().toString()),
            "sbatch has no option for " + step.purpose());
      }
    }
    chosen.addAll(setup);
    for (SetupStep step : chosen) {
      String line = step.lines().get(language);
      String lack =
          "no #SBATCH line can ask for "
              + step.purpose()
              + ", and in this script's language no line is added for it";
      Uncertain.unless(line != null || !isSubmitted, lack);
      if (line == null) {
        findings.add(TranslateCode.NOT_TRANSLATED.warning(step.origin(), lack));
      } else {
        steps.add(line);
      }
    }
  }

  private static List<Optional<SetupStep>> distinctByLines(Stream<Optional<SetupStep>> moves) {
    Set<Optional<Map<Language, String>>> seen = new HashSet<>();
    return moves.filter(move -> seen.add(move.map(SetupStep::lines))).toList();
  }

  /** The job's steps, less those that its call sees to. */
  private List<SetupStep> inScript(TranslatedJob job) {
    Stream<SetupStep> own = job.header().setup().stream().filter(step -> !isOnCall(step, job));
    // The script's own arguments count only if it is given none.
    Stream<SetupStep> usual =
        alone.header().setup().stream()
            .filter(step -> isGivenArguments(job) && isArguments(step, alone));
    return Stream.concat(usual, own).toList();
  }

  private boolean isOnCall(SetupStep step, TranslatedJob job) {
    return (isSubmitted && step.variable().isPresent())
        || (isGivenArguments(job) && isArguments(step, job));
  }

  private static boolean isArguments(SetupStep step, TranslatedJob job) {
    return job.request().origin(Launch.ARGUMENTS).equals(Optional.of(step.origin()));
  }

  /** Whether the call gives them, after the name of the script. */
  boolean isGivenArguments(TranslatedJob job) {
    return delivery == Delivery.OPERAND
        && job.request()
            .origin(Launch.ARGUMENTS)
            .filter(Origin.CommandLine.class::isInstance)
            .isPresent();
  }
}
