package org.qferry.migration.carry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CarryOrderTest {
  @Test
  void aJobKeepsItsPlaceUnlessAnEarlierOneNeedsIt() {
    Map<Long, List<Long>> parents = Map.of(2L, List.of(4L, 99L));
    assertThat(
            CarryOrder.parentsFirst(
                List.of(1L, 2L, 3L, 4L), job -> parents.getOrDefault(job, List.of())))
        .containsExactly(1L, 4L, 2L, 3L);
  }

  @Test
  void aChainMayBeAsLongAsTheQueueAndMayBeACircle() {
    List<Long> line = LongStream.range(0, 100_000).boxed().toList();
    assertThat(CarryOrder.parentsFirst(line, job -> List.of((job + 1) % line.size())))
        .hasSameSizeAs(line)
        .startsWith(99_999L, 99_998L)
        .endsWith(0L);
  }
}
