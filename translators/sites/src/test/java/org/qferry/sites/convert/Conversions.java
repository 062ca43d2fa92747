package org.qferry.sites.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.Sites;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;

/** Converts sites that are given as names and texts of files. */
final class Conversions {
  private Conversions() {}

  static Conversion convert(String... files) {
    Conversion conversion = Conversion.of(Sites.of(files));
    assertThat(conversion.tally().get(Fate.UNACCOUNTED)).isZero();
    return conversion;
  }

  static String file(Conversion conversion, String name) {
    return conversion.files().stream()
        .filter(file -> file.name().equals(name))
        .findAny()
        .orElseThrow()
        .content()
        .text();
  }

  /** Without comments. */
  static List<String> lines(Conversion conversion, String name) {
    return file(conversion, name)
        .lines()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  static SiteReading readBack(Conversion conversion) {
    return SiteReader.of(
        conversion.files().stream()
            .map(file -> new SourceFile(file.name(), file.content()))
            .toList());
  }

  /** What is announced as approximated or dropped. */
  static List<String> losses(Conversion conversion) {
    return conversion.findings().stream()
        .filter(
            found -> found.is(SiteCode.SETTING_APPROXIMATED) || found.is(SiteCode.SETTING_DROPPED))
        .map(Diagnostic::message)
        .toList();
  }
}
