package org.qferry.slurm.status;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.sharing.QueueAnswers;

/** Asks squeue, for one account or for all. The calls do not grow with the jobs. */
public final class QueueQuery implements QueueAnswers.Query {
  /** By their ids. squeue looks a group up afresh for each job, which would double its time. */
  private final Map<String, String> groups = new ConcurrentHashMap<>();

  /** By their lines. Most are the same from one listing to the next, and are not parsed again. */
  private volatile SoftReference<Map<String, Row>> lastListing = new SoftReference<>(null);

  /** Takes one job of squeue's, and the line that it was read from. */
  interface Reader {
    void take(Row row, Table.Line line) throws IOException;
  }

  @Override
  public List<Row> rows(Slurm slurm, OptionalLong number) throws IOException {
    Map<String, Row> latest = new HashMap<>();
    List<Row> rows = new ArrayList<>();
    read(
        slurm,
        JobQueries.QUEUE_FIELDS,
        number,
        (row, line) -> {
          rows.add(row);
          latest.put(line.content(), row);
        });
    if (number.isEmpty()) {
      lastListing = new SoftReference<>(latest);
    }
    return Collections.unmodifiableList(rows);
  }

  void read(Slurm slurm, String fields, OptionalLong number, Reader reader) throws IOException {
    Map<String, Row> earlier = Objects.requireNonNullElseGet(lastListing.get(), HashMap::new);
    AtomicBoolean hasAskedForGroups = new AtomicBoolean();
    squeue(
        slurm,
        fields,
        number,
        line -> {
          Row row = earlier.get(line.content());
          if (row == null) {
            if (!groups.containsKey(line.raw("GroupID")) && !hasAskedForGroups.getAndSet(true)) {
              learnGroups(slurm, number);
            }
            row = JobQueries.fromQueue(line, groups);
          }
          if (!JobQueries.wasRefused(row)) {
            reader.take(row, line);
          }
        });
  }

  private void learnGroups(Slurm slurm, OptionalLong number) throws IOException {
    squeue(
        slurm,
        "GroupID GroupName",
        number,
        line -> groups.put(line.raw("GroupID"), line.raw("GroupName")));
  }

  private static void squeue(Slurm slurm, String fields, OptionalLong number, Table.Reader reader)
      throws IOException {
    Table table = new Table(fields);
    List<String> words =
        new ArrayList<>(
            List.of(
                "squeue",
                "--all",
                "--noheader",
                "--noconvert",
                "--states=all",
                table.formatOption()));
    number.ifPresent(one -> words.add("--jobs=" + one));
    Answer answer = slurm.tryAsking(words);
    if (!answer.succeeded() && !answer.says("Invalid job id")) {
      throw new IOException(answer.cause());
    }
    table.read(answer.text(), reader);
  }
}
