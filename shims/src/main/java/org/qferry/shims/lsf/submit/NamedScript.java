package org.qferry.shims.lsf.submit;

import java.io.IOException;
import java.util.Optional;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.shims.call.ShimCall;

/**
 * The script of {@code bsub FILE}. To Openlava it is only a command; IBM LSF reads its directives
 * if LSB_BSUB_PARSE_SCRIPT is Y.
 */
final class NamedScript {
  static final String SETTING = "LSB_BSUB_PARSE_SCRIPT";

  /** Enough for any header, and little to read of a program. */
  private static final int HEAD = 1 << 16;

  private NamedScript() {}

  /** The caller's variable outranks the site's lsf.conf. */
  static boolean isRead(ShimCall call, Site site) {
    return call.environment()
        .get(SETTING)
        .map("y"::equalsIgnoreCase)
        .orElse(site.is(Site.READS_NAMED_SCRIPTS));
  }

  /** The place of the first directive, if the command is the name of a script that has one. */
  static Optional<Span> firstDirective(ShimCall call, Bytes command) {
    if (command.raw().startsWith("/dev/")) {
      return Optional.empty();
    }
    try {
      SourceFile head = new SourceFile(command.text(), call.invocation().readFile(command, HEAD));
      return head.raw().contains("\0")
          ? Optional.empty()
          : Directives.of(Dialect.LSF, head).stream()
              .findFirst()
              .map(directive -> ScriptChecks.place(directive, head));
    } catch (IOException notAFile) {
      return Optional.empty();
    }
  }

  static Diagnostic unread(Span directive) {
    return ScriptCode.IGNORED_DIRECTIVE
        .warning(directive, "the script is named as a command, so its directives are not read")
        .withRemedy("Submit it as bsub < FILE, or set " + SETTING + "=Y.");
  }
}
