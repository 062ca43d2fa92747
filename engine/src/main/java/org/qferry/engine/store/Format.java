package org.qferry.engine.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The database's tables, and the check that a file is one that this version may write to. */
final class Format {
  static final int VERSION = 1;

  /** "qfry". */
  private static final int APPLICATION_ID = 0x71667279;

  private static final List<String> TABLES =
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
          "CREATE TABLE amendments (site TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT",
          "PRAGMA application_id = " + APPLICATION_ID,
          "PRAGMA user_version = " + VERSION);

  private Format() {}

  /** Makes the tables in a new file. Writes nothing to a file that it refuses. */
  static void prepare(Connection database, Path file) throws SQLException, StoreException {
    try (Statement sql = database.createStatement()) {
      // One process owns the file, so WAL needs no shared memory, which NFS cannot give.
      sql.execute("PRAGMA locking_mode = EXCLUSIVE");
      boolean isNew = value(sql, "SELECT count(*) FROM sqlite_schema").equals("0");
      if (!isNew) {
        check(sql, file);
      }
      sql.execute("PRAGMA journal_mode = WAL");
      // A job's id is printed only once the job would survive a power cut.
      sql.execute("PRAGMA synchronous = FULL");
      database.setAutoCommit(false);
      if (isNew) {
        for (String statement : TABLES) {
          sql.execute(statement);
        }
        database.commit();
      }
    }
  }

  private static void check(Statement sql, Path file) throws SQLException, StoreException {
    if (Integer.parseInt(value(sql, "PRAGMA application_id")) != APPLICATION_ID) {
      throw new StoreException(file, "this is not a qferry database; it was left untouched");
    }
    int version = Integer.parseInt(value(sql, "PRAGMA user_version"));
    if (version > VERSION) {
      throw new StoreException(
          file,
          "a newer qferry wrote this (format %d; this one reads up to %d); it was left untouched"
              .formatted(version, VERSION));
    }
    String verdict = value(sql, "PRAGMA quick_check(1)");
    if (!verdict.equals("ok")) {
      throw new StoreException(
          file, "the database is damaged (" + verdict.strip() + "); it was left untouched");
    }
  }

  private static String value(Statement sql, String query) throws SQLException {
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return row.getString(1);
    }
  }
}
