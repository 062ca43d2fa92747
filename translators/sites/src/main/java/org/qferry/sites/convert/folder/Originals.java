package org.qferry.sites.convert.folder;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.qferry.model.Bytes;
import org.qferry.sites.convert.output.NewFile;

/**
 * The files of a folder as convert last wrote them, before any edit. They are packed into a line
 * each, so that grep, sed and diff -r over the folder meet no second slurm.conf. Of a report, which
 * is never merged, there is only the checksum.
 */
final class Originals {
  static final String FILE = ".converted";
  private static final String HEADING =
      "# 1: what qferry convert last wrote here, by which it tells your edits. Keep it with them.";
  private static final Pattern ENTRY = Pattern.compile("([^/.\\t][^/\\t]*)\\t(\\S+)");

  /** More than any file of a site of the largest size. */
  private static final int LARGEST = 1 << 30;

  private final Map<String, Bytes> byName = new TreeMap<>();

  static boolean isReport(String name) {
    return name.equals("report.html") || name.equals("report.json");
  }

  static Originals read(Path file) throws IOException {
    Originals originals = new Originals();
    List<String> lines = Bytes.of(Files.readAllBytes(file)).text().lines().toList();
    try {
      if (lines.isEmpty() || !lines.get(0).equals(HEADING)) {
        throw new IOException("its first line is not convert's");
      }
      for (String line : lines.subList(1, lines.size())) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.matches()) {
          throw new IOException("a line is not convert's");
        }
        try (InputStream packed =
            new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(entry.group(2))))) {
          originals.byName.put(entry.group(1), Bytes.of(packed.readNBytes(LARGEST)));
        }
      }
    } catch (IOException | IllegalArgumentException damage) {
      throw new IOException(
          file + " is damaged, so edits cannot be told; restore it, or give --force to drop them",
          damage);
    }
    return originals;
  }

  static Bytes of(List<NewFile> files) throws IOException {
    StringBuilder text = new StringBuilder(HEADING + "\n");
    for (NewFile file : files) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream packer = new DeflaterOutputStream(packed)) {
        packer.write(kept(file.name(), file.content()).toArray());
      }
      text.append(file.name() + "\t" + Base64.getEncoder().encodeToString(packed.toByteArray()))
          .append('\n');
    }
    return Bytes.of(text.toString());
  }

  Set<String> names() {
    return byName.keySet();
  }

  boolean isUnedited(String name, Bytes content) {
    return kept(name, content).equals(byName.get(name));
  }

  Optional<Bytes> text(String name) {
    return Optional.ofNullable(isReport(name) ? null : byName.get(name));
  }

  private static Bytes kept(String name, Bytes content) {
    try {
      return isReport(name)
          ? Bytes.of(MessageDigest.getInstance("SHA-256").digest(content.toArray()))
          : content;
    } catch (NoSuchAlgorithmException partOfEveryJava) {
      throw new IllegalStateException(partOfEveryJava);
    }
  }
}
