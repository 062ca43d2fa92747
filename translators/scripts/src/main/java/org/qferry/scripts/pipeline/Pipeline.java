package org.qferry.scripts.pipeline;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.files.PipelineFile;

/**
 * What became of some files that submit, source, generate or run each other.
 *
 * @param translations one for each of {@code paths}
 * @param calls how many calls of qsub and bsub the shell scripts have
 */
public record Pipeline(
    List<String> paths,
    List<Translation> translations,
    List<Link> links,
    int calls,
    int rewrittenCalls) {

  /** What one file does with another. */
  public record Link(String from, String to, Kind kind) {
    /** The closest first. */
    public enum Kind {
      SUBMITS,
      RUNS,
      NAMES;

      public String id() {
        return name().toLowerCase(Locale.ROOT);
      }
    }
  }

  /**
   * @param isNamedAlone it is the one script that the user gave
   */
  public static Pipeline translate(
      List<PipelineFile> files, FileNames names, boolean isNamedAlone, TranslateOptions choices) {
    PipelineScripts scripts = new PipelineScripts(files, names);
    CallGraph graph = new CallGraph(scripts, choices.dialect(), isNamedAlone);
    PipelineRewrite rewrite = new PipelineRewrite(scripts, graph, choices);
    rewrite.run();
    List<OldCall> submitting =
        graph.calls().stream()
            .filter(call -> call.submits().isPresent() && call.script().file().language().isShell())
            .toList();
    return new Pipeline(
        files.stream().map(file -> file.source().path()).toList(),
        files.stream().map(rewrite::translationOf).toList(),
        graph.uses().links(),
        submitting.size(),
        (int) submitting.stream().filter(rewrite::isRewritten).count());
  }

  public boolean isMoreThanAScript() {
    return paths.size() > 1 || calls > 0;
  }

  /** The first file that no other leads to. */
  public String name() {
    Set<String> reached =
        links.stream()
            .filter(link -> !link.from.equals(link.to))
            .map(Link::to)
            .collect(Collectors.toSet());
    return paths.stream().filter(path -> !reached.contains(path)).findFirst().orElse(paths.get(0));
  }

  /**
   * Exact only if no file has a warning, and left if there are warnings and no file has changed.
   */
  public Outcome verdict() {
    Set<Outcome> outcomes =
        translations.stream().map(Translation::outcome).collect(Collectors.toSet());
    boolean isChanged = outcomes.contains(Outcome.EXACT) || outcomes.contains(Outcome.APPROXIMATE);
    return switch (Diagnostic.exitStatus(
        translations.stream().flatMap(each -> each.diagnostics().stream()).toList())) {
      case 0 ->
          isChanged
              ? Outcome.EXACT
              : outcomes.contains(Outcome.ALREADY_SLURM) ? Outcome.ALREADY_SLURM : Outcome.SKIPPED;
      case 1 -> isChanged ? Outcome.APPROXIMATE : Outcome.LEFT;
      default -> Outcome.REFUSED;
    };
  }
}
