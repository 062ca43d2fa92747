package org.qferry.output;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Files that belong together, and are written all or none. */
public final class Batch implements Closeable {
  private final Outputs outputs;
  private final Product product;
  private final List<ClaimedFile> targets = new ArrayList<>();
  private final Map<ClaimedFile, Scratch> replaced = new HashMap<>();

  public Batch(Outputs outputs, Product product) {
    this.outputs = outputs;
    this.product = product;
  }

  /** The caller writes to it, and leaves the rest to the batch. */
  public ClaimedFile add(Path file) throws IOException {
    ClaimedFile target = outputs.claim(file, product);
    targets.add(target);
    return target;
  }

  public void commit() throws IOException {
    for (ClaimedFile target : targets) {
      target.finish();
      if (Files.exists(target.place(), LinkOption.NOFOLLOW_LINKS)) {
        replaced.put(target, Scratch.copyOf(target.place()));
      }
    }
    int done = 0;
    try {
      for (; done < targets.size(); done++) {
        targets.get(done).install();
      }
    } catch (IOException fault) {
      for (ClaimedFile target : targets.subList(0, done)) {
        undo(target);
      }
      throw fault;
    }
  }

  private void undo(ClaimedFile target) throws IOException {
    Scratch old = replaced.get(target);
    if (old == null) {
      Files.delete(target.place());
    } else {
      old.moveTo(target.place(), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  @Override
  public void close() throws IOException {
    for (Scratch old : replaced.values()) {
      old.close();
    }
    for (ClaimedFile target : targets) {
      target.close();
    }
  }
}
