package org.qferry.scripts.call.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** A file that a script writes, with the commands that do so, in order. Two are never equal. */
public final class GeneratedFile {
  private static final Set<String> COPIERS = Set.of("cp", "mv", "tee");
  private static final Set<String> PRINT_NOTHING = Set.of(":", "true");

  private final Script script;
  private final String name;
  private final List<ShellCommand> writers = new ArrayList<>();
  private boolean isWhole;
  private boolean sharesEnd;
  private @Nullable ScriptSource source;

  private GeneratedFile(Script script, String name) {
    this.script = script;
    this.name = name;
  }

  /** A file that is written anew counts as another. */
  public static List<GeneratedFile> in(Script script) {
    List<GeneratedFile> files = new ArrayList<>();
    Map<String, GeneratedFile> latest = new HashMap<>();
    for (ShellCommand command : script.syntax().commands()) {
      List<Token> words = command.arguments();
      boolean edits =
          command.name().equals("sed")
              && words.stream().anyMatch(word -> script.value(word).startsWith("-i"));
      Optional<Token> target =
          command.output() instanceof ShellCommand.ToFile file
              ? Optional.of(file.name())
              : words.stream()
                  .reduce((a, b) -> b)
                  .filter(last -> edits || COPIERS.contains(command.name()));
      if (target.isEmpty()) {
        continue;
      }
      String path = script.value(target.get());
      String name = path.startsWith("./") ? path.substring(2) : path;
      boolean adds =
          edits || (command.output() instanceof ShellCommand.ToFile file && file.appends());
      if (!adds || !latest.containsKey(name)) {
        GeneratedFile fresh = new GeneratedFile(script, name);
        fresh.isWhole =
            !adds || script.raw().substring(command.start(), command.end()).contains("#!");
        files.add(fresh);
        latest.put(name, fresh);
      }
      // These only empty the file.
      if (!PRINT_NOTHING.contains(command.name())) {
        requireNonNull(latest.get(name)).writers.add(command);
      }
    }
    files.removeIf(file -> file.writers.isEmpty());
    for (List<GeneratedFile> versions :
        files.stream().collect(Collectors.groupingBy(GeneratedFile::name)).values()) {
      if (versions.stream().skip(1).anyMatch(GeneratedFile::outlastsItsBranch)) {
        versions.forEach(file -> file.sharesEnd = true);
      }
    }
    return files;
  }

  /**
   * Then its later lines may just as well follow another start. An outer block has a lower number.
   */
  private boolean outlastsItsBranch() {
    ShellCommand first = writers.get(0);
    Range span = new Range(first.start(), writers.get(writers.size() - 1).end());
    return writers.size() > 1
        && script.syntax().commandsIn(span).stream()
            .anyMatch(command -> command.block() < first.block());
  }

  /**
   * The content of a variable, which is made at one time and submitted at another, as a file is.
   */
  static GeneratedFile of(Script script, String name, List<ShellCommand> writers) {
    GeneratedFile file = new GeneratedFile(script, name);
    file.isWhole = true;
    file.writers.addAll(writers);
    return file;
  }

  /** What each of the script's functions prints, which a call may read as it would a file. */
  public static Stream<GeneratedFile> ofFunctions(Script script) {
    return script.syntax().functions().entrySet().stream()
        .filter(function -> !function.getValue().printers().isEmpty())
        .map(function -> of(script, outputOf(function.getKey()), function.getValue().printers()));
  }

  /** The name under which a function's output is found. */
  public static String outputOf(String function) {
    return function + "()";
  }

  static List<Token> files(Script script, ShellCommand command) {
    return command.arguments().stream()
        .filter(word -> !script.value(word).startsWith("-"))
        .toList();
  }

  public Script script() {
    return script;
  }

  /** With stand-ins. */
  public String name() {
    return name;
  }

  /** Whether its first writer starts it, and does not add to what is there. */
  public boolean isWhole() {
    return isWhole;
  }

  public List<ShellCommand> writers() {
    return writers;
  }

  /** Whether what is written has a directive in it. */
  public boolean showsDirectives() {
    return stretches().anyMatch(text -> Markers.DIRECTIVE.matcher(text.in(script.raw())).find());
  }

  /** Whether what is written has a directive or a {@code #!} line. */
  public boolean looksLikeScript() {
    return showsDirectives() || stretches().anyMatch(text -> text.in(script.raw()).contains("#!"));
  }

  /** The parts of the script that hold its text. */
  public Stream<Range> stretches() {
    return writers.stream().flatMap(script::stretchesOf);
  }

  public ScriptSource source() throws Uncertain {
    if (source == null) {
      Uncertain.unless(isWhole, name + " is edited or added to as the pipeline runs");
      Uncertain.unless(!sharesEnd, name + " has several beginnings, and one end for them all");
      source = ScriptSource.printedBy(script, writers);
    }
    return source;
  }
}
