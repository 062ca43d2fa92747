package org.qferry.cli.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.qferry.cli.console.Console;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;

/** Loads scripts, and the site that they are read for. */
public final class ScriptInput {
  static final String STANDARD_INPUT = "-";

  private ScriptInput() {}

  public static SourceFile load(String path, Console console) throws IOException {
    if (path.equals(STANDARD_INPUT)) {
      return ScriptFiles.read(path, console.stdin());
    }
    return ScriptFiles.read(Path.of(path));
  }

  /** Nothing, and the errors on stderr, if the site cannot be read. Its warnings are doctor's. */
  public static Optional<Site> site(Path directory, Console console) {
    return site(SiteReader.read(directory), console);
  }

  static Optional<Site> site(SiteReading reading, Console console) {
    List<Diagnostic> errors = reading.diagnostics().stream().filter(Diagnostic::isError).toList();
    console.report(errors);
    return errors.isEmpty() ? Optional.of(reading.site()) : Optional.empty();
  }
}
