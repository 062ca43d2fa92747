package org.qferry.dialects.script.options;

import java.util.List;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;

/** What the readers do alike with a command line, given their option table. */
public abstract class TableReader implements JobReader {
  private final Dialect dialect;
  private final OptionTable table;

  protected TableReader(Dialect dialect, OptionTable table) {
    this.dialect = dialect;
    this.table = table;
  }

  /** Makes the request's settings of the options that are in force. */
  protected abstract void resolve(RequestDraft job);

  protected final RequestDraft draft(CommandLine line, Context context) {
    return new RequestDraft(dialect, table, line, context);
  }

  @Override
  public final CommandLine parse(List<Bytes> arguments) {
    return table.parse(arguments);
  }

  @Override
  public final Reading readChanges(CommandLine line, Context context) {
    RequestDraft job = draft(line, context);
    job.overlay(line.options());
    resolve(job);
    return job.finishChanges();
  }
}
