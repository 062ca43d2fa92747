package org.qferry.local.launch;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Keeps, for a while, the output that reached neither its file nor the mail. */
final class Undelivered {
  static final Duration KEPT_FOR = Duration.ofDays(30);
  private static final Duration BETWEEN_PRUNINGS = Duration.ofHours(1);

  private final Path directory;
  private final Clock clock;
  private Instant nextPruning = Instant.MIN;

  Undelivered(Path directory, Clock clock) {
    this.directory = directory;
    this.clock = clock;
  }

  /** Returns a note for each stream that it has kept. Safe to repeat. */
  List<String> keepFrom(Spool spool) throws IOException {
    List<String> notes = new ArrayList<>();
    for (String stream : spool.undelivered()) {
      Path kept = directory.resolve(spool.name() + "." + stream);
      Files.deleteIfExists(kept);
      Files.createLink(kept, spool.directory().resolve(stream));
      // A long job may have written its last line weeks ago.
      Files.setLastModifiedTime(kept, FileTime.from(clock.instant()));
      notes.add("for " + KEPT_FOR.toDays() + " days, the job's " + stream + " is kept in " + kept);
    }
    return notes;
  }

  /** Does nothing if it was done lately. */
  void prune() throws IOException {
    Instant now = clock.instant();
    if (now.isBefore(nextPruning)) {
      return;
    }
    nextPruning = now.plus(BETWEEN_PRUNINGS);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "[0-9]*.std{out,err}")) {
      for (Path file : files) {
        if (Files.getLastModifiedTime(file, LinkOption.NOFOLLOW_LINKS)
            .toInstant()
            .isBefore(now.minus(KEPT_FOR))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
