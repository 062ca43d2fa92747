package org.qferry.output;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Failures;

/**
 * A file that a run has claimed. It is written under another name, and takes its own in one step,
 * so a link that is there is replaced and never written through. Closing it discards what was not
 * committed.
 */
public final class ClaimedFile implements Closeable {
  private static final Set<PosixFilePermission> AS_THE_UMASK_ALLOWS =
      PosixFilePermissions.fromString("rw-rw-rw-");

  private final Path name;
  private final Path place;
  private final Product product;
  private final boolean force;
  private final Scratch draft;
  private Optional<Set<PosixFilePermission>> mode = Optional.empty();
  private boolean isProgram;
  private boolean isEdited;
  private Optional<Bytes> replaceable = Optional.empty();
  private @Nullable OutputStream stream;

  ClaimedFile(Path name, Path place, Product product, boolean force) {
    this.name = name;
    this.place = place;
    this.product = product;
    this.force = force;
    this.draft = new Scratch(place);
  }

  /** Otherwise it keeps the mode of the file that it replaces, or gets the usual one. */
  public ClaimedFile withMode(Set<PosixFilePermission> permissions) {
    mode = Optional.of(permissions);
    return this;
  }

  public ClaimedFile asProgram(boolean executable) {
    isProgram = executable;
    return this;
  }

  /** The file that is there may be replaced, as long as it holds just this. */
  public ClaimedFile inPlaceOf(Bytes present) {
    replaceable = Optional.of(present);
    return this;
  }

  /** It holds the user's work too, so no later run is to take it for qferry's own. */
  public ClaimedFile asEdited() {
    isEdited = true;
    return this;
  }

  /** Refuses now what {@link #commit} would refuse unless the new bytes were those of the old. */
  public void requireReplaceable() throws IOException {
    if (!isReplaceable()) {
      throw inTheWay();
    }
  }

  /** Missing directories are made. The caller need not close the stream. */
  public OutputStream open() throws IOException {
    if (mode.isEmpty() && Files.isRegularFile(place, LinkOption.NOFOLLOW_LINKS)) {
      mode = Optional.of(Files.getPosixFilePermissions(place));
    }
    try {
      Path directory = requireNonNull(place.getParent());
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      // Private from the start, so that a private script is never readable by others.
      stream =
          new BufferedOutputStream(
              Channels.newOutputStream(
                  Files.newByteChannel(
                      draft.path(),
                      Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                      PosixFilePermissions.asFileAttribute(
                          mode.isPresent() ? Scratch.PRIVATE : AS_THE_UMASK_ALLOWS))));
      return stream;
    } catch (FileSystemException fault) {
      throw underItsName(fault);
    }
  }

  public ClaimedFile write(Bytes content) throws IOException {
    open().write(content.toArray());
    return this;
  }

  public void commit() throws IOException {
    finish();
    install();
  }

  /** Everything that can be refused, and nothing that shows. */
  void finish() throws IOException {
    requireNonNull(stream).close();
    if (!isReplaceable() && !holdsTheSame()) {
      throw inTheWay();
    }
    if (!isEdited) {
      product.mark(draft.path());
    }
    if (mode.isPresent()) {
      Files.setPosixFilePermissions(draft.path(), mode.get());
    }
    if (isProgram && !draft.path().toFile().setExecutable(true, false)) {
      throw new IOException("cannot make " + name + " executable");
    }
  }

  void install() throws IOException {
    try {
      draft.moveTo(place, StandardCopyOption.ATOMIC_MOVE);
    } catch (FileSystemException fault) {
      throw underItsName(fault);
    }
  }

  Path place() {
    return place;
  }

  @Override
  public void close() throws IOException {
    try (draft) {
      if (stream != null) {
        stream.close();
      }
    }
  }

  private boolean isReplaceable() throws IOException {
    return force
        || !Files.exists(place, LinkOption.NOFOLLOW_LINKS)
        || (replaceable.isPresent()
            ? replaceable.get().equals(Bytes.of(Files.readAllBytes(place)))
            : product.isUnedited(place));
  }

  private boolean holdsTheSame() throws IOException {
    return Files.isRegularFile(place, LinkOption.NOFOLLOW_LINKS)
        && Files.isReadable(place)
        && Files.mismatch(place, draft.path()) < 0;
  }

  private IOException inTheWay() {
    String cause =
        Files.isSymbolicLink(place)
            ? "is a symbolic link"
            : product.isOriginOf(place)
                ? "was edited after qferry wrote it"
                : "is not known as an unedited result of this command";
    return new IOException(name + " exists, and " + cause + "; give --force to replace it");
  }

  private IOException underItsName(FileSystemException fault) {
    return new FileSystemException(name.toString(), null, Failures.cause(fault));
  }
}
