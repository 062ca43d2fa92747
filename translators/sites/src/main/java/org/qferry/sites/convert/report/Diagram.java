package org.qferry.sites.convert.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.request.Hosts;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.sites.convert.slurm.nodes.Machines;

/** Lays out routing queues, execution queues and kinds of node in three columns. */
public final class Diagram {
  public static final int BOX_WIDTH = 250;
  public static final int BOX_HEIGHT = 46;

  private static final int COLUMN = BOX_WIDTH + 90;
  private static final int ROW = BOX_HEIGHT + 14;
  private static final int MARGIN = 40;
  private static final int MOST_ROWS = 40;
  private static final int LONGEST_LABEL = 30;
  private static final int LONGEST_DETAIL = 42;

  /**
   * @param kind the page's style for it
   * @param tip the label and the detail in full
   */
  public record Box(int x, int y, String kind, String label, String detail, String tip) {}

  /**
   * @param order a route's place among its queue's destinations
   */
  public record Link(String path, String kind, String order, int x, int y) {}

  /** Nodes that are alike, and that the same queues and reservations name. */
  private record NodeKind(String hardware, List<String> queues, List<String> reservations) {}

  private final List<Box> boxes = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final Map<String, Box> queueBoxes = new HashMap<>();
  private final int nodeColumn;
  private final int nodeRows;
  private int leftOut;

  Diagram(Site site) {
    List<Queue> routing = shown(site.queues().stream().filter(Queue::routes).toList());
    List<Queue> running = shown(site.queues().stream().filter(queue -> !queue.routes()).toList());
    int column = 0;
    for (List<Queue> queues : List.of(routing, running)) {
      for (int row = 0; row < queues.size(); row++) {
        Queue queue = queues.get(row);
        boolean isDefault = site.list(Site.DEFAULT_QUEUES).contains(queue.name());
        String kind = queue.is(Queue.CLOSED) ? "closed" : queue.routes() ? "route" : "queue";
        queueBoxes.put(
            queue.name(),
            box(
                column,
                row,
                kind,
                queue.name() + (isDefault ? " (default)" : ""),
                Captions.of(queue)));
      }
      column += queues.isEmpty() ? 0 : 1;
    }
    nodeColumn = column;
    routing.forEach(this::linkRoutes);
    nodeRows = addNodes(site, running);
  }

  public List<Box> boxes() {
    return boxes;
  }

  public List<Link> links() {
    return links;
  }

  public int width() {
    return boxes.stream().mapToInt(Box::x).max().orElse(0) + BOX_WIDTH + MARGIN / 2;
  }

  public int height() {
    return boxes.stream().mapToInt(Box::y).max().orElse(0) + BOX_HEIGHT + MARGIN / 2;
  }

  /** Drawn round all the nodes; a queue that may use any of them points at it. */
  public Optional<Box> frame() {
    return Optional.of(
            new Box(MARGIN + nodeColumn * COLUMN - 10, MARGIN - 28, "frame", "all nodes", "", ""))
        .filter(frame -> nodeRows > 0);
  }

  public int frameHeight() {
    return nodeRows * ROW + 24;
  }

  /** How many boxes there was no room for. */
  public int leftOut() {
    return leftOut;
  }

  private int addNodes(Site site, List<Queue> running) {
    List<Node> nodes = new Machines(site).all();
    Map<NodeKind, List<String>> kinds = kinds(site, nodes, linkUnconfined(running, nodes));
    int row = 0;
    for (NodeKind kind : shown(List.copyOf(kinds.keySet()))) {
      List<String> names = requireNonNull(kinds.get(kind));
      String label =
          SiteDraft.someOf(names)
              + (kind.reservations().isEmpty()
                  ? ""
                  : ", kept for " + String.join(", ", kind.reservations()));
      Box box =
          box(
              nodeColumn,
              row++,
              kind.reservations().isEmpty() ? "nodes" : "reserved",
              label,
              (names.size() > 1 ? names.size() + " × " : "") + kind.hardware());
      kind.queues()
          .forEach(
              queue ->
                  link(
                      requireNonNull(queueBoxes.get(queue)),
                      box.x(),
                      box.y() + BOX_HEIGHT / 2,
                      "some",
                      ""));
    }
    return row;
  }

  /** Points the queues that use every node at the frame, and returns the others by their nodes. */
  private Map<String, List<String>> linkUnconfined(List<Queue> running, List<Node> nodes) {
    Map<String, List<String>> queuesOf = new HashMap<>();
    for (Queue queue : running) {
      List<String> own = usualNodes(queue, nodes);
      if (own.size() < nodes.size()) {
        own.forEach(
            node -> queuesOf.computeIfAbsent(node, unused -> new ArrayList<>()).add(queue.name()));
      } else if (!nodes.isEmpty()) {
        link(
            requireNonNull(queueBoxes.get(queue.name())),
            MARGIN + nodeColumn * COLUMN - 10,
            MARGIN - 14,
            "any",
            "");
      }
    }
    return queuesOf;
  }

  private static Map<NodeKind, List<String>> kinds(
      Site site, List<Node> nodes, Map<String, List<String>> queuesOf) {
    Map<String, List<String>> reservationsOf = new HashMap<>();
    site.list(Policy.RESERVATIONS)
        .forEach(
            kept ->
                kept.list(Reservation.NODES)
                    .forEach(
                        node ->
                            reservationsOf
                                .computeIfAbsent(node, unused -> new ArrayList<>())
                                .add(kept.name())));
    Map<NodeKind, List<String>> kinds = new LinkedHashMap<>();
    for (Node node : nodes) {
      NodeKind kind =
          new NodeKind(
              Captions.of(node),
              queuesOf.getOrDefault(node.name(), List.of()),
              reservationsOf.getOrDefault(node.name(), List.of()));
      kinds.computeIfAbsent(kind, unused -> new ArrayList<>()).add(node.name());
    }
    return kinds;
  }

  /** Where its jobs run, unless they name another arch. */
  private static List<String> usualNodes(Queue queue, List<Node> nodes) {
    Optional<String> arch =
        queue.list(Queue.JOB_DEFAULTS).stream()
            .flatMap(request -> request.get(Hosts.ARCH).stream())
            .findFirst();
    Optional<Set<String>> own = queue.get(Queue.NODES).map(Set::copyOf);
    return nodes.stream()
        .filter(
            node ->
                (arch.isEmpty() || arch.equals(node.get(Node.ARCH)))
                    && own.map(names -> names.contains(node.name())).orElse(true))
        .map(Node::name)
        .toList();
  }

  private void linkRoutes(Queue queue) {
    List<String> routes = queue.list(Queue.ROUTES);
    for (int i = 0; i < routes.size(); i++) {
      Box to = queueBoxes.get(routes.get(i));
      if (to != null) {
        link(
            requireNonNull(queueBoxes.get(queue.name())),
            to.x(),
            to.y() + BOX_HEIGHT / 2,
            "onward",
            routes.size() > 1 ? Integer.toString(i + 1) : "");
      }
    }
  }

  /** A link within one column swings out to the left. */
  private void link(Box from, int x, int y, String kind, String order) {
    boolean sideways = from.x() == x;
    int startX = sideways ? x : from.x() + BOX_WIDTH;
    int startY = from.y() + BOX_HEIGHT / 2 + (sideways ? 10 : 0);
    int bend = x - (sideways ? MARGIN - 4 : (x - startX) / 2);
    String path =
        String.format(
            Locale.ROOT, "M%d %d C%d %d %d %d %d %d", startX, startY, bend, startY, bend, y, x, y);
    links.add(new Link(path, kind, order, x - 20, y - 6));
  }

  private Box box(int column, int row, String kind, String label, String detail) {
    Box box =
        new Box(
            MARGIN + column * COLUMN,
            MARGIN + row * ROW,
            kind,
            cut(label, LONGEST_LABEL),
            cut(detail, LONGEST_DETAIL),
            label + ": " + detail);
    boxes.add(box);
    return box;
  }

  private <T> List<T> shown(List<T> all) {
    leftOut += Math.max(0, all.size() - MOST_ROWS);
    return all.subList(0, Math.min(all.size(), MOST_ROWS));
  }

  private static String cut(String text, int longest) {
    return DiagnosticText.visible(
        text.length() <= longest ? text : text.substring(0, longest - 1) + "…");
  }
}
