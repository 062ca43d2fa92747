package org.qferry.cli.protocol;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RationsTest {
  private static final long ANN = 1000;
  private static final long BOB = 1001;
  private static final long CAT = 1002;
  private static final int MEGABYTE = 1 << 20;

  private final Rations rations = new Rations(new Rations.Sizes(3, 2, 4096, Duration.ZERO));

  @Test
  void connectionsAreCountedForEachAccount() throws IOException {
    Rations.Ticket first = rations.admit(ANN);
    rations.admit(ANN);
    rations.admit(ANN);
    assertThatThrownBy(() -> rations.admit(ANN)).hasMessageContaining("3 commands in progress");

    rations.admit(BOB).close();
    first.close();
    rations.admit(ANN).close();
  }

  @Test
  void aCommandThatWaitsGivesUpItsTurn() throws IOException {
    Rations.Ticket first = rations.admit(ANN);
    Rations.Ticket third = rations.admit(ANN);
    first.awaitTurn();
    rations.admit(ANN).awaitTurn();
    assertThatThrownBy(third::awaitTurn).hasMessageContaining("2 of your other commands are busy");

    rations.admit(BOB).awaitTurn();
    first.pause();
    third.awaitTurn();
  }

  @Test
  void othersCannotHoldTheMemoryThatAnOrdinaryCallNeeds() throws IOException {
    Rations.Ticket anns = rations.admit(ANN);
    anns.hold(4 * MEGABYTE - 1);
    rations.admit(BOB).hold(4 * MEGABYTE - 1);
    assertThatThrownBy(() -> rations.admit(ANN).hold(1)).hasMessageContaining("your share");

    Rations.Ticket cats = rations.admit(CAT);
    cats.hold(200_000);
    assertThatThrownBy(() -> cats.hold(3 * MEGABYTE)).hasMessageStartingWith("other commands hold");
    assertThatThrownBy(() -> cats.hold(5 * MEGABYTE)).hasMessageContaining("at most 4 MB");
    anns.close();
    cats.hold(4 * MEGABYTE - 1);
  }
}
