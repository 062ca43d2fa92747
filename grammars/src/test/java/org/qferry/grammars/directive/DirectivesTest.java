package org.qferry.grammars.directive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.Dialect;
import org.qferry.model.source.SourceFile;

class DirectivesTest {
  private static List<String> words(Dialect dialect, String script) {
    return Directives.of(dialect, SourceFile.of("job", script)).stream()
        .flatMap(d -> d.words().stream())
        .map(w -> w.text().text())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          PBS   => ~  #PBS-j oe~               => -j|oe
          PBS   => ~#PBS -A a\\ b 'c d'"e"~    => -A|a b|c de
          PBS   => ~#PBS -N job#x # -A old~    => -N|job#x|#|-A|old
          PBS   => ~# PBS -N x~                => ~~
          PBS   => ~##PBS -N x~                => ~~
          LSF   => ~ # BSUB -J "a   b" # -q x~ => -J|a b
          LSF   => ~#BSUB-J mid"quote"d a#b~   => -J|mid"quote"d|a#b
          LSF   => ~#BSUB is prose -q x~       => ~~
          SLURM => ~#SBATCH -J 'a #1' b#c~     => -J|a #1|b
          SLURM => ~ #SBATCH -J x~             => ~~
          """)
  void eachDialectSplitsInItsOwnWay(Dialect dialect, String line, String expected) {
    assertThat(String.join("|", words(dialect, line + "\n"))).isEqualTo(expected);
  }

  @Test
  void aBackslashContinuesTheLine() {
    assertThat(words(Dialect.PBS, "#PBS -l a=1,\\\r\nb=2 \\\n -A x\n"))
        .containsExactly("-l", "a=1,b=2", "-A", "x");
    assertThat(words(Dialect.LSF, "#BSUB -P a \\\n -q b\n")).containsExactly("-P", "a", "-q", "b");
  }

  @Test
  void placesAreToldApart() {
    String script = ": no command\n#PBS -N a\ncat <<'E'\n#PBS -N b\nE\n#PBS -N c\n";
    assertThat(Directives.of(Dialect.PBS, SourceFile.of("job", script)))
        .extracting(Directive::place)
        .containsExactly(
            Directive.Place.HEADER, Directive.Place.HERE_DOCUMENT, Directive.Place.BODY);
  }

  @Property(seed = "1", tries = 300)
  void aQuotedWordSplitsBack(@ForAll("text") String text) {
    String word = text.replace("\n", "");
    assertThat(words(Dialect.SLURM, "#SBATCH " + Words.quoteForSbatch(word) + " # c\n"))
        .containsExactly(word);
  }

  @Property(seed = "2", tries = 300)
  void anyTextIsScannedAndItsSpansLieInOrder(@ForAll("text") String text) {
    SourceFile file =
        SourceFile.of("job", "#PBS " + text + "\n#BSUB -" + text + "\n#SBATCH " + text);
    for (Dialect dialect : Dialect.values()) {
      for (Directive directive : Directives.of(dialect, file)) {
        int at = directive.start();
        for (Word word : directive.words()) {
          assertThat(word.start()).isBetween(at, word.end() - 1);
          at = word.end();
        }
        assertThat(at).isLessThanOrEqualTo(directive.end());
      }
    }
  }

  @Provide
  Arbitrary<String> text() {
    return Arbitraries.strings().withChars("ab \t\r\n\\\"'#$-=\u00e9").ofMaxLength(16);
  }
}
