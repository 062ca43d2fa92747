package org.qferry.shims.call;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.DiagnosticText;

/**
 * With {@code QFERRY_TEACH=1}, an old command also prints its Slurm equivalent on stderr, so that
 * users learn the new system while they use the old.
 */
public final class Teaching {
  private Teaching() {}

  public static boolean isOn(Invocation call) {
    return call.environment()
        .get("QFERRY_TEACH")
        .filter(value -> !value.isEmpty() && !value.equals("0"))
        .isPresent();
  }

  /** Shows a command, quoted for a shell. Empty words are left out. */
  public static void show(Invocation call, String... words) {
    show(call, List.of(words));
  }

  public static void show(Invocation call, List<String> words) {
    if (isOn(call)) {
      say(
          call,
          words.stream()
              .filter(word -> !word.isEmpty())
              .map(PlainCommands::quote)
              .collect(joining(" ")));
    }
  }

  /** Shows a line as it is: a command that is already quoted, or a remark after a {@code #}. */
  public static void say(Invocation call, String line) {
    if (isOn(call)) {
      call.err().println("slurm: " + DiagnosticText.visible(line));
    }
  }

  /** {@code --user=ann}, or an empty word if there is no value. */
  public static String option(String name, Optional<?> value) {
    return value.map(present -> name + "=" + present).orElse("");
  }

  /** As Slurm writes an id: {@code 12}, {@code 12_3}. */
  public static String id(JobId id) {
    return SlurmValues.printId(id);
  }
}
