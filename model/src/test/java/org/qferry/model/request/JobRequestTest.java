package org.qferry.model.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

class JobRequestTest {
  private static final Origin USER = new Origin.CommandLine("-l");
  private static final Origin QUEUE = new Origin.Default("queue short");
  private static final JobRequest NONE = JobRequest.empty(Dialect.PBS);

  @Test
  void aDefaultIsTakenWholeOrNotAtAll() {
    Chunk six = Chunk.ONE_TASK.with(Chunk.TASKS, Count.exactly(6), USER);
    JobRequest asked = NONE.with(Resources.CHUNKS, List.of(six), USER).withAttribute("procs", "6");
    JobRequest oneNode =
        NONE.with(Resources.CHUNKS, List.of(Chunk.ONE_TASK), QUEUE).withAttribute("nodes", "1");
    JobRequest anHour =
        NONE.with(Limits.WALLTIME, Duration.ofHours(1), QUEUE)
            .withAttribute("walltime", "01:00:00");
    JobRequest aDay = NONE.with(Limits.WALLTIME, Duration.ofDays(1), QUEUE);

    JobRequest whole = asked.withDefaults(List.of(oneNode, anHour, aDay));

    assertThat(whole.chunks()).containsExactly(six);
    assertThat(whole.sourced(Limits.WALLTIME)).contains(new Sourced<>(Duration.ofHours(1), QUEUE));
    assertThat(whole.attributes()).containsOnlyKeys("procs", "walltime");
  }

  @Test
  void anAbsurdSizeDoesNotWrapRoundToASmallOne() {
    Chunk huge =
        Chunk.ONE_TASK
            .with(Chunk.NODES, Count.exactly(65_536), USER)
            .with(Chunk.TASKS_PER_NODE, 65_536, USER);

    assertThat(huge.fewestCpus()).isEqualTo(Integer.MAX_VALUE);
    assertThat(Memory.ofGigabytes(1L << 30).times(1L << 40).bytes()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void memoryRoundsUp() {
    assertThat(new Memory(1).megabytes()).isEqualTo(1);
    assertThat(Memory.ofMegabytes(10).dividedBy(3).megabytes()).isEqualTo(4);
  }

  @Test
  void exportTakesTheLaterValueAndTheSubmittersOwnWhereNoneIsGiven() {
    Environment submitters = Environment.of(Map.of("A", "1", "B", "2", "C", "3"));
    List<Export.Named> named =
        List.of(
            new Export.Named("A", Optional.of(Bytes.of("x"))),
            new Export.Named("A", Optional.of(Bytes.of("y"))),
            new Export.Named("B", Optional.empty()));

    assertThat(new Export(false, named, List.of()).from(submitters))
        .isEqualTo(Environment.of(Map.of("A", "y", "B", "2")));
    assertThat(new Export(true, List.of(), List.of("B")).from(submitters))
        .isEqualTo(Environment.of(Map.of("A", "1", "C", "3")));
  }
}
