package org.qferry.grammars.condition;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.condition.ConditionParser.AllContext;
import org.qferry.grammars.condition.ConditionParser.AnyContext;
import org.qferry.grammars.condition.ConditionParser.BareContext;
import org.qferry.grammars.condition.ConditionParser.CallContext;
import org.qferry.grammars.condition.ConditionParser.GroupContext;
import org.qferry.grammars.condition.ConditionParser.JobContext;
import org.qferry.grammars.condition.ConditionParser.NotContext;
import org.qferry.grammars.condition.ConditionParser.UnaryContext;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.ElementState;
import org.qferry.model.request.value.Dependency.Milestone;
import org.qferry.model.request.value.Dependency.Target;

/** Reads and writes the value of {@code bsub -w}. */
public final class Conditions {
  private static final Grammar<ConditionParser> GRAMMAR =
      new Grammar<>(
          ConditionLexer::new,
          ConditionParser::new,
          Map.of("WORD", "a job", "STRING", "a job", "OP", "a comparison"));
  private static final Map<String, Milestone> MILESTONES =
      Map.of(
          "done", Milestone.SUCCEEDED,
          "exit", Milestone.FAILED,
          "ended", Milestone.ENDED,
          "started", Milestone.RAN);

  /** Post-execution commands run within the job here, so these are the job's own outcomes. */
  private static final Map<String, String> SYNONYMS =
      Map.of("post_done", "ended", "post_err", "exit");

  private static final Map<String, ElementState> COUNTS =
      Map.of(
          "numdone", ElementState.SUCCEEDED,
          "numexit", ElementState.FAILED,
          "numended", ElementState.ENDED,
          "numrun", ElementState.RUNNING,
          "numpend", ElementState.WAITING,
          "numhold", ElementState.HELD,
          "numstart", ElementState.STARTED);
  private static final Pattern JOB =
      Pattern.compile("(.*?)(?:\\[(\\*|[0-9]{1,9})])?", Pattern.DOTALL);
  private static final Pattern ID = Pattern.compile("[0-9]{1,18}");
  private static final Pattern AMOUNT = Pattern.compile("[0-9]{1,9}");

  private Conditions() {}

  public static Dependency parse(String text) throws SyntaxException {
    return any(GRAMMAR.parse(Bytes.of(text).raw(), ConditionParser::condition).any());
  }

  /** What LSF has no words for is written in the same style. */
  public static String print(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      return all.operands().stream().map(Conditions::operand).collect(joining(" && "));
    } else if (condition instanceof Dependency.Any any) {
      return any.operands().stream().map(Conditions::operand).collect(joining(" || "));
    } else if (condition instanceof Dependency.Not not) {
      return "!" + operand(not.operand());
    } else if (condition instanceof Dependency.Reached reached) {
      String delay = reached.delay().isZero() ? "" : " + " + reached.delay().toMinutes() + " min";
      Milestone named =
          reached.milestone() == Milestone.STARTED ? Milestone.RAN : reached.milestone();
      return nameOf(named, MILESTONES) + "(" + print(reached.target()) + ")" + delay;
    } else if (condition instanceof Dependency.ExitCode exit) {
      return "exit(%s, %s %d)"
          .formatted(print(exit.target()), exit.comparison().symbol(), exit.code());
    } else if (condition instanceof Dependency.Elements some) {
      String count =
          some.count().isEmpty() ? "*" : some.comparison().symbol() + " " + some.count().getAsInt();
      return "%s(%s, %s)".formatted(nameOf(some.state(), COUNTS), print(some.array()), count);
    }
    return condition instanceof Dependency.Expected expected
        ? "expected(" + expected.jobs() + ")"
        : "singleton";
  }

  private static String print(Target target) {
    if (target instanceof Target.ById job) {
      return job.id() + (job.sameIndex() ? "[*]" : "");
    }
    Target.ByName job = (Target.ByName) target;
    String index = job.index().isPresent() ? "[" + job.index().getAsInt() + "]" : "";
    return '"' + job.pattern() + (job.sameIndex() ? "[*]" : index) + '"';
  }

  private static String operand(Dependency operand) {
    boolean compound = operand instanceof Dependency.All || operand instanceof Dependency.Any;
    return compound ? "(" + print(operand) + ")" : print(operand);
  }

  private static <T> String nameOf(T value, Map<String, T> names) {
    return names.entrySet().stream()
        .filter(e -> e.getValue().equals(value))
        .findAny()
        .orElseThrow()
        .getKey();
  }

  private static Dependency any(AnyContext any) throws SyntaxException {
    List<Dependency> choices = new ArrayList<>();
    for (AllContext all : any.all()) {
      List<Dependency> needs = new ArrayList<>();
      for (UnaryContext unary : all.unary()) {
        needs.add(unary(unary));
      }
      choices.add(needs.size() == 1 ? needs.get(0) : new Dependency.All(List.copyOf(needs)));
    }
    return choices.size() == 1 ? choices.get(0) : new Dependency.Any(List.copyOf(choices));
  }

  private static Dependency unary(UnaryContext unary) throws SyntaxException {
    if (unary instanceof NotContext not) {
      return new Dependency.Not(unary(not.unary()));
    } else if (unary instanceof GroupContext group) {
      return any(group.any());
    } else if (unary instanceof CallContext call) {
      return call(call);
    }
    return new Dependency.Reached(Milestone.SUCCEEDED, target(((BareContext) unary).job()));
  }

  private static Dependency call(CallContext call) throws SyntaxException {
    String test = SYNONYMS.getOrDefault(call.test.getText(), call.test.getText());
    Target target = target(call.job());
    Milestone milestone = MILESTONES.get(test);
    ElementState state = COUNTS.get(test);
    if (milestone != null && call.amount == null) {
      return new Dependency.Reached(milestone, target);
    }
    String amount = call.amount == null ? "" : call.amount.getText();
    Comparison comparison =
        call.OP() == null ? Comparison.EQUAL : Comparison.of(call.OP().getText());
    boolean isNumber = AMOUNT.matcher(amount).matches();
    if (milestone == Milestone.FAILED && isNumber) {
      return new Dependency.ExitCode(target, comparison, Integer.parseInt(amount));
    } else if (state != null && (isNumber || amount.equals("*"))) {
      return new Dependency.Elements(
          target,
          state,
          comparison,
          isNumber ? OptionalInt.of(Integer.parseInt(amount)) : OptionalInt.empty());
    }
    String problem =
        state != null || milestone == Milestone.FAILED
            ? test + "() takes a job and a number"
            : milestone != null
                ? test + "() takes only a job"
                : "there is no condition called '" + Bytes.ofRaw(test) + "'";
    throw new SyntaxException(problem, call.start.getStartIndex(), call.stop.getStopIndex() + 1);
  }

  private static Target target(JobContext job) throws SyntaxException {
    String name = Bytes.ofRaw(job.start.getText()).text();
    boolean quoted = job.STRING() != null;
    String bracket = job.index == null ? "" : "[" + job.index.getText() + "]";
    Matcher parts = JOB.matcher((quoted ? name.substring(1, name.length() - 1) : name) + bracket);
    if (!parts.matches() || (job.index != null && parts.group(2) == null)) {
      throw new SyntaxException(
          "expected an index or '*' in the brackets",
          job.start.getStartIndex(),
          job.stop.getStopIndex() + 1);
    }
    boolean sameIndex = "*".equals(parts.group(2));
    OptionalInt index =
        parts.group(2) == null || sameIndex
            ? OptionalInt.empty()
            : OptionalInt.of(Integer.parseInt(parts.group(2)));
    return !quoted && ID.matcher(parts.group(1)).matches()
        ? new Target.ById(new JobId(Long.parseLong(parts.group(1)), index), sameIndex)
        : new Target.ByName(parts.group(1), index, sameIndex);
  }
}
