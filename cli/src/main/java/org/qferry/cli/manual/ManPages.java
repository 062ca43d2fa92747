package org.qferry.cli.manual;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.script.KnownOption.Effect;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The man pages, by their files' names. */
public final class ManPages {
  public static final String MANUAL =
      "The whole manual is in the package's share/doc, and on Debian in /usr/share/doc/qferry.";

  private final CommandSpec qferry;
  private final String version;

  public ManPages(CommandLine qferry) {
    this.qferry = qferry.getCommandSpec();
    this.version = this.qferry.version()[0];
  }

  /** qferry's own, and one for each subcommand. */
  public Map<String, String> own() {
    Map<String, String> pages = new TreeMap<>(Map.of("qferry.1", overview().toString()));
    qferry
        .subcommands()
        .forEach(
            (name, command) ->
                pages.put(
                    "qferry-" + name + ".1", subcommand(command.getCommandSpec()).toString()));
    return pages;
  }

  public Map<String, String> of(CommandFamily family) {
    Map<String, String> pages = new TreeMap<>();
    CommandPage.of(family)
        .forEach(page -> pages.put(page.name() + ".1", standIn(family, page).toString()));
    return pages;
  }

  private Roff overview() {
    Roff page =
        new Roff("qferry", summary(qferry), version)
            .synopsis("qferry", "COMMAND [ARGUMENT]...")
            .section("DESCRIPTION")
            .paragraphs(
                List.of(
                    "qferry runs old PBS, LSF and Slurm job scripts as they are, translates them to Slurm, and converts a whole site's configuration. Each directive or setting is carried over exactly, approximated with a warning that says how, or refused with the cause."))
            .section("COMMANDS");
    qferry
        .subcommands()
        .forEach(
            (name, command) ->
                page.item(
                    "qferry-" + name + "(1)", "", description(command.getCommandSpec()).get(0)));
    page.section("THE OLD COMMANDS")
        .paragraphs(
            List.of("qferry env puts a family of these on PATH, and their pages on MANPATH."));
    for (CommandFamily family : CommandFamily.values()) {
      page.item(
          family.toString(),
          "",
          CommandPage.of(family).stream().map(CommandPage::name).sorted().collect(joining(", ")));
    }
    page.section("ENVIRONMENT");
    Article.allOf("variables.txt")
        .forEach(variable -> page.item(variable.heading(), "", variable.text()));
    return page.section("SEE ALSO").paragraphs(List.of(MANUAL));
  }

  private Roff subcommand(CommandSpec command) {
    String synopsis =
        new CommandLine.Help(
                command, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
            .synopsis(0)
            .replaceAll("\\s+", " ")
            .substring(command.qualifiedName().length())
            .strip();
    Roff page =
        new Roff(command.qualifiedName("-"), summary(command), version)
            .synopsis(command.qualifiedName(), synopsis)
            .section("DESCRIPTION")
            .paragraphs(description(command))
            .section("OPTIONS");
    command
        .positionalParameters()
        .forEach(
            operand ->
                page.item(operand.paramLabel(), "", String.join(" ", operand.description())));
    for (OptionSpec option : command.options()) {
      if (!option.hidden()) {
        page.item(
            String.join(", ", option.names())
                + (option.negatable() ? ", --no" + option.longestName().substring(1) : ""),
            option.arity().max() > 0 ? option.paramLabel() : "",
            String.join(" ", option.description()));
      }
    }
    return page.section("SEE ALSO").paragraphs(List.of("qferry(1)"));
  }

  private Roff standIn(CommandFamily family, CommandPage command) {
    List<String> paragraphs = new ArrayList<>(command.paragraphs());
    paragraphs.add(
        "This is qferry's %s, one of the commands that qferry env %s puts on PATH. It exits 75 if qferry itself is in trouble."
            .formatted(command.name(), family));
    Roff page =
        new Roff(command.name(), command.summary(), version)
            .synopsis(
                command.name(),
                ((command.entries().isEmpty() ? "" : "[OPTION]... ") + command.operands()).strip())
            .section("DESCRIPTION")
            .paragraphs(paragraphs);
    if (!command.entries().isEmpty()) {
      page.section("OPTIONS");
    }
    command
        .entries()
        .forEach(
            entry ->
                page.item(
                    String.join(", ", command.spellings(entry.names())),
                    entry.value(),
                    entry.text()));
    List<String> others =
        Stream.of(
                listed("Taken, and change nothing: ", command.harmless()),
                listed("Hints, which have no effect:  ", command.names(Effect.NONE)),
                listed("Refused, with a message that names them: ", command.names(Effect.REFUSED)))
            .flatMap(Optional::stream)
            .toList();
    if (!others.isEmpty()) {
      page.section("OTHER OPTIONS").paragraphs(others);
    }
    return page.section("SEE ALSO").paragraphs(List.of("qferry(1), qferry-why(1)", MANUAL));
  }

  private static Optional<String> listed(String lead, List<String> options) {
    return options.isEmpty() ? Optional.empty() : Optional.of(lead + String.join(" ", options));
  }

  /** picocli reads each line as a format. */
  private static List<String> description(CommandSpec command) {
    return Stream.of(command.usageMessage().description())
        .map(line -> line.replace("%%", "%"))
        .toList();
  }

  /** As whatis(1) shows it: no capital, and no full stop. */
  private static String summary(CommandSpec command) {
    String first = description(command).get(0).replaceFirst("\\.( .*)?$", "");
    return first.substring(0, 1).toLowerCase(Locale.ROOT) + first.substring(1);
  }
}
