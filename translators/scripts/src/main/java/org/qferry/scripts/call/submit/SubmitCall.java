package org.qferry.scripts.call.submit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.arguments.MovedValues;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.call.arguments.SplitOptions;
import org.qferry.scripts.call.arguments.SubmitArguments;
import org.qferry.scripts.call.source.ConditionalDirectives;
import org.qferry.scripts.call.source.Markers;
import org.qferry.scripts.call.source.ScriptSource;
import org.qferry.scripts.call.source.SedCommand;
import org.qferry.scripts.call.source.TemplateEdit;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.CallOptions;
import org.qferry.scripts.job.CallSite;
import org.qferry.scripts.job.Delivery;
import org.qferry.scripts.job.JobScript;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/** A call of qsub or bsub, joined to the scripts that it may submit. */
public final class SubmitCall {
  /** One of the scripts, and its job for each way in which the call's variables may be set. */
  private record Submitted(
      Script script,
      TemplateEdit edit,
      ConditionalDirectives conditions,
      Map<List<OptionVariable.Choice>, TranslatedJob> jobs) {}

  /** Says how a call stands in its pipeline, and what became of its scripts. */
  public interface Setting {
    JobScript planOf(Script script);

    /** The jobs from within which the call may be made. */
    List<TranslatedJob> parentsOf(OldCall call);

    /** Whether the shell that makes the call may have changed its resource limits. */
    boolean mayHaveOwnLimits(OldCall call);

    /** Whether nothing but rewritten calls reads the variable. */
    boolean ownsWholly(OptionVariable variable);

    /** Whether a line exports it, or gives it to a job, apart from its assignment. */
    boolean passesOnByName(OptionVariable variable);

    /**
     * Whether no call has done so before. Fails if one needs the assignment to say something else.
     */
    boolean assign(OptionVariable variable, TracedValues.Assigned assigned, String text)
        throws Uncertain;
  }

  private final SubmitArguments arguments;
  private final TracedValues values;
  private final OldCall call;
  private final Delivery delivery;
  private final boolean makesScript;
  private final Map<Script, List<Submitted>> byScript = new HashMap<>();
  private final List<Submitted> submitted = new ArrayList<>();
  private final List<Markers.VariableLine> movedLines = new ArrayList<>();
  private boolean copiesScript;

  public SubmitCall(SubmitArguments arguments, ScriptSource source, TracedValues values)
      throws Uncertain {
    this.arguments = arguments;
    this.values = values;
    this.call = arguments.call();
    this.makesScript = source instanceof ScriptSource.Made;
    List<SubmitArguments.Operand> operands = arguments.operands();
    if (operands.isEmpty() || operands.get(0).value().equals("-")) {
      this.delivery = Delivery.INPUT;
    } else {
      this.delivery = arguments.wraps() ? Delivery.WRAP : Delivery.OPERAND;
    }
    if (source instanceof ScriptSource.Made made && delivery == Delivery.INPUT) {
      for (Markers.VariableLine line : Markers.variableLines(made.script(), values)) {
        arguments.addDirectiveIn(line.standIn());
        movedLines.add(line);
      }
    }
  }

  public void add(Script script, List<SedCommand> edits) throws Uncertain {
    Submitted one =
        new Submitted(
            script,
            new TemplateEdit(script, edits, values),
            new ConditionalDirectives(script),
            new LinkedHashMap<>());
    submitted.add(one);
    Uncertain.unless(
        (submitted.size() == 1 && edits.isEmpty())
            || (submitted.get(0).conditions.variables().isEmpty()
                && one.conditions.variables().isEmpty()),
        "whether its script gets some directives is known only when it runs");
    byScript.computeIfAbsent(script, any -> new ArrayList<>()).add(one);
  }

  /** Says that what is submitted is a copy, to which its caller may have added lines. */
  public void markCopied() {
    copiesScript = true;
  }

  /** The lines of its script that the call takes over. */
  public List<Markers.VariableLine> movedLines() {
    return movedLines;
  }

  public boolean copiesScript() {
    return copiesScript;
  }

  public OldCall call() {
    return call;
  }

  public Delivery delivery() {
    return delivery;
  }

  public List<OptionVariable> variables() {
    return arguments.variables();
  }

  /** All that its job is worked out from, with stand-ins. */
  public Stream<String> texts() {
    return Stream.of(
            Stream.of(arguments.text()),
            variables().stream()
                .flatMap(variable -> variable.choices().stream())
                .flatMap(choice -> choice.arguments().stream()),
            scripts().stream().filter(script -> script.maker().isPresent()).map(Script::raw))
        .flatMap(some -> some);
  }

  public List<Script> scripts() {
    return submitted.stream().map(Submitted::script).distinct().toList();
  }

  public Stream<TranslatedJob> jobsOf(Script script) {
    return byScript.getOrDefault(script, List.of()).stream()
        .flatMap(each -> each.jobs.values().stream());
  }

  public Stream<TranslatedJob> jobs() {
    return submitted.stream().flatMap(each -> each.jobs.values().stream());
  }

  private List<OptionVariable> allVariables() {
    return Stream.concat(
            submitted.stream().flatMap(each -> each.conditions.variables().stream()),
            variables().stream())
        .toList();
  }

  /** What takes the place of the directives that its script gets only under some condition. */
  public Map<Range, String> conditionalDirectives(Setting setting) throws Uncertain {
    Submitted only = submitted.get(0);
    return only.conditions.variables().isEmpty()
        ? Map.of()
        : only.conditions.translated(split(setting, false), setting.planOf(only.script));
  }

  /** Works out the job with no assignment tried, with each, and with each two. */
  public void readJobs(PipelineFacts facts) throws Uncertain {
    Uncertain.unless(
        delivery != Delivery.WRAP
            || facts.choices().site().filter(site -> site.is(Site.READS_NAMED_SCRIPTS)).isEmpty(),
        "at this site bsub reads the directives of the program that it is given");
    List<OptionVariable.Choice> choices =
        allVariables().stream().flatMap(variable -> variable.choices().stream()).toList();
    Uncertain.unless(choices.size() <= 16, "its options are put together in too many ways");
    List<List<OptionVariable.Choice>> trials = new ArrayList<>(List.of(List.of()));
    for (int i = 0; i < choices.size(); i++) {
      trials.add(List.of(choices.get(i)));
      for (int j = 0; j < i; j++) {
        trials.add(List.of(choices.get(j), choices.get(i)));
      }
    }
    for (Submitted each : submitted) {
      each.jobs.clear();
      for (List<OptionVariable.Choice> tried : trials) {
        CommandLine line = arguments.line(tried);
        Uncertain.unless(
            line.operands().equals(arguments.line(List.of()).operands()),
            "a variable holds both options and more");
        TranslatedJob job =
            TranslatedJob.of(
                arguments.dialect(),
                line,
                Optional.of(
                        each.conditions.variables().isEmpty()
                            ? each.edit.edited()
                            : each.conditions.after(tried))
                    .filter(any -> delivery != Delivery.WRAP),
                Optional.of(new CallSite(call.script(), makesScript)),
                facts);
        job.requireSameResults();
        arguments.requireDirectivesAlone(tried, job.reading().directives());
        each.jobs.put(tried, job);
      }
    }
  }

  private SplitOptions split(Setting setting, boolean namesEveryJob) throws Uncertain {
    boolean hasOwnLimits = setting.mayHaveOwnLimits(call);
    List<SplitOptions> splits = new ArrayList<>();
    for (Submitted each : submitted) {
      JobScript plan = setting.planOf(each.script);
      Map<List<OptionVariable.Choice>, CallOptions> options = new LinkedHashMap<>();
      for (Map.Entry<List<OptionVariable.Choice>, TranslatedJob> job : each.jobs.entrySet()) {
        CallOptions all = plan.optionsFor(job.getValue(), call.script());
        Map<Boolean, List<SbatchOption>> bySed =
            all.options().stream()
                .collect(
                    Collectors.partitioningBy(option -> each.edit.gives(option, plan.header())));
        each.edit.rewrite(requireNonNull(bySed.get(true)));
        List<SbatchOption> own = new ArrayList<>(requireNonNull(bySed.get(false)));
        defaultName(job.getValue(), each.script, namesEveryJob).ifPresent(name -> own.add(0, name));
        if (hasOwnLimits) {
          // Only sbatch passes the submitter's limits on to a job.
          own.add(new SbatchOption("--propagate", "NONE", new Origin.Default("the old system")));
        }
        options.put(job.getKey(), new CallOptions(own, all.environment(), all.arguments()));
      }
      splits.add(SplitOptions.of(arguments, allVariables(), options));
    }
    Uncertain.unless(
        splits.stream().map(SplitOptions::asText).distinct().count() == 1,
        "the scripts that it may submit need different options");
    new MovedValues(arguments, makesScript ? List.of() : scripts(), splits.get(0), values)
        .requireSame(script -> setting.planOf(script).header());
    return splits.get(0);
  }

  /**
   * @param reply the function that is to print the answer, with its arguments
   */
  public void rewrite(Setting setting, List<String> reply, boolean namesEveryJob) throws Uncertain {
    SplitOptions split = split(setting, namesEveryJob);
    boolean readsIndex =
        scripts().stream().map(setting::planOf).anyMatch(JobScript::readsArrayVariables);
    List<String> inherited =
        InheritedVariables.toRemove(setting.parentsOf(call), jobs().toList(), readsIndex);
    new SbatchCall(arguments, split, setting).write(reply, inherited, operand());
    jobs()
        .flatMap(job -> job.findings().stream().map(job::asOfCall))
        .filter(finding -> !(finding.place() instanceof Span))
        .distinct()
        .forEach(
            finding -> call.script().report(call.script().placed(finding, call.range().start())));
  }

  /** To be asked when its scripts have been translated. */
  public void requireSameEdits() throws Uncertain {
    for (Submitted each : submitted) {
      each.edit.requireSameMatches();
    }
  }

  /** Without a file, sbatch calls a job sbatch or wrap. */
  private Optional<SbatchOption> defaultName(
      TranslatedJob job, Script script, boolean namesEveryJob) {
    boolean isNeeded =
        arguments.wraps() ? namesEveryJob && delivery == Delivery.WRAP : delivery == Delivery.INPUT;
    String name = arguments.wraps() ? script.source().bytes().text() : job.request().name();
    return Optional.of(new SbatchOption("--job-name", name, new Origin.Default("the old system")))
        .filter(any -> isNeeded && !job.header().has("--job-name"));
  }

  private Optional<SbatchWord> operand() throws Uncertain {
    return switch (delivery) {
      case INPUT -> Optional.empty();
      case WRAP -> Optional.of(new SbatchWord("--wrap=", submitted.get(0).script.edits().result()));
      case OPERAND -> Optional.of(new SbatchWord("", arguments.operands().get(0).value()));
    };
  }
}
