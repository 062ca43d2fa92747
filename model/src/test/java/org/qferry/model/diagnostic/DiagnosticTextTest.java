package org.qferry.model.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.qferry.model.source.SourceFile;

class DiagnosticTextTest {
  private enum Sample implements Code {
    ODD_WORD;

    @Override
    public String meaning() {
      return "A word is odd.";
    }
  }

  private static String at(String text, String word) {
    SourceFile file = SourceFile.of("job.sh", text);
    int start = file.raw().indexOf(word);
    return DiagnosticText.of(
        Sample.ODD_WORD
            .warning(file.span(start, start + word.length()), "it is odd")
            .withRemedy("Mend it."));
  }

  @Test
  void putsTheCaretUnderTheCharacterWhateverComesBeforeIt() {
    assertThat(at("first\r\n\t\u00e9 x here\r\n", "x"))
        .isEqualTo(
            "job.sh:2:4: warning: it is odd [odd-word]\n  \t\u00e9 x here\n  \t  ^\n  Mend it.\n");
    assertThat(at("\uFEFFa x", "x")).startsWith("job.sh:1:3: ");
  }

  @Test
  void showsCharactersThatATerminalWouldHideOrObey() {
    assertThat(at("\u001b[2J x\u200b", "x"))
        .contains("  <U+001B>[2J x<U+200B>\n" + " ".repeat(14) + "^\n");
  }

  @Test
  void showsOnlyPartOfAVeryLongLine() {
    List<String> lines = at("a".repeat(100_000) + "x" + "b".repeat(100_000), "x").lines().toList();

    assertThat(lines.get(0)).startsWith("job.sh:1:100001: ");
    assertThat(lines.get(1)).hasSizeLessThan(200);
    assertThat(lines.get(1).indexOf('x')).isEqualTo(lines.get(2).indexOf('^'));
  }
}
