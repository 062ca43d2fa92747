package org.qferry.slurm.admin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A JSON file of the server's home that holds something for each site, by the site's name. */
public record SavedBySite<T>(Path file, TypeReference<TreeMap<String, T>> type) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The commands of qmgr that an earlier release kept, and that Slurm has yet to be given. */
  public static SavedBySite<List<String>> commands(Path home) {
    return new SavedBySite<>(
        home.resolve("site-commands.json"), new TypeReference<TreeMap<String, List<String>>>() {});
  }

  /** The old files, by path, as they were when their changes last went to Slurm. */
  public static SavedBySite<Map<String, String>> files(Path home) {
    return new SavedBySite<>(
        home.resolve("site-files.json"),
        new TypeReference<TreeMap<String, Map<String, String>>>() {});
  }

  public Optional<T> get(String site) throws IOException {
    return Optional.ofNullable(all().get(site));
  }

  public void put(String site, Optional<T> value) throws IOException {
    Map<String, T> all = all();
    all.compute(site, (name, old) -> value.orElse(null));
    if (all.isEmpty()) {
      Files.deleteIfExists(file);
      return;
    }
    Path draft = Files.createTempFile(file.resolveSibling("."), "site", ".new");
    try {
      JSON.writeValue(draft.toFile(), all);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Map<String, T> all() throws IOException {
    try {
      return Files.exists(file) ? JSON.readValue(file.toFile(), type) : new TreeMap<>();
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is damaged: " + e.getOriginalMessage(), e);
    }
  }
}
