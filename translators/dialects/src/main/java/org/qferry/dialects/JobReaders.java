package org.qferry.dialects;

import java.util.Optional;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.ScriptText;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.source.SourceFile;

/** The way to each dialect's reader. */
public final class JobReaders {
  private JobReaders() {}

  public static JobReader of(Dialect dialect) {
    return Profiles.of(dialect).reader().get();
  }

  /**
   * The dialect with the most directives before the first command; failing that, with the most
   * after it. Those in here-documents are some other job's. A tie goes to the older system.
   */
  public static Optional<Dialect> guess(SourceFile script) {
    if (ScriptText.hasOldMacLineEnds(script)) {
      // So that its reader can name the cause, rather than take it for a file with no directives.
      return guess(new SourceFile(script.path(), Bytes.ofRaw(script.raw().replace('\r', '\n'))));
    }
    Optional<Dialect> best = Optional.empty();
    long most = 0;
    for (Dialect dialect : Dialect.values()) {
      long weight = Directives.of(dialect, script).stream().mapToLong(JobReaders::weight).sum();
      if (weight > most) {
        most = weight;
        best = Optional.of(dialect);
      }
    }
    return best;
  }

  private static long weight(Directive directive) {
    return switch (directive.place()) {
      case HEADER -> Integer.MAX_VALUE;
      case BODY -> 1;
      case HERE_DOCUMENT -> 0;
    };
  }
}
