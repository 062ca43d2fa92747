package org.qferry.server.usage;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.qferry.cluster.usage.Usage;
import org.qferry.cluster.usage.UsageRecords;
import org.qferry.model.Bytes;

/** A server's stored counts. Only its own account can read them, since they name users' files. */
final class UsageFolder {
  static final int WEEKS_KEPT = 104;
  private static final System.Logger LOG = System.getLogger(UsageFolder.class.getName());

  private final Path home;
  private final String host;

  UsageFolder(Path home, String host) {
    this.home = home;
    this.host = host;
  }

  void add(LocalDate week, List<Usage> fresh) throws IOException {
    Path folder = home.resolve(UsageRecords.FOLDER);
    if (!Files.isDirectory(folder)) {
      // Not its parents: a home that was removed stays so.
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    Path file = UsageRecords.fileOf(home, week);
    UsageRecords before = new UsageRecords();
    if (Files.exists(file)) {
      read(file, before, usage -> true);
    }
    WeeklyCounts counts = new WeeklyCounts();
    before.total().forEach(counts::add);
    fresh.forEach(counts::add);

    // It keeps its name if the host gets another, so that an earlier export is not counted again.
    String server = before.servers().stream().findFirst().orElse(host + ":" + home);
    UsageRecords after = new UsageRecords();
    counts.all().forEach(usage -> after.put(UsageRecords.field(server, 1000), usage));
    Path draft = folder.resolve("draft");
    Files.write(draft, Bytes.of(after.text()).toArray());
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);

    List<Path> files = UsageRecords.filesIn(home);
    for (Path old : files.subList(0, Math.max(0, files.size() - WEEKS_KEPT))) {
      Files.delete(old);
    }
  }

  void print(Predicate<Usage> wanted, Consumer<String> out) throws IOException {
    for (Path file : UsageRecords.filesIn(home)) {
      UsageRecords week = new UsageRecords();
      read(file, week, wanted);
      out.accept(week.text());
    }
  }

  /** A crash may leave a file cut short. Counting goes on from the lines that are whole. */
  private static void read(Path file, UsageRecords into, Predicate<Usage> wanted)
      throws IOException {
    String text = Bytes.of(Files.readAllBytes(file)).text();
    try {
      into.read(file.toString(), text, wanted);
    } catch (IOException damage) {
      LOG.log(Level.WARNING, damage.getMessage());
    }
  }
}
