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
      Pattern.compile("\\$\\{[^}\n]{0,999}+}|\\$\\([^()\n]{0,999}+\\)|\\$\\w++|%[sd]|\\{\\w*+}");

  /** A file of the same name that lies more levels up than this is some other project's. */
  private static final int FARTHEST = 2;

  private static final Pattern KNOWN_PART = Pattern.compile("[^.*?" + UNKNOWN + "]");
  private static final Pattern UP_TO_UNKNOWN_DIRECTORY =
      Pattern.compile("^(?:.*/)?(?:\\.\\.?|~|[^/]*" + UNKNOWN + "[^/]*)/");
  private static final Pattern UPWARD = Pattern.compile("\\.\\./");
  private static final Pattern HOLDS_WORDS = Pattern.compile("\\$[({].*[^\\w)}].*");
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
          index.accept(
              byLastWord,
              Set.of("Makefile", "makefile", "GNUmakefile").contains(base)
                  ? "make"
                  : lastWord(base));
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

  /** The words of a text that could be names of files. Comments are passed over. */
  public static Set<String> words(String text) {
    Set<String> words = new HashSet<>();
    Matcher filledIn = FILLED_IN.matcher(text);
    StringBuilder word = new StringBuilder();
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : '\n';
      if (c > 255 || IN_NAMES[c]) {
        word.append(c);
      } else if ((c == '$' || c == '%' || c == '{')
          && filledIn.region(at, text.length()).lookingAt()) {
        word.append(UNKNOWN);
        // What stands inside an expansion has names of its own.
        if (HOLDS_WORDS.matcher(filledIn.group()).matches()) {
          words.addAll(words(filledIn.group().substring(2).replace(":-", " ")));
        }
        at = filledIn.end() - 1;
      } else if (c != '"' || word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
        if (c == '#'
            && (at == 0 || text.charAt(at - 1) == '\n' || text.startsWith(" # ", at - 1))) {
          at = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
        }
      }
    }
    words.remove("");
    return words;
  }

  /** Whether {@link #namedBy} could find anything for the word. */
  public boolean mayName(String word) {
    String base = base(word.endsWith("/") ? directory(word) : word);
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
              byLastWord.get(base),
              from,
              word.contains(".") || word.contains("/") ? FARTHEST : 0,
              path -> true)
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
    return nearest(
        byDirectory.get(name),
        from,
        word.contains("/") ? 1 : 0,
        path -> word.contains("/") || !directory(path).equals(directory(from)));
  }

  /** The files whose path ends as this one does. */
  public Set<String> at(String path, String from) {
    String base = base(path);
    String end = path.contains("/") ? UP_TO_UNKNOWN_DIRECTORY.matcher(path).replaceFirst("") : path;
    if (!base.contains("*") && !KNOWN_PART.matcher(base).find()) {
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
          // A variable is not taken to bring an extension with it.
          String bare = base.contains(".") || base.contains("*") ? "" : "(?!.*\\.[^/]*$)";
          Pattern whole = Pattern.compile("(?s)" + bare + "(.*/)?" + expression(end));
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
    return KNOWN_PART.matcher(one).find()
        && KNOWN_PART.matcher(other).find()
        && (one.equals(other)
            || (isPattern(other) && one.matches(expression(other)))
            || (isPattern(one) && other.matches(expression(one))));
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

  public static boolean isPattern(String name) {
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
