package org.qferry.scheduler.why;

import static java.util.stream.Collectors.joining;

import org.qferry.model.request.value.Dependency;
import org.qferry.model.text.English;
import org.qferry.scheduler.demand.Amounts;

/** Words a condition on other jobs, to follow "it waits until". */
final class DependencyText {
  static String of(Dependency condition) {
    if (condition instanceof Dependency.All all) {
      return all.operands().stream().map(DependencyText::nested).collect(joining(" and "));
    } else if (condition instanceof Dependency.Any any) {
      return any.operands().stream().map(DependencyText::nested).collect(joining(" or "));
    } else if (condition instanceof Dependency.Not not) {
      return "it is not so that " + nested(not.operand());
    } else if (condition instanceof Dependency.Reached reached) {
      String ago =
          reached.delay().isZero() ? "" : " at least " + Amounts.of(reached.delay()) + " ago";
      return of(reached.target()) + " has " + English.of(reached.milestone()) + ago;
    } else if (condition instanceof Dependency.ExitCode exit) {
      return of(exit.target())
          + " has failed with an exit code "
          + exit.comparison().symbol()
          + " "
          + exit.code();
    } else if (condition instanceof Dependency.Elements elements) {
      String count =
          elements.count().isPresent() ? Integer.toString(elements.count().getAsInt()) : "all";
      return "the number of "
          + English.of(elements.state())
          + " elements of "
          + of(elements.array())
          + " is "
          + elements.comparison().symbol()
          + " "
          + count;
    } else if (condition instanceof Dependency.Expected expected) {
      return "it has been named by "
          + Amounts.of(expected.jobs(), "more job")
          + " to run before it";
    }
    return "its owner's earlier jobs of the same name have ended";
  }

  private static String nested(Dependency condition) {
    boolean compound = condition instanceof Dependency.All || condition instanceof Dependency.Any;
    return compound ? "(" + of(condition) + ")" : of(condition);
  }

  private static String of(Dependency.Target target) {
    if (target instanceof Dependency.Target.ById byId) {
      return (byId.sameIndex() ? "the matching element of job " : "job ") + byId.id();
    }
    return "every job called " + ((Dependency.Target.ByName) target).pattern();
  }

  private DependencyText() {}
}
