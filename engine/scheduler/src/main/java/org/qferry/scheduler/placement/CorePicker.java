package org.qferry.scheduler.placement;

import java.util.Arrays;
import java.util.List;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.demand.ChunkSize;

/** Chooses which of a node's cores a job gets. Within a socket, the lowest free core goes first. */
final class CorePicker {
  private final PlacementRequest ask;
  private final Offer offer;
  private final Footprint footprint;
  private final int[] free;
  private final int[] taken;
  private int wanted;

  private CorePicker(PlacementRequest ask, Offer offer, int wanted) {
    this.ask = ask;
    this.offer = offer;
    this.wanted = wanted;
    footprint = new Footprint(ask, offer.machine());
    free = offer.cores.clone();
    taken = new int[free.length];
  }

  /** How many cores the job gets in each socket. */
  static int[] pick(PlacementRequest ask, Offer offer, int tasks, int cores) {
    return ask.constraints().allCores()
        ? offer.node.coresWithAtMost(offer.crowding)
        : new CorePicker(ask, offer, cores).pick(tasks);
  }

  private int[] pick(int tasks) {
    keepToTasksPerSocket(tasks);

    if (ask.constraints().cores().fillSockets()) {
      fillSockets();
    } else {
      giveWholeTasksToEachSocket(tasks);
      dealRoundSockets();
    }
    if (ask.site().unit() == Placing.Unit.SOCKET) {
      Arrays.setAll(taken, socket -> taken[socket] > 0 ? offer.machine().coresPerSocket() : 0);
    }
    return taken;
  }

  private void keepToTasksPerSocket(int tasks) {
    int each = ask.constraints().cores().tasksPerSocket();
    if (each < ChunkSize.UNLIMITED) {
      int share = Math.min(each, tasks);
      int most = footprint.coresFor(share, share * ask.size().cpusPerTask());
      int[] capped = Arrays.stream(free).map(cores -> Math.min(cores, most)).toArray();
      if (Sockets.total(capped) >= wanted) {
        System.arraycopy(capped, 0, free, 0, free.length);
        Sockets.keepLast(free, wanted);
      }
    }
  }

  /** The tightest socket that holds the whole job, or else the roomiest first. */
  private void fillSockets() {
    int best = Sockets.roomiest(free);
    for (int socket = 0; socket < free.length; socket++) {
      best = free[socket] >= wanted && free[socket] < free[best] ? socket : best;
    }
    for (int socket = best; wanted > 0; socket = Sockets.roomiest(free)) {
      take(socket, Math.min(wanted, free[socket]));
    }
  }

  private void giveWholeTasksToEachSocket(int tasks) {
    int cpusPerTask = ask.size().cpusPerTask();
    int left = tasks;
    for (int socket = 0; socket < free.length && cpusPerTask > 1; socket++) {
      int here = Math.min(left, footprint.tasksIn(free[socket]));
      take(socket, Math.min(wanted, footprint.coresFor(here, here * cpusPerTask)));
      left -= here;
    }
  }

  private void dealRoundSockets() {
    for (int socket = 0; wanted > 0; socket = (socket + 1) % free.length) {
      take(socket, Math.min(1, free[socket]));
    }
  }

  private void take(int socket, int cores) {
    free[socket] -= cores;
    taken[socket] += cores;
    wanted -= cores;
  }

  /** Every thread of the cores picked. */
  static List<Integer> cpuIds(Offer offer, int[] cores) {
    Machine machine = offer.machine();
    Integer[] ids = new Integer[Sockets.total(cores) * machine.idsPerCore()];
    int count = 0;
    for (int socket = 0; socket < cores.length; socket++) {
      int left = cores[socket];
      for (int core = socket * machine.coresPerSocket(); left > 0; core++) {
        if (offer.node.jobsOn(core) <= offer.crowding) {
          for (int thread = 0; thread < machine.idsPerCore(); thread++) {
            ids[count++] = core * machine.idsPerCore() + thread;
          }
          left--;
        }
      }
    }
    return List.of(ids);
  }
}
