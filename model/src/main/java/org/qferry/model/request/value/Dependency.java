package org.qferry.model.request.value;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.qferry.model.JobId;

/** A condition on other jobs that must hold before a job starts. */
public sealed interface Dependency {
  /** The conditions that it combines, at any depth. */
  default Stream<Dependency> leaves() {
    if (this instanceof All all) {
      return all.operands().stream().flatMap(Dependency::leaves);
    } else if (this instanceof Any any) {
      return any.operands().stream().flatMap(Dependency::leaves);
    }
    return this instanceof Not not ? not.operand().leaves() : Stream.of(this);
  }

  /** Every job or name that it speaks of. */
  default Stream<Target> targets() {
    return leaves()
        .flatMap(
            leaf -> {
              if (leaf instanceof Reached reached) {
                return Stream.of(reached.target());
              } else if (leaf instanceof ExitCode exit) {
                return Stream.of(exit.target());
              }
              return leaf instanceof Elements elements
                  ? Stream.of(elements.array())
                  : Stream.empty();
            });
  }

  /** The same combination of other leaves. */
  default Dependency withLeaves(UnaryOperator<Dependency> replacement) {
    if (this instanceof All all) {
      return new All(all.operands().stream().map(each -> each.withLeaves(replacement)).toList());
    } else if (this instanceof Any any) {
      return new Any(any.operands().stream().map(each -> each.withLeaves(replacement)).toList());
    }
    return this instanceof Not not
        ? new Not(not.operand().withLeaves(replacement))
        : replacement.apply(this);
  }

  /** Of a leaf that has a target. */
  default Dependency about(Target other) {
    if (this instanceof Reached reached) {
      return new Reached(reached.milestone(), other, reached.delay());
    } else if (this instanceof ExitCode exit) {
      return new ExitCode(other, exit.comparison(), exit.code());
    }
    Elements some = (Elements) this;
    return new Elements(other, some.state(), some.comparison(), some.count());
  }

  /** The numbers of the jobs that it names by their ids, each once. */
  default List<Long> numbers() {
    return targets()
        .flatMap(
            target ->
                target instanceof Target.ById job ? Stream.of(job.id().number()) : Stream.empty())
        .distinct()
        .toList();
  }

  default Dependency renumbered(LongUnaryOperator numbering) {
    return withLeaves(
        leaf ->
            leaf.targets().findFirst().orElse(null) instanceof Target.ById job
                ? leaf.about(new Target.ById(job.id().renumbered(numbering), job.sameIndex()))
                : leaf);
  }

  record All(List<Dependency> operands) implements Dependency {}

  record Any(List<Dependency> operands) implements Dependency {}

  record Not(Dependency operand) implements Dependency {}

  /** Every job of the target reached the milestone, at least {@code delay} ago. */
  record Reached(Milestone milestone, Target target, Duration delay) implements Dependency {
    public Reached(Milestone milestone, Target target) {
      this(milestone, target, Duration.ZERO);
    }
  }

  /** Every job of the target failed, with an exit code that passes the test. */
  record ExitCode(Target target, Comparison comparison, int code) implements Dependency {}

  /** So many of an array's elements are in a state. No {@code count} stands for all of them. */
  record Elements(Target array, ElementState state, Comparison comparison, OptionalInt count)
      implements Dependency {}

  /** The owner's earlier jobs of the same name have all ended. */
  record Singleton() implements Dependency {}

  /** So many jobs, yet to be submitted, will ask to run before this one. */
  record Expected(int jobs) implements Dependency {}

  /** A point in a job's life. */
  enum Milestone {
    /** Or ended without starting. */
    STARTED,
    /** Really started. */
    RAN,
    SUCCEEDED,
    FAILED,
    ENDED
  }

  /** What {@link Elements} can count. */
  enum ElementState {
    WAITING,
    HELD,
    RUNNING,
    STARTED,
    RAN,
    SUCCEEDED,
    FAILED,
    ENDED
  }

  /**
   * The jobs that a condition is about. With {@code sameIndex}, only the element of an array that
   * has the waiting element's own index.
   */
  sealed interface Target {
    boolean sameIndex();

    /** A job, a whole array, or one element. */
    record ById(JobId id, boolean sameIndex) implements Target {}

    /**
     * The submitter's jobs of a name, as known at submission. A final {@code *} matches any end.
     */
    record ByName(String pattern, OptionalInt index, boolean sameIndex) implements Target {}
  }
}
