package org.qferry.scheduler.placement;

import java.util.Arrays;
import java.util.BitSet;

/** Operations on a count of cores for each socket. */
final class Sockets {
  static int total(int[] cores) {
    int total = 0;
    for (int count : cores) {
      total += count;
    }
    return total;
  }

  static BitSet inUse(int[] cores) {
    BitSet sockets = new BitSet();
    for (int socket = 0; socket < cores.length; socket++) {
      sockets.set(socket, cores[socket] > 0);
    }
    return sockets;
  }

  static void dropThoseBelow(int[] cores, int fewest) {
    Arrays.setAll(cores, socket -> cores[socket] < fewest ? 0 : cores[socket]);
  }

  static void keepOnly(int[] cores, BitSet sockets) {
    Arrays.setAll(cores, socket -> sockets.get(socket) ? cores[socket] : 0);
  }

  /** Drops cores from the first sockets, until so many are left. */
  static void keepLast(int[] cores, int wanted) {
    int excess = total(cores) - wanted;
    for (int socket = 0; socket < cores.length && excess > 0; socket++) {
      int dropped = Math.min(excess, cores[socket]);
      cores[socket] -= dropped;
      excess -= dropped;
    }
  }

  /** Drops cores from all but the given sockets, for as long as so many are left. */
  static void favour(int[] cores, BitSet sockets, int wanted) {
    int excess = total(cores) - wanted;
    for (int socket = 0; socket < cores.length && excess > 0; socket++) {
      int dropped = sockets.get(socket) ? 0 : Math.min(excess, cores[socket]);
      cores[socket] -= dropped;
      excess -= dropped;
    }
  }

  /** Drops one core at a time from the socket that has most, until so many are left. */
  static void level(int[] cores, int wanted) {
    for (int excess = total(cores) - wanted; excess > 0; excess--) {
      cores[roomiest(cores)]--;
    }
  }

  /** The socket with the most cores; the first, on a tie. */
  static int roomiest(int[] cores) {
    int best = 0;
    for (int socket = 1; socket < cores.length; socket++) {
      best = cores[socket] > cores[best] ? socket : best;
    }
    return best;
  }

  private Sockets() {}
}
