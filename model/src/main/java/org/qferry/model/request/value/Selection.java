package org.qferry.model.request.value;

import java.util.List;

/** An expression over a node's features and facts. A node qualifies if it is not zero. */
public sealed interface Selection {
  /** A feature (1 or 0) or a fact; in a comparison with a textual fact, an unknown name is text. */
  record Name(String name) implements Selection {}

  /** Sizes are in MB. */
  record Constant(double value) implements Selection {}

  record Text(String text) implements Selection {}

  record Defined(String name) implements Selection {}

  record Not(Selection operand) implements Selection {}

  record All(List<Selection> operands) implements Selection {}

  record Any(List<Selection> operands) implements Selection {}

  record Compare(Selection left, Comparison comparison, Selection right) implements Selection {}

  record Arithmetic(Selection left, Operator operator, Selection right) implements Selection {}

  /** At least so many of the job's nodes must qualify, rather than all. */
  record OnSomeNodes(Selection operand, int nodes) implements Selection {}

  /** All of the job's nodes must meet the same one of these. */
  record SameOneOf(List<Selection> operands) implements Selection {}

  /** The operators of {@link Arithmetic}. */
  enum Operator {
    PLUS,
    MINUS,
    TIMES,
    DIVIDE
  }
}
