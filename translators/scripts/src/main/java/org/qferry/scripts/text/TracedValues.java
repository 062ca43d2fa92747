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
import org.qferry.scripts.shell.FunctionBody;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellCommand;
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
  private static final Pattern PATH_OF_COMMAND =
      Pattern.compile("(?:\\$\\(|`) *(?:which|command -v|type -[pP]) +([qb]sub) *[)`]");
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
  private final Map<Script, Map<String, List<Range>>> reads = new HashMap<>();
  private final Map<String, List<Script>> setters = new HashMap<>();
  private final Map<String, List<Script>> definers = new HashMap<>();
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
      file.syntax().functions().keySet().stream()
          .forEach(name -> definers.computeIfAbsent(name, any -> new ArrayList<>()).add(file));
    }
  }

  /** Says that a template's placeholder is replaced by this. */
  public void fill(String standIn, String value) {
    fillings.computeIfAbsent(standIn, any -> new LinkedHashSet<>()).add(value);
  }

  /** The script that defines a function for this one: itself, or else the only file that does. */
  public Optional<Script> definerOf(String function, Script user) {
    if (user.syntax().functions().containsKey(function)) {
      return Optional.of(user);
    }
    List<Script> all = definers.getOrDefault(function, List.of());
    return user.sharedShell().isPresent()
        ? definerOf(function, user.sharedShell().get())
        : all.stream().findFirst().filter(only -> all.size() == 1 && user.maker().isEmpty());
  }

  /** Whether the command is echo or its kin, or a function such as log, and only people read it. */
  public boolean onlyPrints(Script user, ShellCommand command) {
    return command.isMessage()
        || (!command.isCaptured()
            && definerOf(command.name(), user)
                .map(definer -> definer.syntax().functions().get(command.name()))
                .filter(FunctionBody::onlyPrints)
                .isPresent());
  }

  /** The command's name, if the text is a lookup such as {@code $(which qsub)}. */
  public Optional<String> commandFoundBy(String text) {
    return unknowns
        .get(text)
        .map(unknown -> PATH_OF_COMMAND.matcher(unknown.written()))
        .filter(Matcher::matches)
        .map(lookup -> lookup.group(1));
  }

  /** Those to the variable or the array that this stands for. */
  public List<Assigned> assignments(String standIn) {
    return unknowns.get(standIn).stream()
        .flatMap(
            unknown ->
                unknown
                    .variable()
                    .or(unknown::array)
                    .map(name -> to(name, unknown.owner()))
                    .stream())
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
  public Optional<String> splitAtResourceName(String standIn) {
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
      List<String> given = unknown.array().isPresent() ? elements(each) : scalars(each);
      given.forEach(value -> found.addAll(expand(value, within)));
      // All of an array's elements together are none of them.
      if (given.isEmpty()
          ? !each.assignment.isOfArray() || unknown.array().isEmpty()
          : unknown.isWholeArray()) {
        found.add(standIn);
      }
    }
    commandFoundBy(standIn).ifPresent(found::add);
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

  private static List<String> elements(Assigned each) {
    return each.assignment.isOfArray()
        ? each.assignment.elements().stream()
            .map(element -> each.script.value(element).replaceFirst("^\\[[^]]*]=", ""))
            .toList()
        : List.of();
  }

  /** A loop takes an array, or what ls prints, a word at a time. */
  private List<String> scalars(Assigned each) {
    Unknowns.Unknown list =
        each.value
            .filter(any -> each.assignment.form() == VariableAssignment.Form.OTHER)
            .flatMap(unknowns::get)
            .orElse(null);
    List<String> items = List.of();
    if (each.value.isEmpty()) {
      items = linesReadBy(each);
    } else if (list != null && list.isWholeArray()) {
      List<Assigned> all = assignments(each.value.orElseThrow());
      if (all.stream().allMatch(one -> one.assignment.isOfArray())) {
        items = all.stream().flatMap(one -> elements(one).stream()).toList();
      }
    } else if (list != null && list.written().matches("(\\$\\(|`)ls [^|;&]*")) {
      Range place = each.assignment.value().orElseThrow().range();
      items =
          each.script.syntax().commandsIn(place).stream()
              .limit(1)
              .flatMap(command -> listedBy(each.script, command).stream())
              .toList();
    }
    return items.isEmpty() ? each.value.stream().toList() : items;
  }

  private static List<String> linesReadBy(Assigned each) {
    Range name = each.assignment.range();
    return each.script.syntax().commandEndingIn(name).stream()
        .filter(
            command ->
                each.script.raw().substring(command.start(), name.start()).matches("read +(-r +)?"))
        .flatMap(
            read ->
                read.input() instanceof ShellCommand.FromPipe pipe && pipe.writers().size() == 1
                    ? listedBy(each.script, pipe.writers().get(0)).stream()
                    : Stream.of())
        .toList();
  }

  /** The patterns of a plain call of ls, which prints the files that they match. */
  private static List<String> listedBy(Script script, ShellCommand command) {
    List<String> patterns =
        command.arguments().stream()
            .map(script::value)
            .filter(word -> !word.matches("-[1drtv]+"))
            .toList();
    return command.name().equals("ls")
            && patterns.stream().allMatch(word -> word.matches("[^-]?.*\\*[^/]*\\.\\w+"))
        ? patterns
        : List.of();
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
    FunctionBody body = script.syntax().functions().get(function);
    return body != null
        && !ALL_ARGUMENTS
            .matcher(script.raw())
            .region(body.range().start(), body.range().end())
            .find();
  }

  /** The assignments that may give a script this variable. */
  public List<Assigned> to(String name, Script user) {
    List<Assigned> own = in(user, name);
    if (own.isEmpty() && user.sharedShell().isPresent()) {
      return to(name, user.sharedShell().get());
    }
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
        .mapToLong(script -> readsOf(name, script).size())
        .sum();
  }

  /** Where a script expands a variable. */
  public List<Range> readsOf(String name, Script script) {
    return reads
        .computeIfAbsent(
            script,
            any ->
                script.syntax().variables().stream()
                    .collect(Collectors.groupingBy(at -> at.in(script.raw()))))
        .getOrDefault(name, List.of());
  }

  /** Whether some file gives the variable a value. */
  public boolean isAssigned(String name) {
    return setters.containsKey(name);
  }

  /** A script's own assignments to a variable. */
  public List<Assigned> in(Script script, String name) {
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
