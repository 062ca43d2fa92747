package org.qferry.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Collection;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;

/**
 * The streams and variables of whoever ran {@code qferry}.
 *
 * @param isTerminal whether stderr is a terminal, and so may get a progress bar
 */
public record Console(
    InputStream stdin,
    OutputStream stdout,
    OutputStream stderr,
    Environment environment,
    boolean isTerminal) {
  /** Flushed by {@code println}, {@code printf} and {@code flush}. */
  public PrintWriter out() {
    return new PrintWriter(stdout, true, UTF_8);
  }

  public PrintWriter err() {
    return new PrintWriter(stderr, true, UTF_8);
  }

  /** At a terminal, says what long work is at, in place of what it said last. Empty clears it. */
  public void progress(String step) {
    if (isTerminal) {
      err()
          .append("\r\033[K")
          .append(step.isEmpty() ? "" : DiagnosticText.visible(step) + "...")
          .flush();
    }
  }

  public void report(Collection<Diagnostic> findings) {
    PrintWriter err = err();
    findings.forEach(finding -> err.print(DiagnosticText.of(finding)));
    err.flush();
  }
}
