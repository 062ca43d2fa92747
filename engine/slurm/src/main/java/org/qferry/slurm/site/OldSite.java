package org.qferry.slurm.site;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.SiteSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.model.source.SourceFile;
import org.qferry.slurm.policy.Converted;

/** The old site's files, as they were when last read. */
public final class OldSite {
  private final SiteSource source;
  private List<SourceFile> files;
  private List<String> lastCommands = List.of();
  private @Nullable Converted last;

  public OldSite(SiteSource source) throws IOException {
    this.source = source;
    files = readAgain();
  }

  public String name() {
    return source.name();
  }

  public synchronized List<SourceFile> files() {
    return files;
  }

  /** Fails with the findings if they have errors. Nothing is kept. */
  public List<SourceFile> readAgain() throws IOException {
    source.read(List.of());
    SiteFiles found = SiteReader.read(Path.of(source.name())).files();
    return found.all().stream().filter(found::wasRead).toList();
  }

  public synchronized void keep(List<SourceFile> read) {
    files = read;
    last = null;
  }

  /**
   * @param commands of qmgr, to be read after the files
   */
  public synchronized Converted converted(List<String> commands) throws IOException {
    if (last == null || !commands.equals(lastCommands)) {
      last = Converted.of(SiteReader.of(files, commands));
      lastCommands = commands;
    }
    return last;
  }
}
