package org.qferry.scripts.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.scripts.job.VariableMeaning.ByArray;
import org.qferry.scripts.job.VariableMeaning.Given;
import org.qferry.scripts.job.VariableMeaning.Listing;
import org.qferry.scripts.job.VariableMeaning.Same;
import org.qferry.scripts.job.VariableMeaning.Unset;
import org.qferry.scripts.job.VariableMeaning.Value;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;

/** The lines that give variables their meanings, in sh or csh. */
final class Definitions {
  private final boolean isCsh;
  private final List<String> temporary = new ArrayList<>();

  Definitions(Language language) {
    this.isCsh = language == Language.CSH;
  }

  List<String> of(String name, VariableMeaning meaning) {
    if (meaning instanceof Listing listing) {
      temporary.add("\"$" + name + "\"");
      return List.of(export(name, "\"$(mktemp)\""), listing.command() + " >> \"$" + name + "\"");
    } else if (meaning instanceof VariableMeaning.Scratch) {
      // Under another name, since a script may point TMPDIR at a directory that must stay.
      temporary.add("\"$job_scratch\"");
      return isCsh
          ? List.of(export(name, "\"$(mktemp -d)\""))
          : List.of("job_scratch=$(mktemp -d)", export(name, "\"$job_scratch\""));
    } else if (meaning instanceof Unset unset && unset.mayBeInherited()) {
      return List.of((isCsh ? "unsetenv " : "unset ") + name);
    } else if (meaning instanceof ByArray either) {
      return byArray(name, either);
    } else if (meaning instanceof Given given) {
      return word(given.otherwise()).map(word -> unlessSet(name, word)).stream().toList();
    }
    return word(meaning).map(word -> export(name, word)).stream().toList();
  }

  /** Removes the files of the definitions so far when the script ends. csh has no way to. */
  Optional<String> cleanUp() {
    String flags = temporary.contains("\"$job_scratch\"") ? "-rf " : "-f ";
    // Expanded now, so that it holds whatever the script later does with those variables.
    return Optional.of(
            "trap \"rm " + flags + String.join(" ", temporary).replace('"', '\'') + "\" EXIT")
        .filter(any -> !temporary.isEmpty() && !isCsh);
  }

  /** Lines that run only if a variable is set. */
  List<String> ifSet(String variable, List<String> lines) {
    if (!isCsh && lines.size() == 1) {
      return List.of(
          "[ -z \"${"
              + variable
              + "-}\" ] || "
              + (lines.get(0).contains("||") ? "{ " + lines.get(0) + "; }" : lines.get(0)));
    }
    return Stream.of(
            Stream.of(
                isCsh
                    ? "if ($?" + variable + ") then"
                    : "if [ -n \"${" + variable + "-}\" ]; then"),
            lines.stream().map(line -> "    " + line),
            Stream.of(isCsh ? "endif" : "fi"))
        .flatMap(some -> some)
        .toList();
  }

  private List<String> byArray(String name, ByArray either) {
    Optional<String> outside = word(either.outside());
    if (!isCsh && outside.isPresent() && either.inside() instanceof Same same) {
      return List.of(
          export(name, "\"${" + same.name() + ":-" + outside.get().replace("\"", "") + "}\""));
    }
    return Stream.concat(
            of(name, either.outside()).stream(),
            ifSet("SLURM_ARRAY_TASK_ID", of(name, either.inside())).stream())
        .toList();
  }

  private String unlessSet(String name, String word) {
    return isCsh
        ? "if (! $?" + name + ") " + export(name, word)
        : "export " + name + "=${" + name + ":-" + word + "}";
  }

  private static Optional<String> word(VariableMeaning meaning) {
    if (meaning instanceof Same same) {
      return Optional.of(Quoting.variable(same.name()));
    }
    return meaning instanceof Value value ? Optional.of(value.word()) : Optional.empty();
  }

  private String export(String name, String word) {
    return isCsh
        ? "setenv " + name + " " + word.replaceFirst("^\"\\$\\((.*)\\)( ?)\"$", "\"`$1`$2\"")
        : "export " + name + "=" + word;
  }
}
