package org.qferry.scripts.tree;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.qferry.output.Batch;
import org.qferry.output.ClaimedFile;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import org.qferry.scripts.pipeline.Pipeline;

/** All the reports of a run. They take their names when they are finished. */
public final class ReportFiles implements TranslationReport, Closeable {
  private static final Pattern USUAL_NAME = Pattern.compile("(?is).*\\.(html?|json)");
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(stdout|stderr|fd/[0-9]+)");

  private final Outputs outputs;
  private final Batch batch;
  private final List<TranslationReport> reports = new ArrayList<>();

  public ReportFiles(Outputs outputs) {
    this.outputs = outputs;
    this.batch = new Batch(outputs, Product.AUDIT);
  }

  /** Whether a file that is there could be what an earlier run left. */
  static boolean mayBeOne(Path file) {
    return USUAL_NAME.matcher(file.toString()).matches() || Product.AUDIT.isOriginOf(file);
  }

  /**
   * @param isRepeatable whether the run could be made again, were the report refused at its end
   */
  public void open(Path file, boolean isRepeatable) throws IOException {
    reports.add(
        TranslationReport.to(file, isStream(file) ? append(file) : draft(file, isRepeatable)));
  }

  private static boolean isStream(Path file) throws IOException {
    return DESCRIPTOR.matcher(file.toString()).matches()
        || (Files.exists(file) && Files.readAttributes(file, BasicFileAttributes.class).isOther());
  }

  private OutputStream append(Path file) throws IOException {
    if (Files.isRegularFile(file)) {
      outputs.requireNoInput(file);
    }
    return new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND));
  }

  private OutputStream draft(Path file, boolean isRepeatable) throws IOException {
    ClaimedFile target = batch.add(file);
    // Only the finished report can show that an unmarked file is the same.
    if (!isRepeatable || !mayBeOne(file)) {
      target.requireReplaceable();
    }
    return target.open();
  }

  @Override
  public void add(FileResult file) throws IOException {
    for (TranslationReport report : reports) {
      report.add(file);
    }
  }

  @Override
  public void add(Pipeline pipeline) {
    reports.forEach(report -> report.add(pipeline));
  }

  @Override
  public void finish(Tally tally) throws IOException {
    for (TranslationReport report : reports) {
      report.finish(tally);
    }
    batch.commit();
  }

  @Override
  public void close() throws IOException {
    batch.close();
  }
}
