package org.qferry.sites.convert.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.output.Batch;
import org.qferry.output.ClaimedFile;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import org.qferry.sites.convert.output.NewFile;

/**
 * The folder that convert writes to, with whatever an earlier conversion and the admin put there.
 */
public final class ConvertedFolder {
  private final Path directory;
  private final boolean dropsEdits;
  private final Originals originals;
  private final Optional<FolderWithoutOriginals> earlier;
  private final List<String> merged = new ArrayList<>();
  private final List<Diagnostic> findings = new ArrayList<>();

  /**
   * @param dropsEdits whether edited files, and those of others, are simply replaced
   */
  public ConvertedFolder(Path directory, boolean dropsEdits) throws IOException {
    this.directory = directory;
    this.dropsEdits = dropsEdits;
    Path record = directory.resolve(Originals.FILE);
    boolean hasRecord = Files.isRegularFile(record);
    originals = hasRecord ? readOriginals(record) : new Originals();
    earlier = hasRecord ? Optional.empty() : FolderWithoutOriginals.in(directory);
  }

  private Originals readOriginals(Path record) throws IOException {
    try {
      return Originals.read(record);
    } catch (IOException damaged) {
      if (dropsEdits) {
        return new Originals();
      }
      throw damaged;
    }
  }

  /** Whether an earlier conversion wrote a file of this name here. */
  public boolean holds(String name) {
    return earlierNames().contains(name);
  }

  private Set<String> earlierNames() {
    return earlier.map(FolderWithoutOriginals::names).orElse(originals.names());
  }

  /** Writes all of the files or none, and then removes those that the site no longer needs. */
  public void write(List<NewFile> files, Inputs inputs) throws IOException {
    Outputs outputs = new Outputs(inputs, dropsEdits);
    Set<String> leftOver = new TreeSet<>(earlierNames());
    try (Batch batch = new Batch(outputs, Product.CONVERSION)) {
      if (earlier.isPresent()) {
        findings.add(earlier.get().keepCopies(batch));
      }
      for (NewFile file : files) {
        leftOver.remove(file.name());
        write(file, batch.add(directory.resolve(file.name())).asProgram(file.isProgram()));
      }
      // Last, so that the merge is done again if this run is killed before it.
      ClaimedFile record = batch.add(directory.resolve(Originals.FILE));
      if (!originals.names().isEmpty()) {
        present(Originals.FILE).ifPresent(record::inPlaceOf);
      }
      record.write(Originals.of(files));
      for (String name : leftOver) {
        outputs.requireNoInput(directory.resolve(name));
      }
      batch.commit();
    }
    for (String name : leftOver) {
      remove(name);
    }
  }

  private void write(NewFile file, ClaimedFile target) throws IOException {
    String name = file.name();
    Optional<Bytes> present = present(name).filter(unused -> holds(name) && !dropsEdits);
    Bytes content = file.content();
    if (present.isPresent()) {
      Optional<Bytes> base = originals.text(name);
      if (earlier.isPresent()) {
        content = take(earlier.get().carryEdits(name, present.get(), content), file, target);
        target.inPlaceOf(present.get());
      } else if (originals.isUnedited(name, present.get())) {
        target.inPlaceOf(present.get());
      } else if (base.isPresent()) {
        Path path = directory.resolve(name);
        content = take(EditedFile.merge(path, base.get(), present.get(), content), file, target);
        target.inPlaceOf(present.get());
      }
    }
    target.write(content);
  }

  private Bytes take(EditedFile edited, NewFile file, ClaimedFile target) {
    findings.addAll(edited.findings());
    if (!edited.content().equals(file.content())) {
      merged.add(file.name());
      target.asEdited();
    }
    return edited.content();
  }

  private void remove(String name) throws IOException {
    Optional<Bytes> present = present(name);
    if (present.isEmpty()) {
      return;
    }
    if (originals.isUnedited(name, present.get())
        || (earlier.isPresent() && !earlier.get().mayBeEdited(name))) {
      Files.delete(directory.resolve(name));
    } else {
      findings.add(
          SiteCode.EDIT_CONFLICT
              .error(
                  new Origin.WholeFile(directory.resolve(name).toString()),
                  "you edited it, and the site no longer needs it")
              .withRemedy("It is kept, but install-slurm.sh no longer installs it."));
    }
  }

  /** A link is never written through, so it is in the way like another's file. */
  private Optional<Bytes> present(String name) throws IOException {
    Path file = directory.resolve(name);
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        ? Optional.of(Bytes.of(Files.readAllBytes(file)))
        : Optional.empty();
  }

  /** The names of the files that were written with the admin's edits in them. */
  public List<String> merged() {
    return List.copyOf(merged);
  }

  public List<Diagnostic> findings() {
    return List.copyOf(findings);
  }
}
