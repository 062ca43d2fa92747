package org.qferry.scripts.files;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that a script names. A variable in a name matches anything, and of several files
 * that fit, those nearest to the script count.
 */
public final class FileNames {
  /** Stands in a name for whatever is put there at run time. */
  public static final String UNKNOWN = "\u0001";

  private static final Pattern FILLED_IN =
      Pattern.compile("\\$\\{[^}\n]*+}|\\$\\([^()\n]*+\\)|\\$\\w++|%[sd]|\\{\\w*+}");

  /** A file of the same name that lies more levels up than this is some other project's. */
  private static final int FARTHEST = 2;

  private static final Pattern UPWARD = Pattern.compile("\\.\\./");
  private static final Pattern MODULE = Pattern.compile("(.+)\\.(py|pm|rb|jl|m|R)");
  private static final boolean[] IN_NAMES = new boolean[256];

  static {
    IntStream.range(0, 256)
        .forEach(
            c ->
                IN_NAMES[c] =
                    c > 127
                        || Character.isLetterOrDigit(c)
                        || (UNKNOWN + "_.-/*?~").indexOf(c) >= 0);
  }

  /** Each index leads to paths, and each path to its file: a symbolic link is another path. */
  private final Map<String, NavigableMap<String, String>> byLastWord = new HashMap<>();

  private final Map<String, NavigableMap<String, String>> byBeginning = new HashMap<>();
  private final Map<String, NavigableMap<String, String>> byExtension = new HashMap<>();
  private final Map<String, NavigableMap<String, String>> byDirectory = new HashMap<>();
  private final Map<String, NavigableMap<String, String>> byModule = new HashMap<>();
  private final Map<String, Set<String>> matches = new ConcurrentHashMap<>();
  private final boolean stayInPlace;

  /**
   * @param files by absolute path
   * @param stayInPlace the results will have the originals' paths
   */
  public FileNames(Map<String, String> files, boolean stayInPlace) {

    this.stayInPlace = stayInPlace;
    files.forEach(
        (path, file) -> {
          String base = base(path);
          BiConsumer<Map<String, NavigableMap<String, String>>, String> index =
              (map, key) -> map.computeIfAbsent(key, any -> new TreeMap<>()).put(path, file);
          index.accept(byLastWord, base.matches("(GNUm|[Mm])akefile") ? "make" : lastWord(base));
          index.accept(byBeginning, beginning(base));
          index.accept(byExtension, extension(base));
          index.accept(byDirectory, base(directory(path)));
          Matcher module = MODULE.matcher(base);
          if (module.matches()) {
            index.accept(byModule, module.group(1));
          }
        });
  }

  public boolean stayInPlace() {
    return stayInPlace;
  }

  /** The words of a text that could be names of files. Lines that are comments are passed over. */
  public static Set<String> words(String text) {
    // What stands inside an expansion has names of its own.
    StringBuilder inside = new StringBuilder();
    String filled =
        FILLED_IN
                .matcher(text)
                .replaceAll(
                    expansion -> {
                      if (expansion.group().matches("\\$[({].*[^\\w)}].*")) {
                        inside
                            .append('\n')
                            .append(
                                expansion
                                    .group()
                                    .substring(2)
                                    .replaceAll("\\$\\{\\w+}|\\$\\w+", UNKNOWN)
                                    .replace(":-", " "));
                      }
                      return UNKNOWN;
                    })
            + inside;
    Set<String> words = new HashSet<>();
    StringBuilder word = new StringBuilder();
    for (int at = 0; at <= filled.length(); at++) {
      char c = at < filled.length() ? filled.charAt(at) : '\n';
      if (c > 255 || IN_NAMES[c]) {
        word.append(c);
      } else if (c != '"' || word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
        if (c == '#' && (at == 0 || filled.charAt(at - 1) == '\n')) {
          at = filled.indexOf('\n', at) < 0 ? filled.length() : filled.indexOf('\n', at);
        }
      }
    }
    words.remove("");
    return words;
  }

  /** Whether {@link #namedBy} could find anything for the word. */
  public boolean mayName(String word) {
    String base = base(word.replaceFirst("/+$", ""));
    return isPattern(base)
        ? word.contains("/") || candidates(word) != null
        : byLastWord.containsKey(base)
            || byDirectory.containsKey(base)
            || byModule.containsKey(base.substring(base.lastIndexOf('.') + 1));
  }

  /** The files that a word may stand for, wherever they may have been copied to. */
  public Set<String> namedBy(String word, String from) {
    String base = base(word);
    if (!isPattern(base)) {
      Set<String> exact = at(word, from);
      return exact.isEmpty()
          ? nearest(
              byLastWord.get(base), from, word.matches(".*[./].*") ? FARTHEST : 0, path -> true)
          : exact;
    }
    return at(word, from);
  }

  /** Those that another language imports by this word. */
  public Set<String> importedBy(String word, String from) {
    return nearest(
        byModule.get(word.substring(word.lastIndexOf('.') + 1)), from, FARTHEST, path -> true);
  }

  /** Those in a directory that the word names. */
  public Set<String> inDirectory(String word, String from) {
    String name = base(word.replaceFirst("(/[*" + UNKNOWN + "]*)+$", ""));
    return nearest(byDirectory.get(name), from, word.contains("/") ? 1 : 0, path -> true);
  }

  /** The files whose path ends as this one does. */
  public Set<String> at(String path, String from) {
    String base = base(path);
    String end = path.replaceFirst("^(?:.*/)?(?:\\.\\.?|~|[^/]*" + UNKNOWN + "[^/]*)/", "");
    if (base.matches("[.?" + UNKNOWN + "]*")) {
      return Set.of();
    } else if (!isPattern(end)) {
      String suffix = end.startsWith("/") ? end : "/" + end;
      // A plain path starts in the script's directory, in one that it enters, or in one above.
      Predicate<String> isInReach =
          file ->
              !end.equals(path.replaceFirst("^\\./", ""))
                  || file.startsWith(directory(from) + "/")
                  || from.startsWith(file.substring(0, file.length() - suffix.length()) + "/");
      return nearest(
          byLastWord.get(lastWord(base)),
          from,
          end.startsWith("/")
              ? Integer.MAX_VALUE
              : FARTHEST + (int) UPWARD.matcher(path).results().count(),
          file -> file.endsWith(suffix) && isInReach.test(file));
    }
    return matches.computeIfAbsent(
        directory(from) + "\0" + end,
        key -> {
          Pattern whole = Pattern.compile("(?s)(.*/)?" + expression(end));
          return nearest(
              candidates(end),
              from,
              end.equals(path) && !end.contains("/") ? 0 : FARTHEST,
              whole.asMatchPredicate());
        });
  }

  /** A pattern that gives neither an extension, a beginning nor a directory says too little. */
  private @Nullable NavigableMap<String, String> candidates(String pattern) {
    String base = base(pattern);
    if (base.contains(".") && !isPattern(extension(base))) {
      return byExtension.get(extension(base));
    }
    return isPattern(beginning(base))
        ? byDirectory.get(base(directory(pattern)))
        : byBeginning.get(beginning(base));
  }

  private static String beginning(String name) {
    return name.substring(0, Math.min(3, name.length()));
  }

  /** Whether two names, each with unknown parts, may be one file's. */
  public static boolean mayBeSame(String one, String other) {
    String a = base(one);
    String b = base(other);
    String known = "(?s).*[^.*?" + UNKNOWN + "].*";
    return a.matches(known)
        && b.matches(known)
        && (a.matches(expression(b)) || b.matches(expression(a)));
  }

  private static String expression(String pattern) {
    return Stream.of(pattern.split("[*?" + UNKNOWN + "]++", -1))
        .map(Pattern::quote)
        .collect(joining("[^/]*"));
  }

  /**
   * All that fit under the script's own directory, or else under the one above it, for so many
   * levels.
   */
  private static Set<String> nearest(
      @Nullable NavigableMap<String, String> candidates,
      String from,
      int levels,
      Predicate<String> fits) {
    Set<String> found = new TreeSet<>();
    String under = from;
    for (int up = 0;
        candidates != null && found.isEmpty() && !under.isEmpty() && up <= levels;
        up++) {
      under = directory(under);
      // The character after the slash.
      candidates
          .subMap(under + "/", under + "0")
          .forEach(
              (path, file) -> {
                if (fits.test(path)) {
                  found.add(file);
                }
              });
    }
    return found;
  }

  private static boolean isPattern(String name) {
    return name.contains("*") || name.contains("?") || name.contains(UNKNOWN);
  }

  private static String lastWord(String name) {
    int start = name.length();
    while (start > 0 && (name.charAt(start - 1) > 255 || IN_NAMES[name.charAt(start - 1)])) {
      start--;
    }
    return name.substring(start);
  }

  private static String extension(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private static String base(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String directory(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
