package org.qferry.scripts.files;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ScriptText;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.job.Interpreter;
import org.qferry.scripts.shell.Language;

/** A file as a pipeline's translation sees it. */
public final class PipelineFile {
  private static final Pattern SHELL_NAME =
      Pattern.compile(
          "(?i)(.*/)?(?!.*(make|snake)file$)([^./]*|.*\\.(sh|bash|ksh|zsh|t?csh|pbs|qsub|torque|lsf|bsub|job|j|sub|run|cmd))");
  private static final Pattern DOCUMENT_NAME =
      Pattern.compile("(?is).*\\.(md|markdown|rst|html?|org|tex|adoc|rmd|rd|ipynb)");

  /** Prose and output, unless they start as a job script does. */
  private static final Pattern NOTES_NAME =
      Pattern.compile(
          "(?is)(.*/)?(readme|install|changelog|news|todo|license|\\.git\\w+|\\.\\w+ignore)[^/]*|.*\\.(txt|log|out|err|csv|tsv|[oe][0-9][-.0-9]*)");

  private static final Pattern HINT =
      Pattern.compile("PBS|SUB|LSB_|[qb]sub|qstat|qdel|bjobs|bkill|SBATCH");

  private final String location;
  private final SourceFile original;
  private final SourceFile source;
  private final Predicate<String> isDirectory;
  private final Optional<Diagnostic> fault;
  private final boolean isText;
  private final boolean isSlurm;
  private final Optional<Dialect> header;
  private final Language language;

  /**
   * @param location its absolute path
   * @param isDirectory for a path relative to the file
   */
  public PipelineFile(String location, SourceFile file, Predicate<String> isDirectory) {
    this.location = location;
    this.original = file;
    this.isDirectory = isDirectory;
    boolean isReadable =
        !ScriptText.isBinary(file) && !DOCUMENT_NAME.matcher(file.path()).matches();
    this.fault = fault(file, isReadable);
    boolean isPlain = file.contentStart() == 0 && !ScriptText.hasWindowsLineEnds(file);
    this.source =
        isPlain || !isReadable ? file : new SourceFile(file.path(), ScriptText.runnable(file));
    List<Directive> slurm =
        isReadable && file.raw().contains("#SBATCH")
            ? Directives.inHeader(Dialect.SLURM, source)
            : List.of();
    boolean isSettled =
        slurm.stream()
            .flatMap(each -> each.words().stream())
            .anyMatch(word -> word.text().raw().equals("--ignore-pbs"));
    this.header =
        isReadable && !isSettled && fault.isEmpty() ? mostInHeader(source) : Optional.empty();
    this.isSlurm = header.isEmpty() && !slurm.isEmpty();
    boolean isJob = header.isPresent() || isSlurm;
    this.isText =
        isReadable
            && fault.isEmpty()
            && (isJob || source.namesInterpreter() || !NOTES_NAME.matcher(file.path()).matches());
    boolean isShell =
        isJob || source.namesInterpreter() || SHELL_NAME.matcher(file.path()).matches();
    this.language =
        !isText || !isShell
            ? Language.OTHER
            : file.path().endsWith("csh") && !source.namesInterpreter() && !isJob
                ? Language.CSH
                : Interpreter.likelyIn(source);
  }

  private static Optional<Diagnostic> fault(SourceFile file, boolean isReadable) {
    if (ScriptText.isUtf16(file) && HINT.matcher(file.raw().replace("\0", "")).find()) {
      return Optional.of(ScriptCode.BINARY_FILE.error(file.span(0, 0), ScriptText.whyBinary(file)));
    }
    return isReadable && ScriptText.hasOldMacLineEnds(file) && HINT.matcher(file.raw()).find()
        ? Optional.of(ScriptText.oldMacLineEnds(file).diagnostic())
        : Optional.empty();
  }

  /** A tie goes to the older system. */
  public static Optional<Dialect> mostInHeader(SourceFile script) {
    return Profiles.with(Trait.LEGACY)
        .map(dialect -> Map.entry(dialect, Directives.countInHeader(dialect, script)))
        .filter(count -> count.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  public String location() {
    return location;
  }

  public SourceFile original() {
    return original;
  }

  /** With no byte-order mark, and Unix's line ends. */
  public SourceFile source() {
    return source;
  }

  public boolean isDirectory(String path) {
    return isDirectory.test(path);
  }

  /** Why it cannot be read, if it looks like a script all the same. */
  public Optional<Diagnostic> fault() {
    return fault;
  }

  /** Whether it is a program or its settings, as against data, prose or output. */
  public boolean isText() {
    return isText;
  }

  public boolean isSlurm() {
    return isSlurm;
  }

  /** The old dialect of the directives before its first command. */
  public Optional<Dialect> header() {
    return header;
  }

  public Language language() {
    return language;
  }
}
