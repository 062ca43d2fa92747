package org.qferry.grammars.site;

import java.util.List;
import java.util.Map;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;

/** A line of one of Slurm's configuration files. */
public sealed interface SlurmLine {
  record Include(Piece path) implements SlurmLine {}

  /** Never empty. The first pair tells what the line is about. */
  record Pairs(List<Pair> pairs) implements SlurmLine {}

  static SlurmLine parse(String raw) throws SyntaxException {
    SlurmConfParser.LineContext line =
        new Grammar<>(SlurmConfLexer::new, SlurmConfParser::new, Map.of("WORD", "a name"))
            .parse(raw, SlurmConfParser::line);
    if (line.include() != null) {
      return new Include(Piece.of(raw, line.include().value()));
    }
    return new Pairs(line.pair().stream().map(pair -> pair(raw, pair)).toList());
  }

  private static Pair pair(String raw, SlurmConfParser.PairContext pair) {
    return new Pair(
        Piece.of(raw, pair.WORD().getSymbol()),
        pair.value() == null
            ? Piece.emptyAt(pair.stop.getStopIndex() + 1)
            : Piece.of(raw, pair.value()));
  }
}
