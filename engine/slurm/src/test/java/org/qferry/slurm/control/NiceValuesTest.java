package org.qferry.slurm.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NiceValuesTest {
  @Property(seed = "1", tries = 500)
  void everyJobThatWasPassedEndsUpBehind(@ForAll long seed, @ForAll boolean mayRaise) {
    Random random = new Random(seed);
    List<NiceValues.Standing> order = new ArrayList<>();
    int nice = 0;
    for (int rank = 0, jobs = 2 + random.nextInt(8); rank < jobs; rank++) {
      nice += random.nextInt(4) == 0 ? random.nextInt(50) : 0;
      order.add(
          new NiceValues.Standing(
              rank, nice, OptionalLong.of(100_000 - nice - random.nextInt(200))));
    }
    Collections.shuffle(order, random);

    List<Integer> values = NiceValues.of(order, mayRaise);

    for (int i = 0; i < order.size(); i++) {
      assertThat(mayRaise || values.get(i) >= 0).isTrue();
      for (int j = i + 1; j < order.size(); j++) {
        assertThat(values.get(j)).isGreaterThanOrEqualTo(values.get(i));
        if (order.get(j).rank() < order.get(i).rank()) {
          assertThat(values.get(j)).isGreaterThan(values.get(i));
          assertThat(priority(order.get(j), values.get(j)))
              .isLessThan(priority(order.get(i), values.get(i)));
        }
      }
    }
  }

  @Test
  void aManagersMoveChangesOnlyTheMovedJob() {
    assertThat(NiceValues.of(List.of(plain(3, 497), plain(1, 500), plain(2, 498)), true))
        .containsExactly(-5, 0, 0);
  }

  @Test
  void thereIsNoRoomBelowTheLowestPriority() {
    assertThat(NiceValues.of(List.of(plain(2, 1), plain(1, 1)), false)).isEmpty();
  }

  private static NiceValues.Standing plain(long rank, long priority) {
    return new NiceValues.Standing(rank, 0, OptionalLong.of(priority));
  }

  private static long priority(NiceValues.Standing job, int nice) {
    return job.priority().orElseThrow() + job.nice() - nice;
  }
}
