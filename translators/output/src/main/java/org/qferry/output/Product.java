package org.qferry.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/**
 * What a file of qferry's is. Each carries that and its checksum in an extended attribute, by which
 * a later run knows it for its own and unedited. A list beside the files would turn up among the
 * scripts, and a line inside them would change what users see.
 */
public enum Product {
  SCRIPT,
  AUDIT,
  CONVERSION,
  REHEARSAL,
  ADOPTION,
  VERIFICATION,
  CARRY;

  private static final String ATTRIBUTE = "user:qferry";

  void mark(Path file) {
    try {
      Files.setAttribute(file, ATTRIBUTE, markFor(file));
    } catch (IOException noAttributesHere) {
      // An unmarked file is only harder to replace.
    }
  }

  /** Whether the file was written as this product, and is as it was then. */
  public boolean isUnedited(Path file) {
    try {
      Optional<byte[]> mark = markOn(file);
      return mark.isPresent() && Arrays.equals(mark.get(), markFor(file));
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Whether the file was written as this product, whatever became of it. */
  public boolean isOriginOf(Path file) {
    return markOn(file).filter(mark -> new String(mark, US_ASCII).startsWith(label())).isPresent();
  }

  private static Optional<byte[]> markOn(Path file) {
    try {
      return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          ? Optional.ofNullable((byte[]) Files.readAttributes(file, ATTRIBUTE).get("qferry"))
          : Optional.empty();
    } catch (IOException unmarked) {
      return Optional.empty();
    }
  }

  private String label() {
    return name().toLowerCase(Locale.ROOT) + " ";
  }

  /** Half of a SHA-256, so that the mark fits into the inode and takes no block of its own. */
  private byte[] markFor(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
      return (label() + HexFormat.of().formatHex(digest.digest(), 0, 16)).getBytes(US_ASCII);
    } catch (NoSuchAlgorithmException partOfEveryJava) {
      throw new IllegalStateException(partOfEveryJava);
    }
  }
}
