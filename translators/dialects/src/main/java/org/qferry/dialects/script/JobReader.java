package org.qferry.dialects.script;

import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;

/** One dialect's submit command, without its input and output. Bad input never throws. */
public interface JobReader {

  /** Enough to find the script, and the flags that are for the command itself. */
  CommandLine parse(List<Bytes> arguments);

  /**
   * The whole request, with the dialect's defaults.
   *
   * @param script from the file that the first operand names, or from standard input
   */
  Reading read(CommandLine line, Optional<SourceFile> script, Context context);

  /** Only what the options say, with no defaults, for commands that change a job. */
  Reading readChanges(CommandLine line, Context context);

  /** As if the script were submitted the usual way, with no options. */
  default Reading read(SourceFile script, Context context) {
    List<Bytes> operands = List.of(Bytes.of(script.path()));
    return read(new CommandLine(List.of(), operands, List.of()), Optional.of(script), context);
  }
}
