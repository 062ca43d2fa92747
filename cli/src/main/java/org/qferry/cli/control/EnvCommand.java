package org.qferry.cli.control;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.qferry.cli.console.Console;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.server.LsfConf;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "env",
    description = {
      "Print the sh lines that put the old commands first on PATH, with their man pages and completion.",
      "Use it as: eval \"$(qferry env)\""
    })
final class EnvCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      paramLabel = "FAMILY",
      converter = FamilyNames.class,
      description =
          "Any of ${COMPLETION-CANDIDATES}. The default is all but slurm, so that a real Slurm's commands stay in view.")
  private List<CommandFamily> families = new ArrayList<>();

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

  EnvCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Installation installation = Installation.current();
    Home home = Home.of(console.environment());
    List<CommandFamily> chosen =
        families.isEmpty()
            ? Stream.of(CommandFamily.values())
                .filter(family -> family != CommandFamily.SLURM)
                .toList()
            : families.stream().distinct().toList();
    String folders =
        Stream.concat(
                chosen.stream().map(installation::commands),
                Stream.of(installation.root().resolve("bin")))
            .map(Path::toString)
            .collect(joining(":"));
    ShellScript lines =
        new ShellScript()
            .code("export QFERRY_HOME=" + ShellScript.quote(home.directory().toString()))
            .code("export PATH=" + ShellScript.quote(folders) + ":\"$PATH\"");
    if (chosen.contains(CommandFamily.LSF)) {
      lines.code("export LSF_ENVDIR=" + ShellScript.quote(LsfConf.folder(home).toString()));
    }
    // With no MANPATH before, the colon at the end keeps the system's own pages in view.
    lines.code(
        "export MANPATH="
            + ShellScript.quote(
                chosen.stream()
                    .map(family -> installation.manPages(family).toString())
                    .collect(joining(":")))
            + ":\"${MANPATH-}\"");
    lines.code("case $-${BASH_VERSION:+/bash} in *i*/bash)");
    Stream.concat(Stream.of("qferry"), chosen.stream().map(family -> "qferry-" + family))
        .forEach(
            name ->
                lines.code(
                    "  . "
                        + ShellScript.quote(installation.completions().resolve(name).toString())));
    lines.code("esac");
    console.stdout().write(lines.toBytes().toArray());
    return 0;
  }
}
