package org.qferry.scripts.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellSyntax.Range;

/** The values that a pipeline has only at run time, each under a stand-in word. */
public final class Unknowns {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$([A-Za-z_]\\w*)|\\$\\{([A-Za-z_]\\w*)}");

  private static final Pattern ARRAY = Pattern.compile("\\$\\{([A-Za-z_]\\w*)\\[([^]]+)]}");

  /** Gives an expansion as the translated script is to have it. */
  @FunctionalInterface
  public interface Spelling {
    String text() throws Uncertain;
  }

  /**
   * @param owner the script whose shell expands it, or the template that has it as a placeholder
   * @param written as it stands in the original, for messages
   * @param isAbsolute its stand-in starts with a slash, which is part of its value
   * @param function the one whose argument it is
   */
  public record Unknown(
      Script owner,
      String written,
      Spelling spelling,
      boolean isAbsolute,
      Optional<String> function) {
    /** Its name, if it is just a variable. */
    public Optional<String> variable() {
      Matcher name = VARIABLE.matcher(written);
      return name.matches()
          ? Optional.of(name.group(name.group(1) == null ? 2 : 1))
          : Optional.empty();
    }

    /** The array's name, if it is one element or all of them. */
    public Optional<String> array() {
      Matcher name = ARRAY.matcher(written);
      return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    public boolean isWholeArray() {
      return array().isPresent() && written.matches(".*\\[[@*]]}");
    }
  }

  private record Expansion(Script owner, String text) {}

  private final String prefix;
  private final Pattern standIn;
  private final List<Unknown> all = new ArrayList<>();
  private final Map<Expansion, String> standIns = new HashMap<>();

  /** For each that is marked as absolute, the stand-in without the mark. */
  private final Map<String, String> unmarked = new HashMap<>();

  /**
   * @param texts no stand-in may occur in these
   */
  public Unknowns(Collection<SourceFile> texts) {
    StringBuilder letters = new StringBuilder("zqf");
    while (texts.stream().anyMatch(text -> text.raw().contains(letters))) {
      letters.append(letters);
    }
    this.prefix = letters.toString();
    this.standIn = Pattern.compile(prefix + "([0-9]+)z");
  }

  /**
   * One expansion has one stand-in, wherever its script has it, but for the arguments of functions.
   */
  String of(Script owner, Range range) {
    String written = range.in(owner.raw());
    Spelling edited = () -> written.equals("~") ? "$HOME" : owner.copyOf(range);
    Optional<String> function =
        written.matches("\\$\\{?[1-9]}?")
            ? owner.syntax().functionAt(range.start())
            : Optional.empty();
    return standIns.computeIfAbsent(
        new Expansion(owner, written + function.orElse("")),
        key -> add(new Unknown(owner, written, edited, false, function)));
  }

  /** For an expansion that the translation brings in. It is spelled only if it is used. */
  public String added(Script owner, String written, Spelling spelling) {
    return standIns.computeIfAbsent(
        new Expansion(owner, "added " + written),
        key -> add(new Unknown(owner, written, spelling, false, Optional.empty())));
  }

  public String added(Script owner, String expansion) {
    return added(owner, expansion, () -> expansion);
  }

  /** The same value, marked as a path that starts at the root. */
  public String absolute(String word) {
    Unknown path = get(word).orElseThrow();
    String marked =
        standIns.computeIfAbsent(
            new Expansion(path.owner, "absolute " + path.written),
            key ->
                add(new Unknown(path.owner, path.written, path.spelling, true, Optional.empty())));
    unmarked.put(marked, word);
    return "/" + marked;
  }

  /** Matches any stand-in. */
  public Pattern pattern() {
    return standIn;
  }

  public boolean occurIn(String text) {
    return text.contains(prefix);
  }

  /** The stand-ins in a text, each once. */
  public List<String> in(String text) {
    return standIn.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  /** Those, and the ones from which the translation works them out. */
  public Stream<String> behind(String text) {
    return in(text).stream()
        .map(word -> unmarked.getOrDefault(word, word))
        .flatMap(word -> Stream.concat(Stream.of(word), behind(get(word).orElseThrow().written)));
  }

  /** If the text is one stand-in and no more. */
  public Optional<Unknown> get(String text) {
    Matcher word = standIn.matcher(text);
    return word.matches()
        ? Optional.of(all.get(Integer.parseInt(word.group(1))))
        : Optional.empty();
  }

  /** Of the scripts that expand the text's unknowns, the one that runs last. */
  public Script innermostOwner(String text) {
    return in(text).stream()
        .map(word -> get(word).orElseThrow().owner)
        .reduce((a, b) -> b.isWithin(a) ? b : a)
        .orElseThrow();
  }

  /** The text with each stand-in replaced. */
  public String replace(String text, UnaryOperator<String> replacement) {
    return standIn
        .matcher(text)
        .replaceAll(word -> Matcher.quoteReplacement(replacement.apply(word.group())));
  }

  /** The text as its author would know it. */
  public String asWritten(String text) {
    return replace(text, word -> asWritten(get(word).orElseThrow().written));
  }

  /** A stretch of literal text, and the expansion that follows it. */
  record Part(String literal, Optional<String> expansion) {}

  /** Splits a text at the expansions of one script. Those of other scripts stay in the literals. */
  List<Part> split(String text, Script owner) throws Uncertain {
    List<Part> parts = new ArrayList<>();
    Matcher word = standIn.matcher(text);
    int from = 0;
    while (word.find()) {
      Unknown unknown = get(word.group()).orElseThrow();
      if (unknown.owner.equals(owner)) {
        String literal = text.substring(from, word.start() - (unknown.isAbsolute ? 1 : 0));
        from = word.end();
        parts.add(new Part(literal, Optional.of(braced(unknown, text.substring(from)))));
      } else {
        Uncertain.unless(
            owner.isWithin(unknown.owner), asWritten(word.group()) + " has no value there");
      }
    }
    parts.add(new Part(text.substring(from), Optional.empty()));
    return parts;
  }

  /** What follows a variable may have changed, and must not become part of its name. */
  private static String braced(Unknown unknown, String following) throws Uncertain {
    String expansion = unknown.spelling.text();
    String joins = unknown.owner.language() == Language.CSH ? "(?s)[\\w:\\[].*" : "(?s)\\w.*";
    return expansion.matches("\\$\\w+") && following.matches(joins)
        ? "${" + expansion.substring(1) + "}"
        : expansion;
  }

  private String add(Unknown unknown) {
    all.add(unknown);
    return prefix + (all.size() - 1) + "z";
  }
}
