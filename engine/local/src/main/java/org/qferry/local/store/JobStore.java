package org.qferry.local.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.request.Timing;
import org.qferry.scheduler.policy.FairshareUsage;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Scheduler;
import org.sqlite.SQLiteErrorCode;

/** Keeps every job that the scheduler knows. Safe to call from many threads. */
public final class JobStore implements Journal, AutoCloseable {
  private final Path file;
  private final Database database;

  /** As read when the file was checked, until it is asked for or out of date. */
  private @Nullable Contents asOpened;

  private JobStore(Path file, Database database, Contents asOpened) {
    this.file = file;
    this.database = database;
    this.asOpened = asOpened;
  }

  private record Found(int format, Contents contents) {}

  /** Nothing is written to a file, or to its log, before every job in it has been read. */
  public static JobStore open(Path file) throws IOException {
    try {
      Found found = Files.exists(file) ? inspect(file) : create(file);
      Database database = Database.toWrite(file);
      try {
        Format.prepareToWrite(database, found.format());
      } catch (SQLException e) {
        database.close();
        throw e;
      }
      return new JobStore(file, database, found.contents());
    } catch (SQLException e) {
      throw new StoreException(file, "cannot open the database", e);
    }
  }

  private static Found create(Path file) throws IOException, SQLException {
    Format.create(file);
    return new Found(Format.VERSION, new Contents(0, List.of(), Scheduler.Past.NONE));
  }

  private static Found inspect(Path file) throws IOException, SQLException {
    // SQLite would take it for a new one, and delete its log.
    if (Files.size(file) == 0) {
      throw Format.damaged(file, "it is empty");
    }
    try (Database database = Database.toRead(file)) {
      int format = Format.check(database, file);
      database.query("SELECT json FROM amendments", Loading.json(Commit.Amendments.class));
      return new Found(format, Loading.contents(database, format));
    } catch (JsonProcessingException e) {
      throw Format.damaged(file, "a record cannot be read: " + e.getOriginalMessage());
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CANTOPEN.code
          || e.getErrorCode() == SQLiteErrorCode.SQLITE_IOERR.code) {
        throw e;
      }
      throw Format.damaged(file, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public synchronized Contents load() throws StoreException {
    try {
      return asOpened != null ? asOpened : Loading.contents(database, Format.VERSION);
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the jobs", e);
    } finally {
      asOpened = null;
    }
  }

  public synchronized Payload payload(long number) throws StoreException {
    try {
      return database
          .query(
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

  @Override
  public synchronized List<SiteChange> amendments(String site) throws StoreException {
    try {
      return database
          .query(
              "SELECT json FROM amendments WHERE site = ?",
              Loading.json(Commit.Amendments.class),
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
      return database.query(
          "SELECT json FROM history WHERE number = ? AND element = ? ORDER BY rowid",
          Loading.json(Moment.class),
          id.number(),
          element(id));
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot read the history of job " + id, e);
    }
  }

  @Override
  public synchronized void commit(Commit commit) throws StoreException {
    asOpened = null;
    boolean stored = false;
    try {
      database.update("BEGIN");
      write(commit);
      database.update("COMMIT");
      stored = true;
    } catch (SQLException | IOException e) {
      throw new StoreException(file, "cannot store the change", e);
    } finally {
      if (!stored) {
        attempt("ROLLBACK");
        // If it was the log that could not grow, the next commit can use its room again.
        attempt("PRAGMA wal_checkpoint(RESTART)");
      }
    }
  }

  private void write(Commit commit) throws SQLException, IOException {
    if (commit.payload().isPresent()) {
      storePayload(commit.payload().get(), commit.decisions());
    }
    for (Commit.Step step : commit.steps()) {
      JobId id = step.job().id();
      database.update(
          "INSERT INTO history VALUES (?, ?, ?)", id.number(), element(id), json(step.moment()));
    }
    // After those, since a decision may be to forget the job.
    for (Decision decision : commit.decisions()) {
      store(decision);
    }
    if (commit.amendments().isPresent()) {
      Commit.Amendments amendments = commit.amendments().get();
      database.update("REPLACE INTO amendments VALUES (?, ?)", amendments.site(), json(amendments));
    }
    database.update(
        "UPDATE counter SET next_number = ?1 WHERE next_number <> ?1", commit.nextNumber());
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
    database.update(
        "INSERT INTO payloads VALUES (?, ?, ?, ?)",
        number,
        payload.script().toArray(),
        payload.environment().block().toArray(),
        payload.followed());
  }

  private void store(Decision decision) throws SQLException, IOException {
    if (decision instanceof Decision.Accepted accepted) {
      database.update(
          "REPLACE INTO submissions VALUES (?, ?)",
          accepted.submission().number(),
          json(accepted.submission()));
    } else if (decision instanceof Decision.Changed changed) {
      Job job = changed.job();
      database.update(
          "REPLACE INTO jobs VALUES (?, ?, ?)",
          job.id().number(),
          element(job.id()),
          json(
              new Loading.Progress(
                  job.state(),
                  job.holds(),
                  job.rank(),
                  job.starts(),
                  job.priority(),
                  Optional.of(job.submission()).filter(own -> own.request().has(Timing.ELEMENT)))));
    } else if (decision instanceof Decision.Purged purged) {
      database.update(
          "REPLACE INTO purged VALUES (?, ?)", purged.id().number(), element(purged.id()));
    } else if (decision instanceof Decision.Booked booked) {
      database.update("DELETE FROM usage WHERE start < ?", booked.posting().firstKept());
      for (FairshareUsage.Total total : booked.posting().totals()) {
        database.update(
            "REPLACE INTO usage VALUES (?, ?, ?)",
            total.window(),
            json(total.party()),
            total.use());
      }
    } else if (decision instanceof Decision.Forget forget) {
      for (String table : List.of("history", "jobs", "payloads", "purged", "submissions")) {
        database.update("DELETE FROM " + table + " WHERE number = ?", forget.number());
      }
    }
  }

  private static int element(JobId id) {
    return id.index().orElse(-1);
  }

  private static String json(Record value) throws IOException {
    return json(value.getClass(), value);
  }

  private static <T> String json(Class<T> type, Object value) throws IOException {
    return Format.JSON.write(type, type.cast(value));
  }

  private void attempt(String sql) {
    try {
      database.execute(sql);
    } catch (SQLException ignored) {
      // After a full disk SQLite has rolled back by itself, and may have no room for a checkpoint.
    }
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
