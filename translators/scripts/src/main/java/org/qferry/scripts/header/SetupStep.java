package org.qferry.scripts.header;

import java.util.Map;
import java.util.Optional;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.scripts.shell.Language;

/**
 * Something that the script must do for itself before its first command.
 *
 * @param purpose for the warning, should the script's language have no line for it
 * @param lines by language
 * @param variable what it sets, if the submitter could set that instead
 */
public record SetupStep(
    String purpose, Origin origin, Map<Language, String> lines, Optional<Export.Named> variable) {
  SetupStep(String purpose, Origin origin, Map<Language, String> lines) {
    this(purpose, origin, lines, Optional.empty());
  }

  SetupStep setting(Export.Named named) {
    return new SetupStep(purpose, origin, lines, Optional.of(named));
  }

  static SetupStep inSh(String purpose, Origin origin, String sh) {
    return new SetupStep(purpose, origin, Map.of(Language.BASH, sh, Language.SH, sh));
  }

  static SetupStep inShells(String purpose, Origin origin, String sh, String csh) {
    return new SetupStep(
        purpose, origin, Map.of(Language.BASH, sh, Language.SH, sh, Language.CSH, csh));
  }
}
