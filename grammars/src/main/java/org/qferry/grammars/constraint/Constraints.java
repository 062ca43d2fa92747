package org.qferry.grammars.constraint;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.constraint.ConstraintParser.BracketContext;
import org.qferry.grammars.constraint.ConstraintParser.ChainContext;
import org.qferry.grammars.constraint.ConstraintParser.CountedContext;
import org.qferry.grammars.constraint.ConstraintParser.GroupContext;
import org.qferry.grammars.constraint.ConstraintParser.OperandContext;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.Selection;

/** Reads and writes the value of {@code sbatch --constraint}. */
public final class Constraints {
  private static final Grammar<ConstraintParser> GRAMMAR =
      new Grammar<>(ConstraintLexer::new, ConstraintParser::new, Map.of("NAME", "a feature"));
  private static final Pattern COUNT = Pattern.compile("[1-9][0-9]{0,8}");
  private static final int MOST_OPERATOR_CHANGES = 50;

  private Constraints() {}

  public static Selection parse(String text) throws SyntaxException {
    return chain(GRAMMAR.parse(Bytes.of(text).raw(), ConstraintParser::constraint).chain());
  }

  /** Nothing if the selection is about more than the features that nodes have. */
  public static Optional<String> print(Selection selection) {
    if (selection instanceof Selection.Name name) {
      return Optional.of(name.name());
    } else if (selection instanceof Selection.All all) {
      boolean counts = all.operands().stream().allMatch(Selection.OnSomeNodes.class::isInstance);
      return joined(all.operands(), "&").map(text -> counts ? "[" + text + "]" : text);
    } else if (selection instanceof Selection.Any any) {
      return joined(any.operands(), "|");
    } else if (selection instanceof Selection.SameOneOf same) {
      return joined(same.operands(), "|").map(text -> "[" + text + "]");
    } else if (selection instanceof Selection.OnSomeNodes some) {
      return operand(some.operand()).map(text -> text + "*" + some.nodes());
    }
    return Optional.empty();
  }

  private static Optional<String> joined(List<Selection> operands, String operator) {
    List<String> texts = operands.stream().flatMap(each -> operand(each).stream()).toList();
    return texts.size() == operands.size()
        ? Optional.of(String.join(operator, texts))
        : Optional.empty();
  }

  private static Optional<String> operand(Selection operand) {
    boolean compound = operand instanceof Selection.All || operand instanceof Selection.Any;
    return print(operand).map(text -> compound ? "(" + text + ")" : text);
  }

  private static Selection chain(ChainContext chain) throws SyntaxException {
    List<Selection> run = new ArrayList<>(List.of(counted(chain.counted(0))));
    List<CountedContext> operands = chain.counted();
    boolean any = false;
    int changes = 0;
    for (int i = 0; i < chain.ops.size(); i++) {
      boolean next = chain.ops.get(i).getText().equals("|");
      if (next != any) {
        if (++changes > MOST_OPERATOR_CHANGES) {
          int at = chain.ops.get(i).getStartIndex();
          throw new SyntaxException("it is nested too deeply", at, at);
        }
        run = new ArrayList<>(List.of(combined(run, any)));
        any = next;
      }
      run.add(counted(operands.get(i + 1)));
    }
    return combined(run, any);
  }

  private static Selection combined(List<Selection> run, boolean any) {
    if (run.size() == 1) {
      return run.get(0);
    }
    return any ? new Selection.Any(List.copyOf(run)) : new Selection.All(List.copyOf(run));
  }

  private static Selection counted(CountedContext counted) throws SyntaxException {
    Selection operand = operand(counted.operand());
    if (counted.count == null) {
      return operand;
    }
    if (!COUNT.matcher(counted.count.getText()).matches()) {
      throw new SyntaxException(
          "expected a number of nodes after '*'",
          counted.count.getStartIndex(),
          counted.count.getStopIndex() + 1);
    }
    return new Selection.OnSomeNodes(operand, Integer.parseInt(counted.count.getText()));
  }

  private static Selection operand(OperandContext operand) throws SyntaxException {
    if (operand instanceof GroupContext group) {
      return chain(group.chain());
    } else if (operand instanceof BracketContext bracket) {
      Selection inside = chain(bracket.chain());
      return inside instanceof Selection.Any any ? new Selection.SameOneOf(any.operands()) : inside;
    }
    return new Selection.Name(Bytes.ofRaw(operand.getText()).text());
  }
}
