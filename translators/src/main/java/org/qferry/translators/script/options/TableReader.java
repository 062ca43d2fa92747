package org.qferry.translators.script.options;

import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.translators.script.CommandLine;
import org.qferry.translators.script.Context;
import org.qferry.translators.script.JobReader;
import org.qferry.translators.script.KnownOption;
import org.qferry.translators.script.Reading;

/** What the readers do alike with a command line, given their option table. */
public abstract class TableReader implements JobReader {
  private final Dialect dialect;
  private final OptionTable table;
  private final Scan.Style style;

  protected TableReader(Dialect dialect, OptionTable table, Scan.Style style) {
    this.dialect = dialect;
    this.table = table;
    this.style = style;
  }

  /** Makes the request's settings of the options that are in force. */
  protected abstract void settle(Draft job);

  protected final Draft draft(CommandLine line, Context context) {
    return new Draft(dialect, table, line, context);
  }

  @Override
  public final List<KnownOption> options() {
    return table.options();
  }

  @Override
  public final CommandLine parse(List<Bytes> arguments) {
    return Scan.of(table, style, Argument.ofCommand(arguments)).asCommandLine();
  }

  @Override
  public final Reading readChanges(CommandLine line, Context context) {
    Draft job = draft(line, context);
    job.overlay(line.options());
    settle(job);
    return job.finishChanges();
  }
}
