package org.qferry.scripts.files;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.scripts.commands.Counterparts;

/**
 * The little that is kept of a file while a tree is being sorted into pipelines.
 *
 * @param isOld it has an old system's directives, commands or variables
 * @param words those that may name other files
 */
public record FileOutline(
    String location,
    boolean isOld,
    boolean isJob,
    boolean submits,
    boolean isShell,
    Set<String> words) {
  private static final Pattern SUBMIT = Pattern.compile("[qb]sub\\b");
  private static final Pattern OLD_NAME = Pattern.compile("PBS|BSUB|LSB_|LS_SUBCWD|NCPUS");

  public static FileOutline ofData(String location) {
    return new FileOutline(location, false, false, false, false, Set.of());
  }

  public static FileOutline of(PipelineFile file, FileNames names) {
    String raw = file.isText() ? file.source().raw() : "";
    Set<String> words = FileNames.words(raw);
    boolean isOld =
        file.header().isPresent()
            || OLD_NAME.matcher(raw).find()
            || words.stream()
                .anyMatch(
                    word ->
                        Counterparts.BY_NAME.containsKey(
                            word.substring(word.lastIndexOf('/') + 1)));
    words.removeIf(word -> !names.mayName(word));
    return new FileOutline(
        file.location(),
        isOld,
        file.header().isPresent(),
        raw.contains("sub") && SUBMIT.matcher(raw).find(),
        file.language().isShell(),
        Set.copyOf(words));
  }

  /**
   * The files that it names.
   *
   * @param isJob tells the job scripts, which a caller may reach by their directory alone
   */
  public Set<String> named(FileNames names, Predicate<String> isJob) {
    Set<String> named = new TreeSet<>();
    for (String word : words) {
      named.addAll(names.namedBy(word, location));
      if (!isShell) {
        named.addAll(names.importedBy(word, location));
      }
      if (submits) {
        names.inDirectory(word, location).stream().filter(isJob).forEach(named::add);
      }
    }
    named.remove(location);
    return named;
  }
}
