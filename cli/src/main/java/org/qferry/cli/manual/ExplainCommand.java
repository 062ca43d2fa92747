package org.qferry.cli.manual;

import java.io.PrintWriter;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.model.diagnostic.DiagnosticText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code qferry explain}. */
@Command(
    name = "explain",
    description = "Say what a diagnostic code means, and what to do about it.")
public final class ExplainCommand implements Callable<Integer> {
  private static final int WIDTH = 80;

  @Parameters(
      arity = "0..1",
      paramLabel = "CODE",
      completionCandidates = Ids.class,
      description =
          "The word in brackets at the end of a message, such as en-dash. With none, all are listed.")
  private @Nullable String asked;

  private final Console console;

  public ExplainCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (asked == null) {
      list();
      return 0;
    }
    // As pasted from a message, brackets and all.
    String id = asked.strip().replaceAll("^\\[|]$", "").replace('_', '-').toLowerCase(Locale.ROOT);
    Optional<Findings.Finding> finding =
        Findings.all().stream().filter(known -> known.code().id().equals(id)).findFirst();
    if (finding.isEmpty()) {
      console
          .err()
          .printf(
              "qferry: there is no code '%s'. %s%n",
              DiagnosticText.visible(asked),
              id.matches("[0-9].*")
                  ? "For a job, use qferry why."
                  : Spelling.suggest(id, Ids.all(), "qferry explain lists them all."));
      return 2;
    }
    explain(finding.get());
    return 0;
  }

  private void list() {
    String gap = "";
    for (Findings.Area area : Findings.areas()) {
      console.out().println(gap + area.title());
      area.findings()
          .forEach(
              finding ->
                  console
                      .out()
                      .printf("  %-25s %s%n", finding.code().id(), finding.code().meaning()));
      gap = "\n";
    }
  }

  private void explain(Findings.Finding finding) {
    PrintWriter out = console.out();
    out.println(wrapped(finding.code().id() + ": " + finding.code().meaning()));
    out.println("\n" + wrapped(finding.advice()));
    String lead = "For example, in ";
    for (Map.Entry<String, List<String>> file : finding.example().entrySet()) {
      out.println("\n" + lead + file.getKey() + ":");
      file.getValue().forEach(line -> out.println("    " + line));
      lead = "and in ";
    }
  }

  private static String wrapped(String text) {
    return text.replaceAll("(.{1," + WIDTH + "})(?: |$)", "$1\n").stripTrailing();
  }

  static final class Ids implements Iterable<String> {
    static List<String> all() {
      return Findings.all().stream().map(finding -> finding.code().id()).toList();
    }

    @Override
    public Iterator<String> iterator() {
      return all().iterator();
    }
  }
}
