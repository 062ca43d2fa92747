package org.qferry.dialects.lsf.queue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.Payload;

/**
 * A file of logdir/info: a job's variables and its command. It looks like a shell script, but its
 * values are not quoted.
 */
final class InfoFile {
  private static final String INPUT = "# LSBATCH: User input\n";
  private static final String AFTER_VARIABLES = "$LSB_TRAPSIGS\n";
  private static final String END_OF_INPUT = "\nExitStat=$?\nwait\n# LSBATCH: End user input\n";
  private static final String SCRIPT = "( cat <<_USER_\\SCRIPT_\n";
  private static final String END_OF_SCRIPT = "\n_USER_SCRIPT_\n";
  private static final Pattern VARIABLE = Pattern.compile("\\n*([^=\\n]+)='");

  /** Openlava adds these itself. */
  private static final Pattern ADDED =
      Pattern.compile("OPENLAVA_VERSION|LSB_UNIXGROUP|LSF_EAUTH_.*");

  private final Environment variables;
  private final String input;

  InfoFile(Path file) throws IOException {
    String raw = StateFiles.read(file).raw();
    List<Bytes> entries = new ArrayList<>();
    int at = raw.indexOf('\n') + 1;
    for (Matcher variable = VARIABLE.matcher(raw);
        variable.region(at, raw.length()).lookingAt(); ) {
      String ending = "'; export " + variable.group(1) + "\n";
      int end = raw.indexOf(ending, variable.end());
      if (end < 0) {
        throw new IOException(
            file + " is damaged: the variable " + Bytes.ofRaw(variable.group(1)) + " has no end");
      }
      entries.add(Bytes.ofRaw(variable.group(1) + "=" + raw.substring(variable.end(), end)));
      at = end + ending.length();
    }
    int start = raw.indexOf(INPUT, at);
    int end = raw.lastIndexOf(END_OF_INPUT);
    if (start < 0
        || end < start + INPUT.length()
        || !raw.substring(at, start).contains(AFTER_VARIABLES)) {
      throw new IOException(file + " is damaged: it has no whole command");
    }
    variables = Environment.of(entries);
    input = raw.substring(start + INPUT.length(), end);
  }

  boolean isScript() {
    return input.startsWith(SCRIPT) && input.contains(END_OF_SCRIPT);
  }

  Optional<String> group() {
    return variables.get("LSB_UNIXGROUP");
  }

  /**
   * @param hasLoginShell the job then starts from what a login gives
   */
  Payload payload(boolean hasLoginShell) {
    String program =
        isScript()
            ? input.substring(
                SCRIPT.length(), Math.max(SCRIPT.length(), input.lastIndexOf(END_OF_SCRIPT)))
            : input;
    return new Payload(
        Bytes.ofRaw(program),
        variables.keeping(name -> !hasLoginShell && !ADDED.matcher(name).matches()),
        false);
  }
}
