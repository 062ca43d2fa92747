package org.qferry.local.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.model.Bytes;

/** Whatever is wrong with a database, no byte of it or of its log changes, and no file is added. */
class RefusedDatabaseTest {
  @TempDir Path directory;
  private Path file;
  private Path log;

  @BeforeEach
  void aDatabaseThatWouldBeUpgraded() throws IOException {
    file = directory.resolve("jobs.db");
    log = directory.resolve("jobs.db-wal");
    try (InputStream saved =
        new GZIPInputStream(getClass().getResourceAsStream("format-1.db.gz"))) {
      Files.copy(saved, file);
    }
  }

  /** Leaves the change in the log, as a server that was killed would. */
  private void changeAndCrash(String sql) throws SQLException, IOException {
    byte[] fileThen;
    byte[] logThen;
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute("PRAGMA locking_mode = EXCLUSIVE");
      statement.execute(sql);
      fileThen = Files.readAllBytes(file);
      logThen = Files.readAllBytes(log);
    }
    assertThat(logThen).isNotEmpty();
    Files.write(file, fileThen);
    Files.write(log, logThen);
  }

  private Map<Path, Bytes> contents() throws IOException {
    Map<Path, Bytes> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path each : files.toList()) {
        contents.put(each, Bytes.of(Files.readAllBytes(each)));
      }
    }
    return contents;
  }

  private void assertRefusedAndUntouched(String words) throws IOException {
    Map<Path, Bytes> before = contents();
    assertThatThrownBy(() -> JobStore.open(file).close())
        .isInstanceOf(StoreException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(words)
        .hasMessageContaining("left untouched");
    Map<Path, Bytes> after = contents();
    assertThat(after.keySet()).isEqualTo(before.keySet());
    assertThat(after.equals(before)).as("the same bytes").isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "PRAGMA user_version = 99 | a newer qferry wrote this (format 99",
        "PRAGMA user_version = 0 | it has no format",
        "PRAGMA application_id = 1 | this is not a qferry database",
        "UPDATE jobs SET json = substr(json, 1, 9) WHERE number = 77 | a record cannot be read",
        "UPDATE jobs SET json = 'null' WHERE number = 77 | damaged",
        "UPDATE amendments SET json = '[' | a record cannot be read",
        "DELETE FROM submissions WHERE number = 77 | has no submission",
        "DELETE FROM counter | damaged",
        "DROP TABLE jobs | damaged"
      })
  void whetherTheChangeIsStillInTheLogOrNot(String change, String words)
      throws IOException, SQLException {
    changeAndCrash(change);
    assertRefusedAndUntouched(words);

    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute("PRAGMA wal_checkpoint");
    }
    assertThat(log).doesNotExist();
    assertRefusedAndUntouched(words);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 50, 4096, 500_000})
  void cutShort(int length) throws IOException, SQLException {
    changeAndCrash("UPDATE counter SET next_number = 1000");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
    assertRefusedAndUntouched("");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 4, 100})
  void withAPageOfNoise(int page) throws IOException, SQLException {
    changeAndCrash("UPDATE counter SET next_number = 1000");
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, page * 4096, (page + 1) * 4096, (byte) 0xA5);
    Files.write(file, bytes);
    assertRefusedAndUntouched("damaged");
  }

  @Test
  void goneButForItsLog() throws IOException, SQLException {
    changeAndCrash("UPDATE counter SET next_number = 1000");
    Files.delete(file);
    assertRefusedAndUntouched("it is missing");
  }
}
