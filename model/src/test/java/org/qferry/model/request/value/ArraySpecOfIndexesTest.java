package org.qferry.model.request.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArraySpecOfIndexesTest {
  @Test
  void anyIndexesAreKept() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<Integer> indexes =
          random.ints(1 + random.nextInt(30), 0, 40).sorted().distinct().boxed().toList();
      assertThat(ArraySpec.of(indexes, OptionalInt.empty()).indexes().boxed()).isEqualTo(indexes);
    }
  }

  @Test
  void anEvenStepIsOneRange() {
    assertThat(ArraySpec.of(List.of(1, 3, 5, 7), OptionalInt.empty()).ranges())
        .containsExactly(new ArraySpec.Range(1, 7, 2));
  }
}
