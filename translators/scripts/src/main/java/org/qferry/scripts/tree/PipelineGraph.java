package org.qferry.scripts.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.pipeline.Pipeline;

/**
 * A pipeline laid out for drawing: a file stands one column to the right of the nearest that leads
 * to it. Lengths are in pixels.
 *
 * @param omitted files past the limit
 */
public record PipelineGraph(
    String name,
    Outcome verdict,
    List<Box> boxes,
    List<Arrow> arrows,
    int width,
    int height,
    int omitted) {
  public static final int BOX_WIDTH = 200;
  public static final int BOX_HEIGHT = 26;

  private static final int COLUMN = BOX_WIDTH + 70;
  private static final int ROW = BOX_HEIGHT + 12;
  private static final int LONGEST_LABEL = 24;
  private static final int MOST_BOXES = 60;

  public record Box(String path, String label, Outcome outcome, int x, int y) {}

  /**
   * @param curve as an SVG path
   */
  public record Arrow(String curve, String kind) {}

  static PipelineGraph of(Pipeline pipeline) {
    Map<String, Integer> columns = columns(pipeline);
    Map<Integer, Integer> rows = new HashMap<>();
    Map<String, Box> boxes = new LinkedHashMap<>();
    columns.forEach(
        (path, column) -> {
          if (boxes.size() < MOST_BOXES) {
            Outcome outcome = pipeline.translations().get(pipeline.paths().indexOf(path)).outcome();
            boxes.put(
                path,
                new Box(
                    path,
                    label(path),
                    outcome,
                    1 + column * COLUMN,
                    rows.merge(column, 1, Integer::sum) * ROW - BOX_HEIGHT));
          }
        });
    List<Arrow> arrows = new ArrayList<>();
    for (Pipeline.Link link : pipeline.links()) {
      Box from = boxes.get(link.from());
      Box to = boxes.get(link.to());
      if (from != null && to != null) {
        arrows.add(new Arrow(curve(from, to), link.kind().id()));
      }
    }
    int width = rows.keySet().stream().mapToInt(column -> (column + 1) * COLUMN).max().orElse(0);
    int height = rows.values().stream().mapToInt(count -> count * ROW + 2).max().orElse(0);
    return new PipelineGraph(
        pipeline.name(),
        pipeline.verdict(),
        List.copyOf(boxes.values()),
        arrows,
        width,
        height,
        columns.size() - boxes.size());
  }

  private static Map<String, Integer> columns(Pipeline pipeline) {
    Map<String, List<Pipeline.Link>> outgoing =
        pipeline.links().stream().collect(Collectors.groupingBy(Pipeline.Link::from));
    Set<String> reached =
        pipeline.links().stream()
            .filter(link -> !link.from().equals(link.to()))
            .map(Pipeline.Link::to)
            .collect(Collectors.toSet());
    Map<String, Integer> columns = new LinkedHashMap<>();
    // Files in a ring are all reached, and come last.
    for (String start :
        pipeline.paths().stream().sorted(Comparator.comparing(reached::contains)).toList()) {
      Deque<String> open =
          new ArrayDeque<>(columns.putIfAbsent(start, 0) == null ? List.of(start) : List.of());
      while (!open.isEmpty()) {
        String file = open.remove();
        for (Pipeline.Link link : outgoing.getOrDefault(file, List.of())) {
          if (columns.putIfAbsent(link.to(), columns.getOrDefault(file, 0) + 1) == null) {
            open.add(link.to());
          }
        }
      }
    }
    return columns;
  }

  /** An arrow that does not go to the right comes in at its box's right side. */
  private static String curve(Box from, Box to) {
    int x = from.x + BOX_WIDTH;
    int y = from.y + BOX_HEIGHT / 2;
    boolean isForward = to.x > from.x;
    int endX = isForward ? to.x : to.x + BOX_WIDTH;
    int endY = to.y + BOX_HEIGHT / 2 + (isForward ? 0 : 8);
    return "M%d %d C%d %d %d %d %d %d"
        .formatted(
            x,
            y,
            x + 40,
            y - (from.equals(to) ? 16 : 0),
            endX + (isForward ? -40 : 40),
            endY + (from.equals(to) ? 8 : 0),
            endX,
            endY);
  }

  private static String label(String path) {
    String name = DiagnosticText.visible(path.substring(path.lastIndexOf('/') + 1));
    return name.length() <= LONGEST_LABEL ? name : name.substring(0, LONGEST_LABEL - 3) + "...";
  }
}
