package org.qferry.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.qferry.model.Bytes;

/** Decides where one run may write. Several threads may use it. */
public final class Outputs {
  private final Inputs inputs;
  private final boolean force;
  private final Map<Path, Path> sources = new ConcurrentHashMap<>();

  /**
   * @param force whether files that are not qferry's own, or were edited, may be replaced
   */
  public Outputs(Inputs inputs, boolean force) {
    this.inputs = inputs;
    this.force = force;
  }

  /** For a file that is made of no one input. */
  public ClaimedFile claim(Path file, Product product) throws IOException {
    return claim(file, product, file);
  }

  /**
   * Takes a name for one result of this run. What is refused here, no option allows.
   *
   * @param source what the result is made of, to be named if another wants the same place
   */
  public ClaimedFile claim(Path file, Product product, Path source) throws IOException {
    Path place = Places.ofFile(file);
    if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
      if (Files.isDirectory(place)) {
        throw new IOException(file + " is a directory");
      }
      requireNoInput(file, place);
      if (Files.exists(place) && !Files.isRegularFile(place)) {
        throw new IOException(file + " is not a regular file");
      }
    }
    Path earlier = sources.putIfAbsent(place, source);
    if (earlier != null) {
      throw new IOException(file + " would be written twice: " + earlier + " has the same name");
    }
    return new ClaimedFile(file, place, product, force);
  }

  /** For a file that is written to and not replaced, such as a pipe. */
  public void requireNoInput(Path file) throws IOException {
    requireNoInput(file, file);
  }

  private void requireNoInput(Path file, Path place) throws IOException {
    Optional<Path> input = inputs.nameOf(place);
    if (input.isPresent()) {
      throw new IOException(
          file
              + (input.get().equals(file) ? " is an input" : " is the input " + input.get())
              + ", and no input is ever replaced");
    }
  }

  /**
   * The one way to change an input. At every moment the file is whole, either old or new, and the
   * old one is kept beside it. The result is the user's own from then on, so it gets no mark.
   *
   * @param suffix of the backup's name; a number follows if that name is taken
   */
  public void replaceKeepingBackup(Path input, Bytes content, String suffix) throws IOException {
    Path file = input.toRealPath();
    if (sources.putIfAbsent(file, input) != null) {
      // It was named twice, and the other name has the same result.
      return;
    }
    try (Scratch old = Scratch.copyOf(file);
        Scratch fresh = Scratch.copyOf(file)) {
      old.sync();
      fresh.rewrite(content);
      Path backup = Path.of(file + suffix);
      for (int number = 1; isTaken(backup, input); number++) {
        backup = Path.of(file + suffix + "." + number);
      }
      old.moveTo(backup);
      fresh.moveTo(file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private boolean isTaken(Path backup, Path input) {
    return Files.exists(backup, LinkOption.NOFOLLOW_LINKS)
        || sources.putIfAbsent(backup, input) != null;
  }
}
