package org.qferry.engine.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.qferry.engine.scheduler.Decision;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Submission;
import org.sqlite.SQLiteConfig;

/** Keeps every job that the scheduler knows. Safe to call from many threads. */
public final class JobStore implements AutoCloseable {
  private final Path file;
  private final Connection database;

  /** All that the scheduler needs to carry on. */
  public record Contents(long nextNumber, List<Job> jobs) {}

  /** A job, less what its row's key and its submission say. */
  private record Progress(
      JobState state, Set<Job.Hold> holds, long rank, int starts, OptionalLong priority) {}

  private JobStore(Path file, Connection database) {
    this.file = file;
    this.database = database;
  }

  public static JobStore open(Path file) throws IOException {
    if (!Files.exists(file)) {
      // It holds every user's script and environment. SQLite gives its journal the same mode.
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    try {
      // As a URI, so that a "?" in the path is not taken for the start of options.
      Connection database = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
      try {
        Format.prepare(database, file);
        return new JobStore(file, database);
      } catch (SQLException | StoreException e) {
        database.close();
        throw e;
      }
    } catch (SQLException e) {
      throw new StoreException(file, "cannot open the database, which was left untouched", e);
    }
  }

  public synchronized Contents load() throws StoreException {
    try {
      Map<Long, Submission> submissions = new HashMap<>();
      for (Submission submission :
          query(
              "SELECT json FROM submissions",
              row -> StoredJson.MAPPER.readValue(row.getString(1), Submission.class))) {
        submissions.put(submission.number(), submission);
      }
      List<Job> jobs =
          query(
              "SELECT number, element, json FROM jobs ORDER BY number, element",
              row -> job(row, submissions));
      return new Contents(
          query("SELECT next_number FROM counter", row -> row.getLong(1)).get(0), jobs);
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the jobs", e);
    }
  }

  public synchronized Payload payload(long number) throws StoreException {
    try {
      return query(
              "SELECT script, environment, followed FROM payloads WHERE number = ?",
              row ->
                  new Payload(
                      Bytes.of(row.getBytes(1)),
                      Environment.ofBlock(Bytes.of(row.getBytes(2))),
                      row.getBoolean(3)),
              number)
          .stream()
          .findFirst()
          .orElseThrow(() -> new SQLException("it is missing"));
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the script of job " + number, e);
    }
  }

  /** In the order of their making. */
  public synchronized List<SiteChange> amendments(String site) throws StoreException {
    try {
      return query(
              "SELECT json FROM amendments WHERE site = ?",
              row -> StoredJson.MAPPER.readValue(row.getString(1), Commit.Amendments.class),
              site)
          .stream()
          .flatMap(stored -> stored.changes().stream())
          .toList();
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the changes to the site", e);
    }
  }

  public synchronized List<Moment> history(JobId id) throws StoreException {
    try {
      return query(
          "SELECT json FROM history WHERE number = ? AND element = ? ORDER BY rowid",
          row -> StoredJson.MAPPER.readValue(row.getString(1), Moment.class),
          id.number(),
          id.index().orElse(-1));
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the history of job " + id, e);
    }
  }

  public synchronized void commit(Commit commit) throws StoreException {
    try {
      if (commit.payload().isPresent()) {
        storePayload(commit.payload().get(), commit.decisions());
      }
      for (Commit.Step step : commit.steps()) {
        JobId id = step.job().id();
        update(
            "INSERT INTO history VALUES (?, ?, ?)",
            id.number(),
            id.index().orElse(-1),
            StoredJson.MAPPER.writeValueAsString(step.moment()));
      }
      // After those, since a decision may be to forget the job.
      for (Decision decision : commit.decisions()) {
        store(decision);
      }
      if (commit.amendments().isPresent()) {
        Commit.Amendments amendments = commit.amendments().get();
        update(
            "REPLACE INTO amendments VALUES (?, ?)",
            amendments.site(),
            StoredJson.MAPPER.writeValueAsString(amendments));
      }
      update("UPDATE counter SET next_number = ?1 WHERE next_number <> ?1", commit.nextNumber());
      database.commit();
    } catch (SQLException | IOException e) {
      rollBack();
      throw new StoreException(file, "cannot store the change", e);
    }
  }

  /** It is the newest submission's: a job can also alter those that are to wait for it. */
  private void storePayload(Payload payload, List<Decision> decisions) throws SQLException {
    long number =
        decisions.stream()
            .mapToLong(
                decision ->
                    decision instanceof Decision.Accepted accepted
                        ? accepted.submission().number()
                        : -1)
            .max()
            .orElseThrow();
    update(
        "INSERT INTO payloads VALUES (?, ?, ?, ?)",
        number,
        payload.script().toArray(),
        payload.environment().block().toArray(),
        payload.followed());
  }

  private void store(Decision decision) throws SQLException, IOException {
    if (decision instanceof Decision.Accepted accepted) {
      update(
          "REPLACE INTO submissions VALUES (?, ?)",
          accepted.submission().number(),
          StoredJson.MAPPER.writeValueAsString(accepted.submission()));
    } else if (decision instanceof Decision.Changed changed) {
      Job job = changed.job();
      String json =
          StoredJson.MAPPER.writeValueAsString(
              new Progress(job.state(), job.holds(), job.rank(), job.starts(), job.priority()));
      update(
          "REPLACE INTO jobs VALUES (?, ?, ?)",
          job.id().number(),
          job.id().index().orElse(-1),
          json);
    } else if (decision instanceof Decision.Forget forget) {
      for (String table : List.of("history", "jobs", "payloads", "submissions")) {
        update("DELETE FROM " + table + " WHERE number = ?", forget.number());
      }
    }
  }

  private void rollBack() {
    try {
      database.rollback();
    } catch (SQLException alreadyRolledBack) {
      // After some errors, such as a full disk, SQLite has ended the transaction itself. The
      // driver begins the next one only after a rollback that worked.
      try {
        update("BEGIN");
      } catch (SQLException e) {
        throw new IllegalStateException("the database is in no known state", e);
      }
    }
  }

  private static Job job(ResultSet row, Map<Long, Submission> submissions)
      throws SQLException, IOException {
    long number = row.getLong(1);
    int element = row.getInt(2);
    Submission submission = submissions.get(number);
    if (submission == null) {
      throw new SQLException("job " + number + " has no submission");
    }
    Progress progress = StoredJson.MAPPER.readValue(row.getString(3), Progress.class);
    return new Job(
        element < 0 ? JobId.of(number) : JobId.of(number, element),
        submission,
        progress.state(),
        progress.holds(),
        progress.rank(),
        progress.starts(),
        progress.priority());
  }

  private interface RowReader<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  private <T> List<T> query(String sql, RowReader<T> reader, Object... values)
      throws SQLException, IOException {
    try (PreparedStatement statement = prepare(sql, values);
        ResultSet row = statement.executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (row.next()) {
        rows.add(reader.read(row));
      }
      return rows;
    }
  }

  private void update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = database.prepareStatement(sql);
    for (int at = 0; at < values.length; at++) {
      statement.setObject(at + 1, values[at]);
    }
    return statement;
  }

  @Override
  public synchronized void close() throws StoreException {
    try {
      database.close();
    } catch (SQLException e) {
      throw new StoreException(file, "cannot close the database", e);
    }
  }
}
