package org.qferry.grammars.list;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

/** Reads and writes the lists of {@link Term}s that options take. */
public final class TermLists {
  private static final Grammar<TermListParser> GRAMMAR =
      new Grammar<>(TermListLexer::new, TermListParser::new, Map.of("TEXT", "a name or number"));

  /**
   * Clauses such as {@code afterok:12:13}, each a list of its fields.
   *
   * @param any they were joined by {@code ?}, so one is enough
   */
  public record Clauses(List<List<Term>> clauses, boolean any) {
    @Override
    public String toString() {
      return print(clauses, any ? "?" : ",");
    }
  }

  private TermLists() {}

  /** {@code walltime=1:00:00,nodes=2:ppn=4} */
  public static List<Term> resources(String text) throws SyntaxException {
    return GRAMMAR.parse(Bytes.of(text).raw(), TermListParser::resources).resource().stream()
        .map(
            resource ->
                new Term(
                    decoded(resource.name.getText()),
                    resource.equals == null
                        ? Optional.empty()
                        : Optional.of(valueOf(resource.value)),
                    resource.name.start.getStartIndex(),
                    resource.stop.getStopIndex() + 1))
        .toList();
  }

  public static String printResources(List<Term> resources) {
    return resources.stream().map(Term::toString).collect(joining(","));
  }

  /** {@code 2:ppn=4:bigmem+n01} */
  public static List<List<Term>> chunks(String text) throws SyntaxException {
    return GRAMMAR.parse(Bytes.of(text).raw(), TermListParser::chunks).chunk().stream()
        .map(
            chunk ->
                chunk.term().stream()
                    .map(
                        t ->
                            term(
                                t,
                                t.name.getText(),
                                Optional.ofNullable(t.value).map(TermLists::valueOf)))
                    .toList())
        .toList();
  }

  public static String printChunks(List<List<Term>> chunks) {
    return print(chunks, "+");
  }

  /** {@code afterok:12:13,afterany:14} */
  public static Clauses clauses(String text) throws SyntaxException {
    var tree = GRAMMAR.parse(Bytes.of(text).raw(), TermListParser::clauses);
    return new Clauses(
        tree.clause().stream()
            .map(c -> c.field().stream().map(f -> term(f, f.getText(), Optional.empty())).toList())
            .toList(),
        !tree.any.isEmpty());
  }

  private static String print(List<List<Term>> groups, String separator) {
    return groups.stream()
        .map(group -> group.stream().map(Term::toString).collect(joining(":")))
        .collect(joining(separator));
  }

  private static Term term(ParserRuleContext node, String name, Optional<String> value) {
    return new Term(decoded(name), value, node.start.getStartIndex(), node.stop.getStopIndex() + 1);
  }

  private static String valueOf(@Nullable ParserRuleContext value) {
    if (value == null) {
      return "";
    }
    String text = decoded(value.getText()).strip();
    boolean quoted = value.getChildCount() == 1 && value.start.getType() == TermListLexer.QUOTED;
    return quoted ? text.substring(1, text.length() - 1) : text;
  }

  private static String decoded(String raw) {
    return Bytes.ofRaw(raw).text();
  }
}
