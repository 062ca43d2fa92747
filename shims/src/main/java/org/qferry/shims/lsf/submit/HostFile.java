package org.qferry.shims.lsf.submit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;

/**
 * The file of {@code bsub -hostfile}: a line for each host, in the order of the ranks, with its
 * slots.
 */
final class HostFile {
  private static final int LARGEST = 1 << 20;
  private static final Pattern LINE = Pattern.compile("([\\w.-]+)(?:\\s+([1-9][0-9]{0,3}))?");

  private HostFile() {}

  static JobRequest apply(JobRequest request, GivenOption given, ShimCall call, BsubErrors errors)
      throws Complaint {
    if (request.has(Resources.CHUNKS) || request.has(Hosts.CANDIDATES)) {
      throw errors.of("-hostfile cannot be used with -n, -m or span[]");
    }
    List<String> ranks = new ArrayList<>();
    Map<String, Integer> slots = new LinkedHashMap<>();
    List<String> lines = Submitting.lines(call.invocation(), given, LARGEST, errors::of);
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at).replaceFirst("#.*", "").strip();
      Matcher parts = LINE.matcher(line);
      if (parts.matches() && ranks.size() < LARGEST) {
        int count = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
        ranks.addAll(Collections.nCopies(count, parts.group(1)));
        slots.merge(parts.group(1), count, Integer::sum);
      } else if (!line.isEmpty()) {
        throw errors.of(
            given.text() + ":" + (at + 1) + ": expected a host, and perhaps a count of slots");
      }
    }
    if (slots.isEmpty()) {
      throw errors.of(given.text() + ": it names no host");
    }
    Origin origin = given.origin();
    List<Chunk> chunks =
        slots.entrySet().stream()
            .map(
                host ->
                    Chunk.ONE_TASK
                        .with(Chunk.NODES, Count.exactly(1), origin)
                        .with(Chunk.HOST, host.getKey(), origin)
                        .with(Chunk.TASKS_PER_NODE, host.getValue(), origin))
            .toList();
    return request
        .with(Resources.CHUNKS, chunks, origin)
        .withAttribute("rank_file", String.join(" ", ranks));
  }
}
