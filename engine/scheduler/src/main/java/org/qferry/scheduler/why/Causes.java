package org.qferry.scheduler.why;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.why.Explanation.Cause;
import org.qferry.model.why.Explanation.RuledOut;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.admission.Defaults;
import org.qferry.scheduler.admission.NodeEligibility;
import org.qferry.scheduler.admission.QueueBounds;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scheduler.dispatch.Preview;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.placement.Placer;

/** Adds the nodes, the numbers and the origins to a refusal or to a reason to wait. */
final class Causes {
  private final SiteIndex index;
  private final Site site;
  private final ResourcesInUse idle;
  private final ResourcesInUse live;
  private final JobTable table;
  private final NodeGroups groups;

  Causes(ResourcesInUse live, JobTable table) {
    this.live = live;
    this.table = table;
    groups = new NodeGroups(live);
    index = live.site();
    site = index.site();
    idle = index.idle();
  }

  /**
   * @param asked the job, with or without the queue's defaults
   */
  List<Cause> of(Refusal refusal, JobRequest asked, Optional<Queue> queue) {
    JobRequest job = queue.map(q -> Defaults.added(asked, site, q)).orElse(asked);
    Origins origins = new Origins(job, site, queue);
    if (refusal instanceof Refusal.NoRoute route) {
      return ofRoutes(route, asked);
    }
    if (refusal instanceof Refusal.OutsideBounds) {
      List<Origin> from =
          queue
              .flatMap(
                  q ->
                      QueueBounds.breach(asked, site, q).or(() -> QueueBounds.breach(job, site, q)))
              .map(b -> Origins.both(b.asked(), List.of(b.bound())))
              .orElse(List.of());
      return List.of(Cause.of(refusal.describe(), from));
    }
    if (refusal instanceof Refusal.CannotFit misfit
        && misfit.need() == Refusal.CannotFit.Need.LICENCES) {
      return List.of(Cause.of(refusal.describe(), origins.of(misfit.need())));
    }
    if (refusal instanceof Refusal.CannotFit || refusal instanceof Refusal.QueueTooSmall) {
      return List.of(ofMisfit(refusal, origins));
    }
    return List.of(
        new Cause(
            new Statement(refusal.describe(), origins.of(refusal)), List.of(), known(refusal)));
  }

  private List<Cause> ofRoutes(Refusal.NoRoute route, JobRequest asked) {
    List<Cause> causes = new ArrayList<>();
    Queue router = site.queue(route.queue()).orElseThrow();
    causes.add(
        Cause.of(
            "queue "
                + route.queue()
                + " only routes jobs, and none of its destinations takes this one",
            router.origin(Queue.ROUTES).stream().toList()));
    List<String> destinations = router.list(Queue.ROUTES);
    for (int i = 0; i < route.causes().size(); i++) {
      // A destination that would make a loop is passed over, and then the two lists do not match.
      Optional<Queue> queue =
          destinations.size() == route.causes().size()
              ? site.queue(destinations.get(i))
              : Optional.empty();
      causes.addAll(of(route.causes().get(i), asked, queue));
    }
    return causes.stream().distinct().toList();
  }

  /** What the site does have, beside a name that it lacks. */
  private List<Statement> known(Refusal refusal) {
    Stream<String> names = Stream.empty();
    if (refusal instanceof Refusal.UnknownQueue || refusal instanceof Refusal.NoDefaultQueue) {
      names = site.queues().stream().map(Queue::name);
    } else if (refusal instanceof Refusal.UnknownName unknown) {
      names =
          switch (unknown.kind()) {
            case FEATURE ->
                site.nodes().stream().flatMap(node -> node.list(Node.FEATURES).stream());
            case LICENCE, NODE_RESOURCE ->
                Stream.concat(
                        site.get(Site.COUNTED).stream(),
                        site.nodes().stream().flatMap(node -> node.get(Node.COUNTED).stream()))
                    .flatMap(counted -> counted.keySet().stream());
            case HOST, GROUP -> Stream.empty();
          };
    }
    String list = names.distinct().sorted().collect(joining(", "));
    return list.isEmpty() ? List.of() : List.of(Statement.of("the site has: " + list));
  }

  private Cause ofMisfit(Refusal refusal, Origins origins) {
    SiteIndex.Pool pool = origins.queue().flatMap(queue -> index.pool(queue.name())).orElse(null);
    List<Origin> from =
        refusal instanceof Refusal.CannotFit misfit ? origins.of(misfit.need()) : origins.size();
    if (pool == null) {
      return Cause.of(refusal.describe(), from);
    }
    try {
      NodeEligibility survey =
          NodeEligibility.of(
              origins.job(), Demands.of(origins.job(), index, pool, false), "", idle);
      return new Cause(
          new Statement(refusal.describe(), from),
          groups.ruledOut(survey, origins, true),
          CapacityNotes.in(survey, origins, idle, table));
    } catch (RefusedException e) {
      return Cause.of(e.refusal().describe(), origins.of(e.refusal()));
    }
  }

  /** For a job that passes every check, and still cannot be placed on the idle site. */
  Optional<Cause> ofUnpaidSockets(QueueEntry queueEntry) {
    if (index.unit() != Placing.Unit.SOCKET
        || new Placer(queueEntry.demand(), queueEntry.user()).place(idle, index.up()).isPresent()) {
      return Optional.empty();
    }
    String text =
        "queue %s deals its tasks round the sockets and gives each socket whole, and the nodes chosen lack the memory for all those CPUs"
            .formatted(queueEntry.queue());
    return Optional.of(
        Cause.of(
            text,
            Origins.both(
                origins(queueEntry).memory(), site.origin(Placing.UNIT).stream().toList())));
  }

  static Cause of(WaitReason.OverQuota over) {
    Refusal total =
        new Refusal.LargerThanQuota(over.quota(), over.party(), over.used() + over.adds());
    return Cause.of(
        total.describe() + ", with " + over.used() + " in use now", List.of(over.quota().origin()));
  }

  /**
   * For a job that is ready, in one of its queues.
   *
   * @param barrier the licence or quota that it waits for
   */
  Cause ofWait(QueueEntry queueEntry, Optional<WaitReason> barrier, Preview preview) {
    Origins origins = origins(queueEntry);
    if (barrier.orElse(null) instanceof WaitReason.OverQuota over) {
      return of(over);
    } else if (barrier.orElse(null) instanceof WaitReason.CountedInUse licence) {
      String name = licence.resource();
      String text =
          "it needs %d of %s, and %d of the site's %d are free"
              .formatted(
                  queueEntry.demand().clusterWide().get(name),
                  name,
                  Math.max(0, live.free(name)),
                  idle.free(name));
      return Cause.of(text, origins.of(Resources.COUNTED));
    }
    BitSet usable = index.up();
    usable.andNot(preview.booked(queueEntry));
    List<JobId> ahead = preview.blocking(queueEntry);

    if (new Placer(queueEntry.demand(), queueEntry.user()).place(live, usable).isPresent()) {
      String rule =
          site.get(Placing.PASSING).orElse(Placing.Passing.BACKFILL) == Placing.Passing.NEVER
              ? "the site lets no job pass another"
              : "it is not sure to end before the nodes are needed";
      return Cause.of(
          "there is room for it in queue %s, but %s waiting ahead of it, and %s"
              .formatted(
                  queueEntry.queue(), ahead.isEmpty() ? "other jobs are" : areAhead(ahead), rule),
          Origins.both(
              origins.of(Limits.WALLTIME), site.origin(Placing.PASSING).stream().toList()));
    }
    return ofShortage(queueEntry, usable, ahead);
  }

  /**
   * @param usable the nodes that are up, and not reserved for others
   */
  private Cause ofShortage(QueueEntry queueEntry, BitSet usable, List<JobId> ahead) {
    Origins origins = origins(queueEntry);
    NodeEligibility onIdle =
        NodeEligibility.of(queueEntry.request(), queueEntry.demand(), queueEntry.user(), idle);
    BitSet possible = queueEntry.demand().eligible();
    if (queueEntry.demand().parts().size() == 1) {
      onIdle
          .obstacles()
          .forEach(o -> o.nodes().forEach(machine -> possible.clear(machine.index())));
    }
    BitSet down = (BitSet) possible.clone();
    down.andNot(usable);
    possible.andNot(down);
    NodeEligibility survey =
        NodeEligibility.of(
            queueEntry.request(), queueEntry.demand(), queueEntry.user(), live, possible);
    List<RuledOut> nodes = new ArrayList<>(groups.ruledOut(survey, origins, false));
    nodes.addAll(groups.outOfService(down));
    if (queueEntry.demand().parts().size() == 1) {
      nodes.addAll(groups.ruledOut(onIdle, origins, true));
    }
    List<Statement> notes = new ArrayList<>(CapacityNotes.in(survey, origins, live, table));
    if (!ahead.isEmpty()) {
      notes.add(Statement.of(areAhead(ahead) + " waiting ahead of it for the same nodes"));
    }
    return new Cause(shortage(survey, origins), nodes, notes);
  }

  /** {@code job 3 is}, {@code jobs 3, 4 are}. */
  private static String areAhead(List<JobId> jobs) {
    String ids = jobs.stream().map(JobId::toString).collect(joining(", "));
    return jobs.size() == 1 ? "job " + ids + " is" : "jobs " + ids + " are";
  }

  private static Statement shortage(NodeEligibility survey, Origins origins) {
    String queue = "queue " + survey.demand().pool().name();
    ChunkSize size = survey.part().size();
    NodeEligibility.Obstacle chief = survey.chiefObstacle().orElse(null);
    if (chief != null && survey.lacksNodes()) {
      String text = lackOfNodes(survey, chief, queue);
      return new Statement(text, size.nodes().min() > 1 ? origins.size() : List.of());
    }
    return new Statement(
        survey.misfit().detail() + " now",
        Origins.both(origins.size(), origins.of(survey.misfit().need())));
  }

  private static String lackOfNodes(
      NodeEligibility survey, NodeEligibility.Obstacle chief, String queue) {
    int needed = survey.part().size().nodes().min();
    if (survey.offers().size() >= needed) {
      return "a node that it names does not have " + chief.wanted() + " now";
    }
    return needed == 1
        ? "it needs " + chief.wanted() + ", and " + queue + " cannot give that now"
        : "it needs %d nodes, and %s has only %d now that would do"
            .formatted(needed, queue, survey.offers().size());
  }

  private Origins origins(QueueEntry queueEntry) {
    return new Origins(queueEntry.request(), site, Optional.of(queueEntry.demand().pool().queue()));
  }
}
