package org.qferry.dialects.site.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.Bytes;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Undoes what editors and web pages do to a site's file, where it would be misread in silence. */
final class TextCleanup {
  private static final String NO_BREAK_SPACE = Bytes.of("\u00A0").raw();
  private static final Pattern BEFORE_NO_BREAK_SPACE =
      Pattern.compile("(?md)^[^#\n]*?(?=" + NO_BREAK_SPACE + ")");

  private TextCleanup() {}

  static SourceFile of(SourceFile given, Ledger ledger) {
    String raw = given.raw();
    if (raw.isBlank() && FileKind.of(given).isPresent()) {
      ledger.report(
          SiteCode.PARTIAL_SITE
              .warning(new Origin.WholeFile(given.path()), "the file is empty")
              .withRemedy("Collect it again, or remove it if the site's own is empty too."));
    }
    // The site's own programs are none of our business, nor are files that are not text.
    if (given.namesInterpreter() || raw.indexOf('\0') >= 0) {
      return given;
    }
    boolean hasOldMacLineEnds = raw.indexOf('\r') >= 0 && raw.stripTrailing().indexOf('\n') < 0;
    return withPlainSpaces(
        hasOldMacLineEnds ? with(given, raw.replace('\r', '\n')) : given, ledger);
  }

  private static SourceFile withPlainSpaces(SourceFile file, Ledger ledger) {
    Matcher first = BEFORE_NO_BREAK_SPACE.matcher(file.raw());
    if (!file.raw().contains(NO_BREAK_SPACE) || !first.find()) {
      return file;
    }
    SourceFile plain = with(file, file.raw().replace(NO_BREAK_SPACE, " "));
    if (FileKind.of(plain).filter(kind -> kind != FileKind.REPORT).isPresent()) {
      ledger.report(
          SiteCode.NO_BREAK_SPACE
              .warning(
                  file.span(first.end(), first.end()),
                  "this and any later no-break spaces (U+00A0) are read as blanks")
              .withRemedy("Copy the file itself, rather than its text from a web page or a mail."));
    }
    return plain;
  }

  private static SourceFile with(SourceFile file, String raw) {
    return new SourceFile(file.path(), Bytes.ofRaw(raw));
  }
}
