package org.qferry.dialects.script.options;

import java.util.List;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;

/** What the readers do alike with a command line, given their option table. */
public abstract class TableReader implements JobReader {
  private final Dialect dialect;
  private final SubmitOptionTable table;
  private final Scan.Style style;

  protected TableReader(Dialect dialect, SubmitOptionTable table, Scan.Style style) {
    this.dialect = dialect;
    this.table = table;
    this.style = style;
  }

  /** Makes the request's settings of the options that are in force. */
  protected abstract void settle(RequestDraft job);

  protected final RequestDraft draft(CommandLine line, Context context) {
    return new RequestDraft(dialect, table, line, context);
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
    RequestDraft job = draft(line, context);
    job.overlay(line.options());
    settle(job);
    return job.finishChanges();
  }
}
