package org.qferry.cli.control;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.server.LsfConf;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The variables that lead a shell, and the programs that it starts, to the old commands and
 * libraries.
 */
record LoginVariables(Installation installation, Home home, List<CommandFamily> named) {
  /** How a value meets the one that a variable has. */
  enum Effect {
    REPLACES,
    COMES_FIRST,
    IF_UNSET
  }

  record Variable(String name, String value, Effect effect) {}

  /** Also takes the names that people and the other subcommands have for them. */
  static final class FamilyNames implements ITypeConverter<CommandFamily> {
    private static final Map<String, String> ALIASES = Map.of("pbs", "torque", "openlava", "lsf");

    @Override
    public CommandFamily convert(String typed) {
      String name = typed.toLowerCase(Locale.ROOT);
      return Stream.of(CommandFamily.values())
          .filter(family -> family.toString().equals(ALIASES.getOrDefault(name, name)))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + typed + "' is none of " + List.of(CommandFamily.values())));
    }
  }

  List<CommandFamily> families() {
    return named.isEmpty()
        ? Stream.of(CommandFamily.values()).filter(family -> family != CommandFamily.SLURM).toList()
        : named.stream().distinct().toList();
  }

  private List<Variable> all() {
    List<Variable> all = new ArrayList<>();
    all.add(
        list(
            "PATH",
            Stream.concat(
                families().stream().map(installation::commands),
                Stream.of(installation.root().resolve("bin")))));
    all.add(list("MANPATH", families().stream().map(installation::manPages)));
    List<Path> libraries =
        families().stream()
            .filter(family -> !family.libraries().isEmpty())
            .sorted(
                Comparator.comparing(
                    family ->
                        named.isEmpty()
                            && (family == CommandFamily.LSF) != LsfConf.isOfLsfSite(home)))
            .map(installation::libraries)
            .toList();
    if (!libraries.isEmpty()) {
      all.add(list("LD_LIBRARY_PATH", libraries.stream()));
      // Someone who names no family may be using Slurm's own DRMAA library.
      all.add(
          new Variable(
              "DRMAA_LIBRARY_PATH",
              libraries.get(0).resolve("libdrmaa.so.1").toString(),
              named.isEmpty() ? Effect.IF_UNSET : Effect.REPLACES));
    }
    if (families().contains(CommandFamily.LSF)) {
      all.add(folder("LSF_BINDIR", installation.commands(CommandFamily.LSF)));
      all.add(folder("LSF_LIBDIR", installation.libraries(CommandFamily.LSF)));
      all.add(folder("LSF_SERVERDIR", installation.root().resolve("libexec")));
    }
    return all;
  }

  private static Variable list(String name, Stream<Path> folders) {
    return new Variable(
        name, folders.map(Path::toString).collect(joining(":")), Effect.COMES_FIRST);
  }

  private static Variable folder(String name, Path folder) {
    return new Variable(name, folder.toString(), Effect.REPLACES);
  }

  /**
   * @param homeWord a word of sh that gives the reader's QFERRY_HOME
   */
  ShellScript forSh(String homeWord) {
    ShellScript lines = new ShellScript();
    for (Variable each : all()) {
      String export = "export " + each.name() + "=" + ShellScript.quote(each.value());
      lines.code(
          switch (each.effect()) {
            case REPLACES -> export;
            case IF_UNSET -> "[ -n \"${%s-}\" ] || ".formatted(each.name()) + export;
            // An empty entry keeps the system's own pages in view. In another list it would be the
            // working directory.
            case COMES_FIRST ->
                export
                    + (each.name().equals("MANPATH")
                        ? ":\"${MANPATH-}\""
                        : "\"${%1$s:+:$%1$s}\"".formatted(each.name()));
          });
    }
    if (families().contains(CommandFamily.LSF)) {
      lines
          .code("export LSF_ENVDIR=" + homeWord + "/etc")
          .code("export LSF_CONFDIR=\"$LSF_ENVDIR\"");
    }
    lines.code("case $-${BASH_VERSION:+/bash} in *i*/bash)");
    Stream.concat(Stream.of("qferry"), families().stream().map(family -> "qferry-" + family))
        .forEach(
            name ->
                lines.code(
                    "  . "
                        + ShellScript.quote(installation.completions().resolve(name).toString())));
    return lines.code("esac");
  }

  ShellScript forCsh(String homeWord) {
    ShellScript lines = new ShellScript();
    for (Variable each : all()) {
      String set =
          "setenv " + each.name() + " " + ShellScript.quote(each.value()).replace("!", "\\!");
      String alone = set + (each.name().equals("MANPATH") ? ":" : "");
      lines.code(
          switch (each.effect()) {
            case REPLACES -> set;
            case IF_UNSET -> "if (! $?" + each.name() + ") " + set;
            case COMES_FIRST ->
                "if ($?%1$s) then\n  %2$s:\"${%1$s}\"\nelse\n  %3$s\nendif"
                    .formatted(each.name(), set, alone);
          });
    }
    if (families().contains(CommandFamily.LSF)) {
      lines
          .code("setenv LSF_ENVDIR " + homeWord + "/etc")
          .code("setenv LSF_CONFDIR \"$LSF_ENVDIR\"");
    }
    return lines;
  }
}
