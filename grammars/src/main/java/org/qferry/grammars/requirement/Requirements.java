package org.qferry.grammars.requirement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.requirement.RequirementParser.AllContext;
import org.qferry.grammars.requirement.RequirementParser.AmountContext;
import org.qferry.grammars.requirement.RequirementParser.AnyContext;
import org.qferry.grammars.requirement.RequirementParser.ComparisonContext;
import org.qferry.grammars.requirement.RequirementParser.DefinedContext;
import org.qferry.grammars.requirement.RequirementParser.GroupContext;
import org.qferry.grammars.requirement.RequirementParser.NotContext;
import org.qferry.grammars.requirement.RequirementParser.NumberContext;
import org.qferry.grammars.requirement.RequirementParser.ProductContext;
import org.qferry.grammars.requirement.RequirementParser.SumContext;
import org.qferry.grammars.requirement.RequirementParser.TextContext;
import org.qferry.grammars.requirement.RequirementParser.UnaryContext;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Selection;

/** Reads and writes the body of a {@link Section}. */
public final class Requirements {
  private static final Grammar<RequirementParser> GRAMMAR =
      new Grammar<>(
          RequirementLexer::new,
          RequirementParser::new,
          Map.of("NAME", "a name", "NUMBER", "a number", "STRING", "a name"));
  private static final Set<String> SIZES =
      Set.of("mem", "maxmem", "swp", "swap", "maxswp", "tmp", "maxtmp");
  private static final Pattern NUMBER = Pattern.compile("([0-9.]+)(?:([KMGTP])B?)?");
  private static final int MOST_OPERANDS = 100;
  private static final Map<String, Selection.Operator> OPERATORS =
      Map.of(
          "+",
          Selection.Operator.PLUS,
          "-",
          Selection.Operator.MINUS,
          "*",
          Selection.Operator.TIMES,
          "/",
          Selection.Operator.DIVIDE);

  private final double bareSize;

  private Requirements(double bareSize) {
    this.bareSize = bareSize;
  }

  /**
   * @param bareSize what 1 means when it is compared with a size, such as {@code mem}
   */
  public static Selection selection(String body, Memory bareSize) throws SyntaxException {
    return new Requirements(bareSize.bytes() / (double) (1 << 20))
        .any(GRAMMAR.parse(Bytes.of(body).raw(), RequirementParser::selection).any());
  }

  /** Alternatives in order of preference, each a list of amounts. */
  public static List<List<Amount>> amounts(String body) throws SyntaxException {
    return GRAMMAR.parse(Bytes.of(body).raw(), RequirementParser::usage).amounts().stream()
        .map(amounts -> amounts.amount().stream().map(Requirements::amount).toList())
        .toList();
  }

  /** In the syntax of {@code select[]}, with sizes in MB. */
  public static String print(Selection selection) {
    if (selection instanceof Selection.Name name) {
      return name.name();
    } else if (selection instanceof Selection.Constant constant) {
      return BigDecimal.valueOf(constant.value()).stripTrailingZeros().toPlainString();
    } else if (selection instanceof Selection.Text text) {
      return "'" + text.text() + "'";
    } else if (selection instanceof Selection.Defined defined) {
      return "defined(" + defined.name() + ")";
    } else if (selection instanceof Selection.Not not) {
      return "!" + operand(not.operand());
    } else if (selection instanceof Selection.All all) {
      return joined(all.operands(), " && ");
    } else if (selection instanceof Selection.Any any) {
      return joined(any.operands(), " || ");
    } else if (selection instanceof Selection.Compare test) {
      return operand(test.left()) + test.comparison().symbol() + operand(test.right());
    } else if (selection instanceof Selection.Arithmetic sum) {
      return operand(sum.left()) + " " + symbol(sum.operator()) + " " + operand(sum.right());
    }
    return Constraints.print(selection).orElseThrow();
  }

  private static char symbol(Selection.Operator operator) {
    return switch (operator) {
      case PLUS -> '+';
      case MINUS -> '-';
      case TIMES -> '*';
      case DIVIDE -> '/';
    };
  }

  private static String joined(List<Selection> operands, String operator) {
    return operands.stream()
        .map(each -> each instanceof Selection.Compare ? print(each) : operand(each))
        .collect(joining(operator));
  }

  private static String operand(Selection operand) {
    boolean compound =
        operand instanceof Selection.All
            || operand instanceof Selection.Any
            || operand instanceof Selection.Compare
            || operand instanceof Selection.Arithmetic;
    return compound ? "(" + print(operand) + ")" : print(operand);
  }

  private static Amount amount(AmountContext amount) {
    // A sign is a token of its own: span[hosts=-1].
    String value = amount.value.getText();
    if (value.equals("-") && !amount.NUMBER().isEmpty()) {
      value += amount.NUMBER(0).getText();
    }
    return new Amount(
        amount.name.getText(),
        value,
        Optional.ofNullable(amount.per).map(Token::getText),
        amount.start.getStartIndex());
  }

  private Selection any(AnyContext any) throws SyntaxException {
    List<Selection> choices = new ArrayList<>();
    for (AllContext all : any.all()) {
      List<Selection> needs = new ArrayList<>();
      for (ComparisonContext comparison : all.comparison()) {
        needs.add(comparison(comparison));
      }
      choices.add(needs.size() == 1 ? needs.get(0) : new Selection.All(List.copyOf(needs)));
    }
    return choices.size() == 1 ? choices.get(0) : new Selection.Any(List.copyOf(choices));
  }

  private Selection comparison(ComparisonContext test) throws SyntaxException {
    Selection left = sum(test.sum(0));
    if (test.op == null) {
      return left;
    }
    Selection right = sum(test.sum(1));
    if (left instanceof Selection.Name name
        && SIZES.contains(name.name())
        && right instanceof Selection.Constant size
        && Character.isDigit(test.stop.getText().charAt(test.stop.getText().length() - 1))) {
      right = new Selection.Constant(size.value() * bareSize);
    }
    return new Selection.Compare(left, Comparison.of(test.op.getText()), right);
  }

  private Selection sum(SumContext sum) throws SyntaxException {
    List<Selection> terms = new ArrayList<>();
    for (ProductContext product : sum.product()) {
      List<Selection> factors = new ArrayList<>();
      for (UnaryContext factor : product.unary()) {
        factors.add(unary(factor));
      }
      terms.add(fold(factors, product.ops));
    }
    return fold(terms, sum.ops);
  }

  private static Selection fold(List<Selection> operands, List<Token> operators)
      throws SyntaxException {
    if (operands.size() > MOST_OPERANDS) {
      int at = operators.get(0).getStartIndex();
      throw new SyntaxException("it is nested too deeply", at, at);
    }
    Selection result = operands.get(0);
    for (int i = 0; i < operators.size(); i++) {
      var operator = requireNonNull(OPERATORS.get(operators.get(i).getText()));
      result = new Selection.Arithmetic(result, operator, operands.get(i + 1));
    }
    return result;
  }

  private Selection unary(UnaryContext unary) throws SyntaxException {
    String text = unary.start.getText();
    if (unary instanceof NotContext not) {
      return new Selection.Not(unary(not.unary()));
    } else if (unary instanceof GroupContext group) {
      return any(group.any());
    } else if (unary instanceof DefinedContext defined) {
      return new Selection.Defined(defined.NAME().getText());
    } else if (unary instanceof TextContext) {
      return new Selection.Text(Bytes.ofRaw(text.substring(1, text.length() - 1)).text());
    }
    Matcher number = NUMBER.matcher(text.toUpperCase(Locale.ROOT));
    if (!(unary instanceof NumberContext) || !number.matches()) {
      return new Selection.Name(text);
    }
    double unit =
        number.group(2) == null ? 1 : Math.pow(1024, "KMGTP".indexOf(number.group(2)) - 1);
    double value = Double.parseDouble(number.group(1)) * unit;
    if (value > Long.MAX_VALUE) {
      throw new SyntaxException(
          "the number is too large", unary.start.getStartIndex(), unary.stop.getStopIndex() + 1);
    }
    return new Selection.Constant(value);
  }
}
