package org.qferry.scripts.shell;

import java.util.stream.Stream;

/** What a script is written in. */
public enum Language {
  /** bash outside its POSIX mode, where {@code ulimit} counts in KB. */
  BASH,
  SH,
  CSH,
  /** Python, Perl and the like. */
  OTHER;

  /** From a {@code #!} line, or a shell's path. */
  public static Language of(String interpreter) {
    String program =
        Stream.of(
                interpreter
                    .substring(interpreter.startsWith("#!") ? 2 : 0)
                    .strip()
                    .replace('\t', ' ')
                    .split(" "))
            .map(word -> word.substring(word.lastIndexOf('/') + 1))
            .filter(
                word ->
                    !word.isEmpty()
                        && !word.equals("env")
                        && !word.startsWith("-")
                        && !word.contains("="))
            .findFirst()
            .orElse("sh");
    return switch (program) {
      case "bash" -> BASH;
      case "sh", "dash", "ash", "ksh", "ksh93", "mksh", "pdksh", "zsh" -> SH;
      case "csh", "tcsh" -> CSH;
      default -> OTHER;
    };
  }

  public boolean isShell() {
    return this != OTHER;
  }
}
