package org.qferry.local.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.qferry.cluster.format.StoredFormat;
import org.qferry.model.text.ClassResource;

/** The database's tables, and the check that a file is one that this version may write to. */
final class Format {
  /** What each format added to the one before. A released step is never changed. */
  private static final List<List<String>> STEPS =
      List.of(
          List.of(
              "CREATE TABLE counter (next_number INTEGER NOT NULL) STRICT",
              "INSERT INTO counter VALUES (0)",
              "CREATE TABLE submissions (number INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT",
              """
          CREATE TABLE payloads (
            number INTEGER PRIMARY KEY,
            script BLOB NOT NULL,
            environment BLOB NOT NULL, -- entries, each ended by NUL
            followed INTEGER NOT NULL
          ) STRICT""",
              """
          CREATE TABLE jobs (
            number INTEGER NOT NULL,
            element INTEGER NOT NULL, -- -1 outside an array
            json TEXT NOT NULL,
            PRIMARY KEY (number, element)
          ) STRICT, WITHOUT ROWID""",
              "CREATE TABLE history (number INTEGER NOT NULL, element INTEGER NOT NULL, json TEXT NOT NULL) STRICT",
              "CREATE INDEX history_by_job ON history (number, element)",
              "CREATE TABLE amendments (site TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT"),
          List.of(
              """
          CREATE TABLE purged (
            number INTEGER NOT NULL,
            element INTEGER NOT NULL,
            PRIMARY KEY (number, element)
          ) STRICT, WITHOUT ROWID""",
              """
          CREATE TABLE usage (
            start INTEGER NOT NULL, -- of a fairshare window, in seconds since the epoch
            party TEXT NOT NULL, -- JSON
            use REAL NOT NULL,
            PRIMARY KEY (start, party)
          ) STRICT, WITHOUT ROWID"""));

  static final StoredFormat JSON =
      new StoredFormat(ClassResource.read(Format.class, "stored.txt").text());

  static final int VERSION = STEPS.size();

  /** "qfry". */
  private static final int APPLICATION_ID = 0x71667279;

  private Format() {}

  /** Makes it whole or not at all, so that an empty file can only be a damaged one. */
  static void create(Path file) throws IOException, SQLException {
    Path log = Path.of(file + "-wal");
    if (Files.exists(log)) {
      throw damaged(file, "it is missing, though " + log.getFileName() + " is there");
    }
    Path draft = Path.of(file + ".new");
    Files.deleteIfExists(draft);
    // It holds every user's script and environment. SQLite gives its log the same mode.
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (Database database = Database.toWrite(draft)) {
      database.execute("PRAGMA journal_mode = MEMORY");
      database.execute("PRAGMA application_id = " + APPLICATION_ID);
      upgrade(database, 0);
      // Here, since the change itself is not logged.
      database.execute("PRAGMA journal_mode = WAL");
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel directory =
        FileChannel.open(file.toAbsolutePath().resolve("..").normalize())) {
      directory.force(true);
    }
  }

  /** Returns the file's format. */
  static int check(Database database, Path file) throws SQLException, IOException {
    if (Integer.parseInt(database.value("PRAGMA application_id")) != APPLICATION_ID) {
      throw new StoreException(file, "this is not a qferry database; it was left untouched");
    }
    int version = Integer.parseInt(database.value("PRAGMA user_version"));
    if (version > VERSION) {
      throw new StoreException(
          file,
          "a newer qferry wrote this (format %d; this one reads up to %d); it was left untouched"
              .formatted(version, VERSION));
    }
    String verdict = version < 1 ? "it has no format" : database.value("PRAGMA quick_check(1)");
    if (!verdict.equals("ok")) {
      throw damaged(file, verdict);
    }
    return version;
  }

  static StoreException damaged(Path file, String how) {
    return new StoreException(
        file,
        "the database is damaged (%s); it was left untouched. Restore it from a backup, or move %s* aside to start with no jobs"
            .formatted(how.strip().replace('\n', ' '), file.getFileName()));
  }

  /** For a file that has passed {@link #check}. */
  static void prepareToWrite(Database database, int version) throws SQLException {
    database.execute("PRAGMA journal_mode = WAL");
    // A job's id is printed only once the job would survive a power cut.
    database.execute("PRAGMA synchronous = FULL");
    // The log grows to the size of the largest commit, and would otherwise stay so.
    database.execute("PRAGMA journal_size_limit = " + (8 << 20));
    if (version < VERSION) {
      upgrade(database, version);
    }
  }

  private static void upgrade(Database database, int from) throws SQLException {
    database.execute("BEGIN");
    for (List<String> step : STEPS.subList(from, VERSION)) {
      for (String statement : step) {
        database.execute(statement);
      }
    }
    database.execute("PRAGMA user_version = " + VERSION);
    database.execute("COMMIT");
  }
}
