package org.qferry.server.protocol;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PerUserLimitsTest {
  private static final long ANN = 1000;
  private static final long BOB = 1001;
  private static final long CAT = 1002;
  private static final int MEGABYTE = 1 << 20;

  private final PerUserLimits userLimits =
      new PerUserLimits(new PerUserLimits.Sizes(3, 2, 4096, Duration.ZERO));

  @Test
  void connectionsAreCountedForEachAccount() throws IOException {
    PerUserLimits.Ticket first = userLimits.admit(ANN);
    userLimits.admit(ANN);
    userLimits.admit(ANN);
    assertThatThrownBy(() -> userLimits.admit(ANN)).hasMessageContaining("3 commands in progress");

    userLimits.admit(BOB).close();
    first.close();
    userLimits.admit(ANN).close();
  }

  @Test
  void aCommandThatWaitsGivesUpItsTurn() throws IOException {
    PerUserLimits.Ticket first = userLimits.admit(ANN);
    PerUserLimits.Ticket third = userLimits.admit(ANN);
    first.awaitTurn();
    userLimits.admit(ANN).awaitTurn();
    assertThatThrownBy(third::awaitTurn).hasMessageContaining("2 of your other commands are busy");

    userLimits.admit(BOB).awaitTurn();
    first.pause();
    third.awaitTurn();
  }

  @Test
  void aCommandThatGoesOnTakesItsTurnFromNewOnes() throws IOException {
    PerUserLimits.Ticket first = userLimits.admit(ANN);
    PerUserLimits.Ticket second = userLimits.admit(ANN);
    first.awaitTurn();
    second.awaitTurn();
    userLimits.admit(ANN).resume();

    first.close();
    PerUserLimits.Ticket later = userLimits.admit(ANN);
    assertThatThrownBy(later::awaitTurn).hasMessageContaining("are busy");
    second.pause();
    later.awaitTurn();
  }

  @Test
  void othersCannotHoldTheMemoryThatAnOrdinaryCallNeeds() throws IOException {
    PerUserLimits.Ticket anns = userLimits.admit(ANN);
    anns.hold(4 * MEGABYTE - 1);
    userLimits.admit(BOB).hold(4 * MEGABYTE - 1);
    assertThatThrownBy(() -> userLimits.admit(ANN).hold(1)).hasMessageContaining("your share");

    PerUserLimits.Ticket cats = userLimits.admit(CAT);
    cats.hold(200_000);
    assertThatThrownBy(() -> cats.hold(3 * MEGABYTE)).hasMessageStartingWith("other commands hold");
    assertThatThrownBy(() -> cats.hold(5 * MEGABYTE)).hasMessageContaining("at most 4 MB");
    anns.close();
    cats.hold(4 * MEGABYTE - 1);
  }
}
