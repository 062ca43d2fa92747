package org.qferry.scheduler.why;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.admission.NodeEligibility;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.NodeRequirements;
import org.qferry.scheduler.demand.PlacementConstraints;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.placement.Fit;
import org.qferry.scheduler.placement.Offer;

/** The rules that make a node offer less than its owner expects, each told only where it bites. */
final class CapacityNotes {
  private final NodeEligibility survey;
  private final Origins origins;
  private final ResourcesInUse ledger;
  private final JobTable table;
  private final List<Statement> notes = new ArrayList<>();

  private CapacityNotes(
      NodeEligibility survey, Origins origins, ResourcesInUse ledger, JobTable table) {
    this.survey = survey;
    this.origins = origins;
    this.ledger = ledger;
    this.table = table;
  }

  static List<Statement> in(
      NodeEligibility survey, Origins origins, ResourcesInUse ledger, JobTable table) {
    CapacityNotes found = new CapacityNotes(survey, origins, ledger, table);
    List<Machine> shortOfCpus = found.shortOf(Fit.Lack.CPUS, Need.CPUS, Need.CPUS_PER_NODE);
    List<Machine> shortOfMemory = found.shortOf(Fit.Lack.MEMORY, Need.MEMORY, Need.USABLE_MEMORY);
    found.undeclared(shortOfCpus, Node.CPUS, "CPUs, so it counts as having 1");
    found.unusableThreads(shortOfCpus);
    found.wholeCores(shortOfCpus);
    found.queueLimit(shortOfCpus);
    found.undeclared(shortOfMemory, Node.MEMORY, "memory, so it counts as having 1 MB");
    found.ownMemory(shortOfMemory);
    found.othersMemory(shortOfMemory);
    return found.notes;
  }

  /**
   * The nodes that are ruled out for want of something, or that take too few tasks for want of it.
   */
  private List<Machine> shortOf(Fit.Lack lack, Need... needs) {
    Stream<Machine> ruledOut =
        survey.obstacles().stream()
            .filter(o -> List.of(needs).contains(o.need()))
            .flatMap(o -> o.nodes().stream());
    boolean tooFewTasks = survey.taskRoom() < survey.part().size().tasks().min();
    Stream<Machine> limited =
        survey.offers().stream()
            .filter(offer -> tooFewTasks && offer.limit() == lack)
            .map(Offer::machine);
    return Stream.concat(ruledOut, limited).toList();
  }

  private void undeclared(List<Machine> machines, Key<Node, ?> key, String consequence) {
    machines.stream()
        .map(Machine::node)
        .filter(
            node ->
                node.origin(key)
                    .map(Origin.Default.class::isInstance)
                    .orElse(key.equals(Node.CPUS)))
        .filter(node -> !(node.origin() instanceof Origin.Default))
        .filter(node -> !key.equals(Node.CPUS) || node.cpus() == 1)
        .findFirst()
        .ifPresent(
            node ->
                add(
                    "the site does not declare "
                        + node.name()
                        + "'s "
                        + consequence
                        + ", whatever the hardware",
                    List.of(node.origin())));
  }

  private void unusableThreads(List<Machine> machines) {
    PlacementConstraints.Cores wish = survey.demand().constraints().cores();
    Machine machine = machines.stream().max(Comparator.comparingInt(Machine::cpus)).orElse(null);
    if (machine == null || machine.threadsPerCore() == 1) {
      return;
    }
    if (wish.threadsOn(machine) < machine.threadsPerCore()) {
      add(
          "the job may use only %d of the %d threads of each core, which leaves %d of %s's %d CPUs"
              .formatted(
                  wish.threadsOn(machine),
                  machine.threadsPerCore(),
                  wish.threadsOn(machine) * machine.cores(),
                  machine.name(),
                  machine.cpus()),
          origins.job().has(Layout.THREADS_PER_CORE)
              ? origins.of(Layout.THREADS_PER_CORE)
              : origins.of(Layout.HINT));
    } else if (wish.tasksPerCore() == 1 && survey.part().size().tasks().min() > 1) {
      add(
          "no two of its tasks may share a core, and %s's %d CPUs are %d cores"
              .formatted(machine.name(), machine.cpus(), machine.cores()),
          origins.job().has(Layout.TASKS_PER_CORE)
              ? origins.of(Layout.TASKS_PER_CORE)
              : origins.site().origin(Placing.ONE_TASK_PER_CORE).stream().toList());
    }
  }

  private void wholeCores(List<Machine> machines) {
    boolean sockets = ledger.site().unit() == Placing.Unit.SOCKET;
    for (Machine machine : machines) {
      NodeUse node = ledger.node(machine.index());
      int asked = node.holdings().stream().mapToInt(this::cpusAskedFor).sum();
      int held = machine.cpus() - node.idleCpus();
      if (asked < held && (sockets || machine.threadsPerCore() > 1)) {
        add(
            "jobs get whole %s: the %s on %s asked for %d of its %d CPUs, and hold %d of its %d cores"
                .formatted(
                    sockets ? "sockets" : "cores",
                    Amounts.of(node.holdings().size(), "job"),
                    machine.name(),
                    asked,
                    machine.cpus(),
                    held / machine.threadsPerCore(),
                    machine.cores()),
            origins.site().origin(Placing.UNIT).stream().toList());
        return;
      }
    }
  }

  private int cpusAskedFor(NodeUse.Holding holding) {
    int inAll = requestOf(holding).chunks().stream().mapToInt(Chunk::fewestCpus).sum();
    boolean wholeNode = holding.tenant().claim() == Tenant.Claim.WHOLE_NODES;
    return wholeNode ? holding.share().cpus() : Math.min(inAll, holding.share().cpus());
  }

  private JobRequest requestOf(NodeUse.Holding holding) {
    return table.familyOf(holding.tenant().job()).request();
  }

  private void queueLimit(List<Machine> machines) {
    int limit = survey.demand().constraints().queueCpusPerNode();
    if (machines.stream().anyMatch(machine -> machine.cpus() > limit)) {
      add(
          "the queue's jobs may hold only " + Amounts.of(limit, "CPU") + " of a node together",
          origins.inQueue(Queue.MAX_CPUS_PER_NODE));
    }
  }

  private void ownMemory(List<Machine> machines) {
    if (machines.isEmpty()) {
      return;
    }
    Machine machine = machines.get(0);
    ChunkDemand.MemoryNeed need = survey.part().memory();
    if (need.wholeNode() && !origins.job().has(Resources.MEMORY)) {
      add(
          "it asks for no memory and the site has no default, so it needs all of a node's",
          origins.memory());
    }
    if (need.perCpu() > 0 && survey.demand().constraints().allCores()) {
      add(
          "it gets whole nodes, and its "
              + Amounts.of(new Memory(need.perCpu()))
              + " is counted for every CPU of them",
          Origins.both(origins.memory(), origins.of(Fit.Lack.IDLENESS)));
    } else if (need.perCpu() > 0
        && ledger.site().unit() == Placing.Unit.CORE
        && survey.demand().constraints().cores().threadsOn(machine) > 1) {
      add(
          "its "
              + Amounts.of(new Memory(need.perCpu()))
              + " is counted for every thread of the cores that it gets",
          origins.memory());
    }
    machine
        .node()
        .sourced(Node.SYSTEM_MEMORY)
        .filter(kept -> ledger.node(machine.index()).isIdle())
        .ifPresent(
            kept ->
                add(
                    machine.name() + " keeps " + Amounts.of(kept.value()) + " for the system",
                    List.of(kept.origin())));
  }

  private void othersMemory(List<Machine> machines) {
    for (Machine machine : machines) {
      for (NodeUse.Holding holding : ledger.node(machine.index()).holdings()) {
        JobRequest other = requestOf(holding);
        if (holding.share().memory().bytes() == machine.memory()
            && NodeRequirements.memoryOrigin(other, other.chunks().get(0)).isEmpty()) {
          add(
              "job %s asked for no memory and the site has no default, so it holds all %s of %s"
                  .formatted(
                      holding.tenant().job(), Amounts.of(holding.share().memory()), machine.name()),
              origins.site().origin(Placing.ALL_MEMORY_BY_DEFAULT).stream().toList());
          return;
        }
      }
    }
  }

  private void add(String text, List<Origin> from) {
    notes.add(new Statement(text, from));
  }
}
