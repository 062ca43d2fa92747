package org.qferry.scripts.job;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Unknowns;

/**
 * Tells a pipeline's directories from its files, since an output path means something else for
 * each.
 */
public final class KnownDirectories {
  private static final Pattern WORKING_DIRECTORY =
      Pattern.compile("\\$\\{?(PWD|cwd|PBS_O_WORKDIR|LS_SUBCWD)}?|\\$\\(pwd\\)|`pwd`");

  private final TracedValues values;
  private final Unknowns unknowns;
  private final Predicate<String> isInTree;
  private final Set<String> made = new HashSet<>();
  private final Set<String> names = new HashSet<>();

  /**
   * @param scripts their calls of mkdir count
   */
  public KnownDirectories(
      Collection<Script> scripts,
      TracedValues values,
      Unknowns unknowns,
      Predicate<String> isInTree) {
    this.values = values;
    this.unknowns = unknowns;
    this.isInTree = isInTree;
    for (Script script : scripts) {
      script.syntax().commands().stream()
          .filter(command -> command.name().equals("mkdir"))
          .flatMap(command -> command.arguments().stream())
          .flatMap(word -> forms(script.value(word)))
          .forEach(this::add);
    }
  }

  /** Whether an expansion, as written, names the directory in which a script works. */
  public static boolean isWorkingDirectory(String expansion) {
    return WORKING_DIRECTORY.matcher(expansion).matches();
  }

  private void add(String path) {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      made.add(path.substring(0, end));
      names.add(path.substring(path.lastIndexOf('/', end - 1) + 1, end));
    }
  }

  /** Whether it is one in the tree, or one that the pipeline makes, whatever its variables hold. */
  boolean contains(String path) {
    return forms(path)
        .allMatch(form -> made.contains(form) || (!unknowns.occurIn(form) && isInTree.test(form)));
  }

  /** Whether it may be one, if the script has gone to another directory meanwhile. */
  boolean mayContain(String path) {
    return forms(path)
        .map(form -> form.substring(form.lastIndexOf('/') + 1))
        .anyMatch(name -> names.contains(name) || (!unknowns.occurIn(name) && isInTree.test(name)));
  }

  /** What it may come to, relative to the working directory where it starts there. */
  private Stream<String> forms(String path) {
    return values.of(path).stream()
        .map(
            value -> {
              String[] parts =
                  value.replaceFirst("^(\\./|/)+(?=" + unknowns.pattern() + ")", "").split("/", 2);
              boolean isHere =
                  unknowns
                      .get(parts[0])
                      .filter(first -> isWorkingDirectory(first.written()))
                      .isPresent();
              return (isHere ? (parts.length > 1 ? parts[1] : ".") : value)
                  .replaceAll("^(\\./)+|(?<=.)/+$", "");
            });
  }
}
