package org.qferry.dialects.slurm.script;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.JobId;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.Milestone;
import org.qferry.model.request.value.Dependency.Target;

/** Reads and writes the value of {@code sbatch --dependency}. */
public final class SlurmDependencies {
  private static final Map<String, Milestone> TYPES =
      Map.of(
          "after", Milestone.STARTED,
          "afterok", Milestone.SUCCEEDED,
          "aftercorr", Milestone.SUCCEEDED,
          "afternotok", Milestone.FAILED,
          "afterany", Milestone.ENDED,
          "afterburstbuffer", Milestone.ENDED);
  private static final Pattern JOB =
      Pattern.compile("([0-9]{1,18})(?:_(?:([0-9]{1,9})|\\*))?(?:\\+([0-9]{1,9}))?");

  private SlurmDependencies() {}

  public static Dependency parse(String text) throws SyntaxException {
    TermLists.Clauses list = TermLists.clauses(text);
    List<Dependency> conditions = new ArrayList<>();
    for (List<Term> clause : list.clauses()) {
      String type = clause.get(0).name().toLowerCase(Locale.ROOT);
      if (clause.size() == 1) {
        conditions.add(
            type.equals("singleton")
                ? new Dependency.Singleton()
                : reached("afterany", clause.get(0)));
      }
      for (Term job : clause.subList(1, clause.size())) {
        conditions.add(reached(type, job));
      }
    }
    if (conditions.size() == 1) {
      return conditions.get(0);
    }
    return list.any()
        ? new Dependency.Any(List.copyOf(conditions))
        : new Dependency.All(List.copyOf(conditions));
  }

  /** Nothing if Slurm cannot say it: it has no names, no negation and no mix of "and" and "or". */
  public static Optional<String> print(Dependency dependency) {
    boolean any = dependency instanceof Dependency.Any;
    List<Dependency> conditions = flattened(dependency, any).toList();
    List<String> texts = conditions.stream().flatMap(each -> condition(each).stream()).toList();
    return texts.size() == conditions.size()
        ? Optional.of(String.join(any ? "?" : ",", texts))
        : Optional.empty();
  }

  private static Stream<Dependency> flattened(Dependency dependency, boolean any) {
    if (any && dependency instanceof Dependency.Any some && !some.operands().isEmpty()) {
      return some.operands().stream().flatMap(each -> flattened(each, true));
    } else if (!any && dependency instanceof Dependency.All all && !all.operands().isEmpty()) {
      return all.operands().stream().flatMap(each -> flattened(each, false));
    }
    return Stream.of(dependency);
  }

  private static Optional<String> condition(Dependency dependency) {
    if (dependency instanceof Dependency.Singleton) {
      return Optional.of("singleton");
    }
    if (!(dependency instanceof Dependency.Reached reached)
        || !(reached.target() instanceof Target.ById job)
        || (job.sameIndex() && reached.milestone() != Milestone.SUCCEEDED)) {
      return Optional.empty();
    }
    String type =
        switch (reached.milestone()) {
          case STARTED, RAN -> "after";
          case SUCCEEDED -> job.sameIndex() ? "aftercorr" : "afterok";
          case FAILED -> "afternotok";
          case ENDED -> "afterany";
        };

    String delay = reached.delay().isZero() ? "" : "+" + reached.delay().toMinutes();
    return Optional.of(type + ":" + SlurmValues.printId(job.id()) + delay);
  }

  private static Dependency reached(String type, Term job) throws SyntaxException {
    Milestone milestone = OptionValues.oneOf(TYPES, type);
    Matcher parts = OptionValues.matchJobId(JOB, job.name(), job);
    JobId id = OptionValues.jobId(parts);
    return new Dependency.Reached(
        milestone,
        new Target.ById(id, type.equals("aftercorr")),
        Duration.ofMinutes(OptionValues.field(parts, 3)));
  }
}
