package org.qferry.grammars;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.condition.Conditions;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.list.TermLists;
import org.qferry.grammars.requirement.Requirements;
import org.qferry.grammars.requirement.Section;
import org.qferry.model.JobId;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Dependency.Target;
import org.qferry.model.request.value.Selection;

/** Whatever a language prints, it reads back; and its mistakes are put in users' words. */
class ValueLanguagesTest {
  private static final Memory MEGABYTE = Memory.ofMegabytes(1);

  private final Random random = new Random(1);

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> List<T> some(int least, Supplier<T> item) {
    return Stream.generate(item).limit(least + (long) random.nextInt(3)).toList();
  }

  private String name() {
    return oneOf(List.of("ib", "big_mem", "n01", "E5-2680", "k20"));
  }

  private Comparison comparison() {
    return oneOf(List.of(Comparison.values()));
  }

  private Selection selection(int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 9)) {
      case 0 -> new Selection.Name(name());
      case 1 -> new Selection.Constant(random.nextInt(4000) / 4.0);
      case 2 -> new Selection.Text(name());
      case 3 -> new Selection.Defined(name());
      case 4 -> new Selection.Not(selection(depth - 1));
      case 5 -> new Selection.All(some(2, () -> selection(depth - 1)));
      case 6 -> new Selection.Any(some(2, () -> selection(depth - 1)));
      case 7 -> new Selection.Compare(selection(depth - 1), comparison(), selection(depth - 1));
      default ->
          new Selection.Arithmetic(
              selection(depth - 1),
              oneOf(List.of(Selection.Operator.values())),
              selection(depth - 1));
    };
  }

  private Selection constraint(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> new Selection.Name(name());
      case 1 -> new Selection.All(some(2, () -> constraint(depth - 1)));
      case 2 -> new Selection.Any(some(2, () -> constraint(depth - 1)));
      default ->
          new Selection.SameOneOf(
              some(2, () -> new Selection.OnSomeNodes(constraint(0), 1 + random.nextInt(9))));
    };
  }

  private Dependency condition(int depth) {
    Target target =
        oneOf(
            List.of(
                new Target.ById(JobId.of(random.nextInt(99)), random.nextBoolean()),
                new Target.ById(JobId.of(7, random.nextInt(99)), false),
                new Target.ByName(
                    oneOf(List.of("prep*", "two words", "12")),
                    OptionalInt.empty(),
                    random.nextBoolean())));
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 ->
          new Dependency.Reached(
              oneOf(List.copyOf(EnumSet.complementOf(EnumSet.of(Dependency.Milestone.STARTED)))),
              target);
      case 1 -> new Dependency.ExitCode(target, comparison(), random.nextInt(255));
      case 2 ->
          new Dependency.Elements(
              target,
              oneOf(List.copyOf(EnumSet.complementOf(EnumSet.of(Dependency.ElementState.RAN)))),
              comparison(),
              OptionalInt.of(random.nextInt(9)));
      case 3 -> new Dependency.Not(condition(depth - 1));
      case 4 -> new Dependency.All(some(2, () -> condition(depth - 1)));
      default -> new Dependency.Any(some(2, () -> condition(depth - 1)));
    };
  }

  private ArraySpec.Range range() {
    int first = random.nextInt(50);
    return new ArraySpec.Range(first, first + random.nextInt(3) * 10, 1 + random.nextInt(3));
  }

  private String term() {
    return name() + oneOf(List.of("", "=4", "=a=b"));
  }

  @Test
  void whatIsPrintedReadsBack() throws SyntaxException {
    for (int i = 0; i < 300; i++) {
      Selection selection = selection(3);
      assertThat(Requirements.selection(Requirements.print(selection), MEGABYTE))
          .isEqualTo(selection);
      Selection constraint = constraint(3);
      assertThat(Constraints.parse(Constraints.print(constraint).orElseThrow()))
          .isEqualTo(constraint);
      Dependency condition = condition(3);
      assertThat(Conditions.parse(Conditions.print(condition))).isEqualTo(condition);
      ArraySpec array =
          new ArraySpec(
              some(1, this::range), oneOf(List.of(OptionalInt.empty(), OptionalInt.of(3))));
      assertThat(ArrayRanges.parse(ArrayRanges.print(array))).isEqualTo(array);
    }
  }

  @Test
  void listsPrintAsTheyWereWritten() throws SyntaxException {
    for (int i = 0; i < 300; i++) {
      String chunks = String.join("+", some(1, () -> String.join(":", some(1, this::term))));
      assertThat(TermLists.printChunks(TermLists.chunks(chunks))).isEqualTo(chunks);
      String resources = String.join(",", some(1, () -> name() + "=" + chunks));
      assertThat(TermLists.printResources(TermLists.resources(resources))).isEqualTo(resources);
      String clauses =
          String.join(
              oneOf(List.of(",", "?")), some(1, () -> String.join(":", some(1, this::name))));
      assertThat(TermLists.clauses(clauses)).hasToString(clauses);
      String requirement =
          String.join(" ", some(1, () -> oneOf(List.of("select", "rusage")) + "[" + term() + "]"));
      assertThat(Section.allOf(requirement).stream().map(Section::toString).collect(joining(" ")))
          .isEqualTo(requirement);
    }
  }

  @Test
  void operatorsBindAsEachSystemBindsThem() throws SyntaxException {
    assertThat(Conditions.print(Conditions.parse("1 || 2 && !3")))
        .isEqualTo("done(1) || (done(2) && !done(3))");
    assertThat(Constraints.print(Constraints.parse("a|b&c"))).contains("(a|b)&c");
    assertThat(Requirements.print(Requirements.selection("cs:-ib:mem>2GB", MEGABYTE)))
        .isEqualTo("cs && !ib && mem>2048");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          array      => 5-1            => 0 => the range 5-1 runs backwards
          array      => 1-             => 0 => the range has no end
          array      => 1,,2           => 2 => unexpected ','; expected a number
          array      => 1-99999999999  => 2 => the number is too large
          resources  => a=1,           => 4 => it ends too soon; expected ':', '+', '?' or a name or number
          chunks     => 2::ppn=4       => 2 => unexpected ':'; expected a name or number
          condition  => done(12        => 7 => it ends too soon; expected ')' or ','
          condition  => done(1) &&     => 10 => it ends too soon; expected '!', '(' or a job
          condition  => finished(1)    => 0 => there is no condition called 'finished'
          condition  => numdone(1)     => 0 => numdone() takes a job and a number
          sections   => select[ib      => 9 => it ends too soon; expected ']'
          constraint => a&             => 2 => it ends too soon; expected '(', '[' or a feature
          constraint => a*b            => 2 => expected a number of nodes after '*'
          """)
  void mistakesAreInUsersWords(String language, String text, int offset, String message) {
    assertThatThrownBy(() -> parse(language, text))
        .hasMessage(message)
        .isInstanceOfSatisfying(
            SyntaxException.class, fault -> assertThat(fault.start()).isEqualTo(offset));
  }

  @Test
  void deepNestingIsRefused() {
    for (String language : List.of("condition", "constraint", "selection")) {
      assertThatThrownBy(() -> parse(language, "(".repeat(50_000) + "a"))
          .hasMessage("it is nested too deeply");
    }
  }

  private static Object parse(String language, String text) throws SyntaxException {
    return switch (language) {
      case "array" -> ArrayRanges.parse(text);
      case "resources" -> TermLists.resources(text);
      case "chunks" -> TermLists.chunks(text);
      case "condition" -> Conditions.parse(text);
      case "sections" -> Section.allOf(text);
      case "selection" -> Requirements.selection(text, MEGABYTE);
      default -> Constraints.parse(text);
    };
  }
}
