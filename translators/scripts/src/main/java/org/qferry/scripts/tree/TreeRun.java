package org.qferry.scripts.tree;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.ScriptFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.source.Origin;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.files.FileOutline;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.files.PipelineGroups;
import org.qferry.scripts.pipeline.Pipeline;

/**
 * Translates many files on all cores. It reads them twice, first to sort them into pipelines, so
 * that it holds only a few pipelines' texts at a time. The results are handed on in order.
 */
public final class TreeRun {
  private static final int IN_A_BATCH = 16;

  /** Is told of each pipeline's files, and then of the pipeline. */
  public interface Listener {
    void add(FileResult file);

    void add(Pipeline pipeline);
  }

  private record Done(List<FileResult> files, Optional<Pipeline> pipeline) {}

  private final TranslateOptions choices;
  private final Destination destination;
  private final boolean isNamedAlone;

  /**
   * @param isNamedAlone the user gave one script
   */
  public TreeRun(TranslateOptions choices, Destination destination, boolean isNamedAlone) {
    this.choices = choices;
    this.destination = destination;
    this.isNamedAlone = isNamedAlone;
  }

  public void run(List<Found> files, Listener listener) {
    Map<String, List<Found>> namesOf = new LinkedHashMap<>();
    Map<String, String> locations = new HashMap<>();
    for (Found file : files) {
      String location = file.location();
      locations.put(file.ownLocation(), location);
      namesOf.computeIfAbsent(location, any -> new ArrayList<>()).add(file);
    }
    FileNames names = new FileNames(locations, destination.keepsPaths());
    List<FileOutline> outlines = new ArrayList<>();
    inOrder(
        List.copyOf(namesOf.values()),
        same -> outline(same.get(0), names, files.size()),
        outlines::add);
    inOrder(
        PipelineGroups.of(outlines, names),
        group ->
            translate(
                group.stream().map(location -> requireNonNull(namesOf.get(location))).toList(),
                names),
        done -> {
          done.files.forEach(listener::add);
          done.pipeline.ifPresent(listener::add);
        });
  }

  private static <T, R> void inOrder(List<T> all, Function<T, R> work, Consumer<R> listener) {
    int threads = Math.min(8, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      Deque<CompletableFuture<List<R>>> batches = new ArrayDeque<>();
      for (int from = 0; from < all.size() || !batches.isEmpty(); ) {
        if (from < all.size() && batches.size() < 2 * threads) {
          List<T> batch = all.subList(from, Math.min(all.size(), from + IN_A_BATCH));
          batches.add(CompletableFuture.supplyAsync(() -> batch.stream().map(work).toList(), pool));
          from += batch.size();
        } else {
          batches.remove().join().forEach(listener);
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static FileOutline outline(Found file, FileNames names, int count) {
    try {
      // A pipe can be read only once.
      Optional<PipelineFile> loaded =
          count > 1 && Files.isRegularFile(file.path()) ? load(file) : Optional.empty();
      return loaded
          .map(text -> FileOutline.of(text, names))
          .orElseGet(() -> FileOutline.ofData(file.location()));
    } catch (IOException | RuntimeException | StackOverflowError reportedWhenItIsReadAgain) {
      return FileOutline.ofData(file.location());
    }
  }

  private static Optional<PipelineFile> load(Found file) throws IOException {
    return file.load().map(text -> new PipelineFile(file.location(), text, file.directories()));
  }

  /**
   * Whatever goes wrong with one pipeline is its error, and stops no other.
   *
   * @param group each file under all its names
   */
  private Done translate(List<List<Found>> group, FileNames names) {
    List<PipelineFile> texts = new ArrayList<>();
    try {
      for (List<Found> same : group) {
        load(same.stream()
                .filter(file -> file.kind() != Found.Kind.INNER_LINK)
                .findFirst()
                .orElse(same.get(0)))
            .ifPresent(texts::add);
      }
      if (texts.size() < group.size()) {
        Done data = each(group, file -> saved(file, Bytes.EMPTY, Translation.skipped(List.of())));
        return group.get(0).get(0).kind() == Found.Kind.EMPTY_DIRECTORY
                && data.files.get(0).translation().diagnostics().isEmpty()
            ? new Done(List.of(), Optional.empty())
            : data;
      }
      Pipeline pipeline = Pipeline.translate(texts, names, isNamedAlone, choices);
      List<FileResult> results = new ArrayList<>();
      for (int i = 0; i < group.size(); i++) {
        for (Found file : group.get(i)) {
          results.add(saved(file, texts.get(i).original().bytes(), pipeline.translations().get(i)));
        }
      }
      return new Done(results, Optional.of(pipeline));
    } catch (IOException fault) {
      return each(
          group,
          file -> failed(file, List.of(ScriptFiles.unreadable(file.path().toString(), fault))));
    } catch (RuntimeException | StackOverflowError fault) {
      return each(group, file -> failed(file, List.of(notWritten(file, Failures.describe(fault)))));
    }
  }

  private static Done each(List<List<Found>> group, Function<Found, FileResult> result) {
    return new Done(group.stream().flatMap(List::stream).map(result).toList(), Optional.empty());
  }

  private FileResult saved(Found file, Bytes original, Translation translation) {
    try {
      if (translation.result().isPresent()) {
        destination.save(file, original, translation.result().get());
      } else if (translation.outcome() == Outcome.SKIPPED) {
        destination.keep(file);
      }
      return new FileResult(
          file.path().toString(),
          translation.result().isPresent() ? original : Bytes.EMPTY,
          translation);
    } catch (IOException fault) {
      Diagnostic failure =
          notWritten(file, "the result cannot be saved: " + Failures.describe(fault));
      return failed(
          file, Stream.concat(translation.diagnostics().stream(), Stream.of(failure)).toList());
    }
  }

  private static Diagnostic notWritten(Found file, String cause) {
    return TranslateCode.NOT_WRITTEN.error(new Origin.WholeFile(file.path().toString()), cause);
  }

  private static FileResult failed(Found file, List<Diagnostic> findings) {
    return new FileResult(file.path().toString(), Bytes.EMPTY, Translation.refused(findings));
  }
}
