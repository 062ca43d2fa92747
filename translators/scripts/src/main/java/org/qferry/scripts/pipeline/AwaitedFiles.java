package org.qferry.scripts.pipeline;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.text.Script;

/**
 * The files for which a pipeline's loops wait. The old systems deliver a job's output at its end,
 * and Slurm makes the file at its start.
 */
final class AwaitedFiles {
  private static final LinePattern WAITS =
      LinePattern.of("\\b(sleep|until)\\b|\\bwhile\\b(?!.*\\bread\\b)", "sleep", "until", "while");
  private static final LinePattern FILE_TEST =
      LinePattern.of(
          "(?:(?:[\\[(!]|\\btest|&&|\\|\\||\\s-[ao])\\s+-[efrs]|(?:[(`!]|\\b(?:if|while|until)\\s)\\s*ls)\\s[^;&|\\])\n]*",
          " -e",
          " -f",
          " -r",
          " -s",
          "ls ");
  private static final Pattern NAME = Pattern.compile("%[Nux]");
  private static final Pattern NUMBER = Pattern.compile("%\\d*[AJajn]");

  private final PipelineScripts pipeline;

  /** Without their directories. */
  private final Set<String> names = new HashSet<>();

  AwaitedFiles(PipelineScripts pipeline, CallGraph graph) {
    this.pipeline = pipeline;
    for (Script script : graph.scripts()) {
      BitSet conditions = new BitSet();
      if (script.find(WAITS).findAny().isPresent()) {
        script.find(FILE_TEST).forEach(test -> conditions.set(test.start(), test.end()));
      }
      script.syntax().commands().stream()
          .flatMap(command -> command.words().stream())
          .filter(word -> conditions.get(word.range().start()))
          .flatMap(word -> patterns(script.value(word)))
          .forEach(names::add);
    }
  }

  boolean includeOutputOf(TranslatedJob job) {
    return !names.isEmpty()
        && job.outputPaths()
            .flatMap(path -> patterns(NAME.matcher(path).replaceAll(FileNames.UNKNOWN)))
            .anyMatch(output -> names.stream().anyMatch(name -> mayBe(name, output)));
  }

  /** The letters of {@code a.out} are no job's number, though {@code a.o$id} may have one. */
  private static boolean mayBe(String name, String output) {
    return Stream.of(name, name.replaceAll("[\\d*" + FileNames.UNKNOWN + "]+(?=\\D*$)", "1"))
        .anyMatch(each -> FileNames.mayBeSame(each, NUMBER.matcher(output).replaceAll("1")));
  }

  /** One of which nothing is known would match any. */
  private Stream<String> patterns(String path) {
    return pipeline.values().of(path).stream()
        .map(value -> value.substring(value.lastIndexOf('/') + 1))
        .flatMap(
            name ->
                Stream.of(pipeline.unknowns().replace(name, any -> FileNames.UNKNOWN))
                    .filter(pattern -> pattern.chars().anyMatch(Character::isLetterOrDigit)));
  }
}
