package org.qferry.local.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.model.Bytes;
import org.qferry.model.job.Job;

/**
 * A database of each released format must open, whole. Each was filled by {@link AnyValue}, and so
 * holds the keys and sealed members that its release could write. They are never made again.
 */
class SavedDatabaseTest {
  @TempDir Path directory;

  static IntStream formats() {
    return IntStream.rangeClosed(1, Format.VERSION);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void opensWithEveryJobSettingAndChange(int format) throws IOException, SQLException {
    Path file = directory.resolve("jobs.db");
    try (InputStream saved =
        new GZIPInputStream(getClass().getResourceAsStream("format-" + format + ".db.gz"))) {
      Files.copy(saved, file);
    }
    int settings = count(file, "submissions, json_each(submissions.json, '$.request.settings')");
    int moments = count(file, "history");
    int changes = count(file, "amendments, json_each(amendments.json, '$.changes')");

    try (JobStore store = JobStore.open(file)) {
      List<Job> jobs = store.load().jobs();

      assertThat(jobs).hasSize(150);
      assertThat(store.load().past().purged()).hasSize(format < 2 ? 0 : 1);
      assertThat(store.load().past().usage()).hasSize(format < 2 ? 0 : 7);
      assertThat(jobs.stream().mapToInt(job -> job.request().settings().keys().size()).sum())
          .isPositive()
          .isEqualTo(settings);
      assertThat(store.history(jobs.get(0).id())).isNotEmpty().hasSize(moments);
      assertThat(store.amendments("here")).isNotEmpty().hasSize(changes);
      assertThat(store.payload(1).script()).isEqualTo(Bytes.ofRaw("#!/bin/sh\n\u00ff"));
    }
  }

  private static int count(Path file, String rows) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement sql = database.createStatement();
        ResultSet row = sql.executeQuery("SELECT count(*) FROM " + rows)) {
      row.next();
      return row.getInt(1);
    }
  }
}
