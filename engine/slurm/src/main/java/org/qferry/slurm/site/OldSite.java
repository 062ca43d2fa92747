package org.qferry.slurm.site;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.cluster.SiteSource;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;

/**
 * The old site's files, and the qmgr commands that its managers have given since. Those are kept in
 * the server's home, as a JSON list for each site.
 */
public final class OldSite {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final TypeReference<Map<String, List<String>>> BY_SITE = new TypeReference<>() {};

  private final SiteSource source;
  private final Path store;
  private final Map<String, List<String>> commands = new TreeMap<>();
  private volatile Site site;

  public OldSite(SiteSource source, Path home) throws IOException {
    this.source = source;
    this.store = home.resolve("site-commands.json");
    if (Files.exists(store)) {
      commands.putAll(JSON.readValue(store.toFile(), BY_SITE));
    }
    site = source.read(with(List.of()));
  }

  public Site site() {
    return site;
  }

  /** Reads them afresh, with more commands. Nothing is kept. */
  public synchronized Site read(List<String> more) throws RefusedException {
    try {
      return source.read(with(more));
    } catch (IOException e) {
      throw new RefusedException(new Refusal.Unavailable(Failures.describe(e)));
    }
  }

  public synchronized void keep(Site read, List<String> more) throws IOException {
    if (!more.isEmpty()) {
      commands.put(source.name(), with(more));
      Path draft = Files.createTempFile(store.getParent(), "site-commands", ".new");
      JSON.writeValue(draft.toFile(), commands);
      Files.move(draft, store, StandardCopyOption.ATOMIC_MOVE);
    }
    site = read;
  }

  private List<String> with(List<String> more) {
    return Stream.concat(commands.getOrDefault(source.name(), List.of()).stream(), more.stream())
        .toList();
  }
}
