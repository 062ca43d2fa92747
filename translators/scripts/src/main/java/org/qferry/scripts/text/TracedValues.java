package org.qferry.scripts.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;

/**
 * What a variable may hold, by all the assignments to it, whichever of them run. A script that
 * never sets it may get it from any other of its pipeline.
 */
public final class TracedValues {
  private static final int MOST_VALUES = 64;
  private static final int DEEPEST = 8;
  private static final Pattern WITH_DEFAULT = Pattern.compile("\\$\\{(\\w+):?[-=]([^$`'\"]*)}");
  private static final Pattern ALL_ARGUMENTS =
      Pattern.compile("\\$\\{?[@*]|\\$\\{[1-9][^}]|\\b(shift|getopts)\\b|\\bfor \\w+(;| do|\n)");
  private static final Pattern NAMED_VALUE =
      Pattern.compile("((?:depend|walltime|mem|pmem|vmem)=)(?!.*,\\w+=).*");
  private static final Pattern ROOTED =
      Pattern.compile(
          "(?s)~|\\$\\{?(PWD|cwd|HOME|PBS_O_WORKDIR|PBS_O_HOME|LS_SUBCWD|TMPDIR)}?"
              + "|(\\$\\(|`)\\s*(.*\\bpwd( -[LP])?|realpath .*|readlink -[fem] .*|mktemp\\b.*)\\s*[)`]");

  /**
   * @param value with stand-ins; nothing if the text does not show it
   */
  public record Assigned(Script script, VariableAssignment assignment, Optional<String> value) {}

  private final Unknowns unknowns;
  private final List<Script> files;
  private final Map<Script, Map<String, List<VariableAssignment>>> byName = new HashMap<>();
  private final Map<String, List<Script>> setters = new HashMap<>();
  private final Map<String, Set<String>> fillings = new HashMap<>();
  private final Map<String, List<String>> known = new HashMap<>();

  public TracedValues(Unknowns unknowns, List<Script> files) {
    this.unknowns = unknowns;
    this.files = files;
    for (Script file : files) {
      file.syntax().assignments().stream()
          .map(VariableAssignment::name)
          .distinct()
          .forEach(name -> setters.computeIfAbsent(name, any -> new ArrayList<>()).add(file));
    }
  }

  /** Says that a template's placeholder is replaced by this. */
  public void fill(String standIn, String value) {
    fillings.computeIfAbsent(standIn, any -> new LinkedHashSet<>()).add(value);
  }

  /** Those to the variable that this stands for. */
  public List<Assigned> assignments(String standIn) {
    return unknowns.get(standIn).stream()
        .flatMap(unknown -> unknown.variable().map(name -> to(name, unknown.owner())).stream())
        .findFirst()
        .orElse(List.of());
  }

  /** What the text may come to. What cannot be traced keeps its stand-in. */
  public List<String> of(String text) {
    return expand(text, new ArrayList<>());
  }

  /**
   * For a variable that holds a value with its name, such as {@code walltime=1:00}: the name, and a
   * stand-in for the rest. What the pipeline's user may put into it is taken to have that name too.
   */
  public Optional<String> withNameShown(String standIn) {
    Unknowns.Unknown unknown =
        unknowns
            .get(standIn)
            .filter(its -> its.variable().isPresent() && its.owner().language() != Language.CSH)
            .orElse(null);
    if (unknown == null) {
      return Optional.empty();
    }
    List<String> held = of(standIn).stream().filter(value -> !value.isEmpty()).toList();
    Set<String> names =
        held.stream()
            .filter(value -> unknowns.get(value).flatMap(Unknowns.Unknown::variable).isEmpty())
            .map(NAMED_VALUE::matcher)
            .map(value -> value.matches() ? value.group(1) : "")
            .collect(Collectors.toSet());
    if (names.size() != 1 || names.contains("")) {
      return Optional.empty();
    }
    String name = names.iterator().next();
    String rest =
        unknowns.added(unknown.owner(), "${" + unknown.variable().orElseThrow() + "#" + name + "}");
    held.forEach(value -> fill(rest, value.replaceFirst("^" + name, "")));
    return Optional.of(name + rest);
  }

  /** Whether the path starts at the root, whatever it comes to. */
  public boolean isAbsolute(String path) {
    return of(path).stream()
        .allMatch(
            value -> {
              Matcher first = unknowns.pattern().matcher(value);
              return value.startsWith("/")
                  || (first.lookingAt()
                      && ROOTED
                          .matcher(unknowns.get(first.group()).orElseThrow().written())
                          .matches());
            });
  }

  private List<String> expand(String text, List<String> open) {
    List<String> values = List.of(text);
    for (String standIn : unknowns.in(text)) {
      // A variable that is built from itself starts empty.
      List<String> own = open.contains(standIn) ? List.of("") : valuesOf(standIn, open);
      values =
          values.stream()
              .flatMap(value -> own.stream().map(each -> value.replace(standIn, each)))
              .distinct()
              .toList();
      if (values.size() > MOST_VALUES || values.stream().anyMatch(value -> value.length() > 4096)) {
        return List.of(text);
      }
    }
    return values;
  }

  private List<String> valuesOf(String standIn, List<String> open) {
    List<String> values = known.get(standIn);
    if (values != null || open.size() > DEEPEST) {
      return values == null ? List.of(standIn) : values;
    }
    Unknowns.Unknown unknown = unknowns.get(standIn).orElseThrow();
    Matcher fallback = WITH_DEFAULT.matcher(unknown.written());
    Set<String> found = new LinkedHashSet<>();
    List<String> within = Stream.concat(open.stream(), Stream.of(standIn)).toList();
    fillings.getOrDefault(standIn, Set.of()).forEach(value -> found.addAll(expand(value, within)));
    for (Assigned each : assignments(standIn)) {
      found.addAll(each.value.map(value -> expand(value, within)).orElse(List.of(standIn)));
    }
    for (String argument : arguments(unknown)) {
      found.addAll(expand(argument, within));
    }
    if (fallback.matches()) {
      found.addAll(List.of(fallback.group(2), standIn));
    }
    values = found.isEmpty() ? List.of(standIn) : List.copyOf(found);
    known.put(standIn, values);
    return values;
  }

  /** What the calls of a function give it there. */
  private List<String> arguments(Unknowns.Unknown parameter) {
    Script owner = parameter.owner();
    String function =
        parameter.function().filter(name -> takesArgumentsByNumber(owner, name)).orElse(null);
    int number = function == null ? 0 : Integer.parseInt(parameter.written().replaceAll("\\D", ""));
    return (function == null
            ? Stream.<Script>of()
            : Stream.concat(Stream.of(owner), files.stream()).distinct())
        .flatMap(
            user ->
                user.syntax().commands().stream()
                    .filter(command -> command.name().equals(function))
                    .map(
                        command ->
                            number < command.words().size()
                                ? user.value(command.words().get(number))
                                : ""))
        .toList();
  }

  /**
   * Whether the script has such a function, and all that it does with its arguments can be traced.
   */
  public static boolean takesArgumentsByNumber(Script script, String function) {
    Range body = script.syntax().functions().get(function);
    return body != null
        && !ALL_ARGUMENTS
            .matcher(script.raw())
            .region(body.start(), Math.min(body.end(), script.raw().length()))
            .find();
  }

  private List<Assigned> to(String name, Script user) {
    List<Assigned> own = in(user, name);
    return own.isEmpty() && user.maker().isEmpty()
        ? setters.getOrDefault(name, List.of()).stream()
            .flatMap(file -> in(file, name).stream())
            .toList()
        : own;
  }

  /** How often the variable is expanded, in this script or else in any of the pipeline's files. */
  public long timesRead(String name, Script user) {
    return Stream.concat(Stream.of(user), files.stream().filter(file -> !user.isWithin(file)))
        .distinct()
        .filter(script -> script.equals(user) || in(script, name).isEmpty())
        .flatMap(script -> script.syntax().variables().stream().map(at -> at.in(script.raw())))
        .filter(name::equals)
        .count();
  }

  /** Whether some file gives the variable a value. */
  public boolean isAssigned(String name) {
    return setters.containsKey(name);
  }

  private List<Assigned> in(Script script, String name) {
    return byName
        .computeIfAbsent(
            script,
            any ->
                script.syntax().assignments().stream()
                    .collect(Collectors.groupingBy(VariableAssignment::name)))
        .getOrDefault(name, List.of())
        .stream()
        .map(assignment -> new Assigned(script, assignment, assignment.value().map(script::value)))
        .toList();
  }
}
