package org.qferry.scripts.header;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.ProcessLimit;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;

/** A job's variables, limits and arguments, and how it is tied to its submitter. */
final class EnvironmentOptions {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

  private final SbatchDraft header;

  EnvironmentOptions(SbatchDraft header) {
    this.header = header;
  }

  void write() {
    // The shell belongs on the #! line, and without --export=ALL Slurm gives a login's variables.
    header.take(Launch.SHELL);
    Optional<Origin> login = header.take(Launch.LOGIN_SHELL).map(Sourced::origin);
    header
        .take(Launch.EXPORT)
        .ifPresent(
            export ->
                export(
                    export.value(),
                    export.origin() instanceof Origin.Default
                        ? login.orElse(export.origin())
                        : export.origin()));
    header
        .take(Launch.UMASK)
        .ifPresent(
            mask ->
                header.first(
                    SetupStep.inShells(
                        "the umask",
                        mask.origin(),
                        "umask " + mask.value(),
                        "umask " + mask.value())));
    header
        .take(Launch.ARGUMENTS)
        .ifPresent(
            arguments -> {
              String words =
                  arguments.value().stream()
                      .map(word -> Quoting.literal(word.text()))
                      .collect(joining(" "));
              header.first(
                  SetupStep.inShells(
                      "the script's arguments",
                      arguments.origin(),
                      "[ $# -gt 0 ] || set -- " + words,
                      "if ($#argv == 0) set argv = (" + words + ")"));
            });
    header
        .take(Launch.BEFORE_COMMAND)
        .ifPresent(
            command -> {
              String line = "sh -c " + Quoting.literal(command.value()) + " || exit 1";
              header.first(
                  SetupStep.inShells("the command to run first", command.origin(), line, line));
              header.differs(
                  command.origin(),
                  "if this command fails the job fails, and does not go back to the queue");
            });
    header.flag(Launch.WAIT, "--wait");
    header
        .take(Launch.INTERACTIVE)
        .filter(mode -> mode.origin() instanceof Span)
        .ifPresent(
            mode ->
                header.obstacle(
                    TranslateCode.NOT_TRANSLATED
                        .warning(
                            mode.origin(),
                            "sbatch runs no job interactively, so this becomes a batch job")
                        .withRemedy("Use salloc, or srun --pty.")));
    limits();
  }

  private void export(Export export, Origin origin) {
    List<String> items = new ArrayList<>(export.all() ? List.of("ALL") : List.of());
    // Of two values for one name, the later counts.
    Map<String, Export.Named> named = new LinkedHashMap<>();
    export.named().forEach(variable -> named.put(variable.name(), variable));
    for (Export.Named variable : named.values()) {
      String value = variable.value().map(Bytes::text).orElse("");
      if (!NAME.matcher(variable.name()).matches()) {
        // With no value it would be the submitter's own, and no shell has such a variable.
        variable
            .value()
            .ifPresent(
                any -> header.leftOut(origin, "a variable called '" + variable.name() + "'"));
      } else if (value.matches("(?s).*[,'\"].*")) {
        // --export would split it.
        String word = Quoting.literal(value);
        header.first(
            SetupStep.inShells(
                    "the variable " + variable.name(),
                    origin,
                    "export " + variable.name() + "=" + word,
                    "setenv " + variable.name() + " " + word)
                .setting(variable));
      } else {
        items.add(variable.name() + (variable.value().isPresent() ? "=" + value : ""));
      }
    }
    if (!(export.equals(Export.ALL) && origin instanceof Origin.Default)) {
      header.add("--export", items.isEmpty() ? "NONE" : String.join(",", items), origin);
    }
    for (String name : export.except()) {
      String word = Quoting.literal(name);
      header.first(
          SetupStep.inShells(
              "leaving out the variable " + name, origin, "unset " + word, "unsetenv " + word));
    }
  }

  /** Slurm has no options for these, but they are only the limits that a shell can set. */
  private void limits() {
    ProcessLimit.PLAIN.forEach(limit -> size(limit.key(), limit.letter(), limit.cshName()));
    size(
        header.request.has(Limits.VIRTUAL_MEMORY_PER_PROCESS)
            ? Limits.VIRTUAL_MEMORY_PER_PROCESS
            : Limits.VIRTUAL_MEMORY,
        'v',
        "vmemoryuse");
    header
        .take(Limits.CPU_TIME_PER_PROCESS)
        .ifPresent(
            limit -> {
              long seconds = limit.value().toSeconds();
              header.first(
                  SetupStep.inShells(
                      "the limit on CPU time",
                      limit.origin(),
                      "ulimit -S -t " + seconds,
                      "limit cputime " + seconds));
            });
  }

  private void size(Key<JobRequest, Memory> key, char letter, String cshName) {
    if (header.isTaken(key)) {
      return;
    }
    header
        .take(key)
        .ifPresent(
            limit -> {
              long kilobytes = limit.value().kilobytes();
              // POSIX counts the sizes of files in blocks of 512 bytes.
              long units = letter == 'c' || letter == 'f' ? 2 * kilobytes : kilobytes;
              String ulimit = "ulimit -S -" + letter + " ";
              header.first(
                  new SetupStep(
                      "the limit on " + key.id().replace('_', ' '),
                      limit.origin(),
                      Map.of(
                          Language.BASH,
                          ulimit + kilobytes,
                          Language.SH,
                          ulimit + units,
                          Language.CSH,
                          "limit " + cshName + " " + kilobytes + "k")));
            });
  }
}
