package org.qferry.local.store;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;

/** One connection to one SQLite file. Transactions are begun and ended in SQL. */
final class Database implements AutoCloseable {
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  private Database(SQLiteConfig config, Path file, String options) throws SQLException {
    config.setGetGeneratedKeys(false);
    // As a URI, so that a "?" in the path is not taken for the start of options.
    connection = config.createConnection("jdbc:sqlite:" + file.toUri() + options);
    // One process owns the file, so WAL needs no shared memory, which NFS cannot give.
    execute("PRAGMA locking_mode = EXCLUSIVE");
  }

  static Database toWrite(Path file) throws SQLException {
    return new Database(new SQLiteConfig(), file, "");
  }

  /**
   * Closing a connection that can write moves the write-ahead log into the file, even a damaged
   * one. This one cannot. It takes no lock either, since an exclusive one needs the right to write.
   */
  static Database toRead(Path file) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    return new Database(config, file, "?vfs=unix-none");
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void update(String sql, Object... values) throws SQLException {
    try {
      prepare(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw discarding(sql, e);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, Object... values)
      throws SQLException, IOException {
    try (ResultSet row = prepare(sql, values).executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (row.next()) {
        rows.add(reader.read(row));
      }
      return rows;
    } catch (SQLException e) {
      throw discarding(sql, e);
    }
  }

  /** The first column of the first row. */
  String value(String sql) throws SQLException, IOException {
    return query(sql, row -> row.getString(1)).stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("no answer to " + sql));
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int at = 0; at < values.length; at++) {
      statement.setObject(at + 1, values[at]);
    }
    return statement;
  }

  /** The driver will not run a statement again after some failures. */
  private SQLException discarding(String sql, SQLException failure) {
    try (PreparedStatement spoilt = prepared.remove(sql)) {
      return failure;
    } catch (SQLException same) {
      return failure;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
