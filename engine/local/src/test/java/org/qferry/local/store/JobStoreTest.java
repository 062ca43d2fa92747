package org.qferry.local.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Submission;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Scheduler;

class JobStoreTest {
  private static final Payload PAYLOAD =
      new Payload(
          Bytes.ofRaw("#!/bin/sh\n\u00ff\0"),
          Environment.of(List.of(Bytes.ofRaw("A=\u00fe\n="))),
          true);

  @TempDir Path directory;

  private Path file() {
    return directory.resolve("jobs.db");
  }

  private static Job job(long number, AnyValue any) {
    Job drawn = any.of(Job.class);
    Submission from = drawn.submission();
    Submission submission =
        new Submission(
            number,
            from.request(),
            from.submitter(),
            from.submitted(),
            from.firstQueue(),
            from.queues(),
            from.warnings());
    return new Job(
        new JobId(number, drawn.id().index()),
        submission,
        drawn.state(),
        drawn.holds(),
        drawn.rank(),
        drawn.starts());
  }

  private static Commit accepting(Job job, List<Commit.Step> steps) {
    return new Commit(
        List.of(new Decision.Accepted(job.submission()), new Decision.Changed(job)),
        steps,
        job.id().number() + 1,
        Optional.of(PAYLOAD),
        Optional.empty());
  }

  private void execute(String sql) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file());
        Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void everyValueOfTheModelComesBackAsItWasStored() throws IOException {
    AnyValue any = new AnyValue(1);
    List<Job> jobs = LongStream.range(1, 300).mapToObj(number -> job(number, any)).toList();
    List<Moment> moments = Stream.generate(() -> any.of(Moment.class)).limit(100).toList();
    List<SiteChange> changes = Stream.generate(() -> any.of(SiteChange.class)).limit(100).toList();
    try (JobStore store = JobStore.open(file())) {
      for (Job job : jobs) {
        store.commit(
            accepting(
                job,
                job.equals(jobs.get(0))
                    ? moments.stream().map(moment -> new Commit.Step(job, moment)).toList()
                    : List.of()));
      }
      store.commit(
          new Commit(
              List.of(),
              List.of(),
              300,
              Optional.empty(),
              Optional.of(new Commit.Amendments("here", changes))));
    }

    try (JobStore store = JobStore.open(file())) {
      assertThat(store.load()).isEqualTo(new Journal.Contents(300, jobs, Scheduler.Past.NONE));
      assertThat(store.payload(7)).isEqualTo(PAYLOAD);
      assertThat(store.history(jobs.get(0).id())).isEqualTo(moments);
      assertThat(store.amendments("here")).isEqualTo(changes);
      assertThat(store.amendments("elsewhere")).isEmpty();
    }
  }

  @Test
  void aForgottenJobLeavesNothingButItsNumberUsed() throws IOException {
    AnyValue any = new AnyValue(2);
    Job job = job(1, any);
    try (JobStore store = JobStore.open(file())) {
      store.commit(accepting(job, List.of(new Commit.Step(job, any.of(Moment.class)))));

      store.commit(
          new Commit(
              List.of(new Decision.Forget(1)), List.of(), 2, Optional.empty(), Optional.empty()));

      assertThat(store.load()).isEqualTo(new Journal.Contents(2, List.of(), Scheduler.Past.NONE));
      assertThat(store.history(job.id())).isEmpty();
      assertThatThrownBy(() -> store.payload(1)).hasMessageContaining("it is missing");
    }
  }

  @Test
  void aFailedCommitStoresNothingAndTheNextOneWorks() throws IOException, SQLException {
    AnyValue any = new AnyValue(3);
    Job refused = job(1, any);
    Job accepted = job(2, any);
    JobStore.open(file()).close();
    // As with a full disk, SQLite itself ends the transaction.
    execute(
        "CREATE TRIGGER full BEFORE INSERT ON jobs WHEN NEW.number = 1 BEGIN SELECT RAISE(ROLLBACK, 'no room'); END");
    try (JobStore store = JobStore.open(file())) {
      assertThatThrownBy(() -> store.commit(accepting(refused, List.of())))
          .hasMessageContaining("cannot store the change")
          .hasMessageContaining("no room");

      store.commit(accepting(accepted, List.of()));

      assertThat(store.load().jobs()).containsExactly(accepted);
      assertThatThrownBy(() -> store.payload(1)).isInstanceOf(StoreException.class);
    }
  }

  @Test
  void whatCouldBeWrittenCanBeRead() throws IOException {
    Job drawn = job(1, new AnyValue(5));
    Submission from = drawn.submission();
    Job job =
        drawn.with(
            new Submission(
                1,
                from.request().withAttribute("n".repeat(60_000), "value"),
                from.submitter(),
                from.submitted(),
                from.firstQueue(),
                from.queues(),
                from.warnings()));
    try (JobStore store = JobStore.open(file())) {
      store.commit(accepting(job, List.of()));
      assertThat(store.load().jobs()).containsExactly(job);
    }
  }

  @Test
  void onlyItsOwnerCanReadIt() throws IOException {
    try (JobStore store = JobStore.open(file())) {
      store.commit(accepting(job(1, new AnyValue(4)), List.of()));

      for (Path part : List.of(file(), directory.resolve("jobs.db-wal"))) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(part)))
            .isEqualTo("rw-------");
      }
    }
  }
}
