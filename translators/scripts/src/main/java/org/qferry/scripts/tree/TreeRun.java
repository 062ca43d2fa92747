package org.qferry.scripts.tree;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.dialects.ScriptFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.Translator;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.Translation;

/** Translates many files on all cores, and hands the results on in order, holding few at a time. */
public final class TreeRun {
  private static final int FILES_IN_A_BATCH = 16;

  private final Translator translator;
  private final Destination destination;

  public TreeRun(Translator translator, Destination destination) {
    this.translator = translator;
    this.destination = destination;
  }

  public void run(List<Found> files, Consumer<FileResult> listener) {
    int threads = Math.min(8, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      Deque<CompletableFuture<List<FileResult>>> batches = new ArrayDeque<>();
      for (int from = 0; from < files.size() || !batches.isEmpty(); ) {
        if (from < files.size() && batches.size() < 2 * threads) {
          List<Found> batch = files.subList(from, Math.min(files.size(), from + FILES_IN_A_BATCH));
          batches.add(
              CompletableFuture.supplyAsync(
                  () -> batch.stream().map(this::translate).toList(), pool));
          from += batch.size();
        } else {
          batches.remove().join().forEach(listener);
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** Whatever goes wrong with one file is that file's error, and stops no other. */
  private FileResult translate(Found file) {
    String path = file.path().toString();
    try {
      Optional<SourceFile> script = file.load();
      if (script.isEmpty()) {
        return new FileResult(path, Bytes.EMPTY, Translation.skipped(List.of()));
      }
      Translation translation = translator.translate(script.get(), file.directories());
      boolean isNeeded = translation.result().isPresent();
      return new FileResult(
          path,
          isNeeded ? script.get().bytes() : Bytes.EMPTY,
          saved(file, script.get().bytes(), translation));
    } catch (IOException fault) {
      return new FileResult(
          path, Bytes.EMPTY, Translation.refused(List.of(ScriptFiles.unreadable(path, fault))));
    } catch (RuntimeException | StackOverflowError fault) {
      Diagnostic failure =
          TranslateCode.NOT_WRITTEN.error(new Origin.WholeFile(path), Failures.describe(fault));
      return new FileResult(path, Bytes.EMPTY, Translation.refused(List.of(failure)));
    }
  }

  private Translation saved(Found file, Bytes original, Translation translation) {
    try {
      if (translation.result().isPresent()) {
        destination.save(file, original, translation.result().get());
      }
      return translation;
    } catch (IOException fault) {
      Diagnostic failure =
          TranslateCode.NOT_WRITTEN.error(
              new Origin.WholeFile(file.path().toString()),
              "the result cannot be saved: " + Failures.describe(fault));
      return Translation.refused(
          Stream.concat(translation.diagnostics().stream(), Stream.of(failure)).toList());
    }
  }
}
