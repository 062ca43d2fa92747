package org.qferry.sites.convert.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.qferry.output.Batch;

/** Puts a site's files into a directory. */
public final class OutputDirectory {
  private OutputDirectory() {}

  /** They appear when the batch is committed. */
  public static void write(Batch batch, Path directory, List<NewFile> files) throws IOException {
    for (NewFile file : files) {
      batch.add(directory.resolve(file.name())).asProgram(file.isProgram()).write(file.content());
    }
  }
}
