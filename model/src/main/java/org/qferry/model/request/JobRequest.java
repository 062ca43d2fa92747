package org.qferry.model.request;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.Dialect;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/**
 * What a job asks for.
 *
 * @param settings keyed by the constants of {@link #KEY_HOLDERS}
 * @param attributes the request as its dialect wrote it, for commands that print it back. The
 *     engine stores these and does not read them.
 */
public record JobRequest(
    Dialect dialect, Settings<JobRequest> settings, Map<String, String> attributes)
    implements HasSettings<JobRequest> {
  /** The classes whose constants are the keys of a request and of its chunks. */
  public static final List<Class<?>> KEY_HOLDERS =
      List.of(
          Labels.class,
          Resources.class,
          Chunk.class,
          Layout.class,
          Hosts.class,
          Limits.class,
          Timing.class,
          Launch.class);

  public JobRequest {
    attributes = Collections.unmodifiableMap(new LinkedHashMap<>(attributes));
  }

  public static JobRequest empty(Dialect dialect) {
    return new JobRequest(dialect, Settings.none(), Map.of());
  }

  /** One that asks for one thing, as a queue's default does. */
  public static <T> JobRequest of(Dialect dialect, Key<JobRequest, T> key, T value, Origin origin) {
    return empty(dialect).with(key, value, origin);
  }

  public <T> JobRequest with(Key<JobRequest, T> key, T value, Origin origin) {
    return new JobRequest(dialect, settings.with(key, value, origin), attributes);
  }

  public <T> JobRequest withDefault(Key<JobRequest, T> key, T value, Origin origin) {
    return has(key) ? this : with(key, value, origin);
  }

  public JobRequest without(Key<JobRequest, ?> key) {
    return new JobRequest(dialect, settings.without(key), attributes);
  }

  public JobRequest withAttribute(String name, String text) {
    return overlaidWith(new JobRequest(dialect, Settings.none(), Map.of(name, text)));
  }

  /** If so, its attributes are that dialect's, as its submitter wrote them. */
  public boolean isWrittenFor(Dialect system) {
    return dialect == system;
  }

  public Optional<String> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  /** This request, except where {@code stronger} says otherwise. */
  public JobRequest overlaidWith(JobRequest stronger) {
    Map<String, String> both = new LinkedHashMap<>(attributes);
    both.putAll(stronger.attributes);
    return new JobRequest(dialect, settings.overlaidWith(stronger.settings), both);
  }

  /**
   * Adds each of a queue's or site's defaults, whole, unless the request has any part of it. So
   * {@code procs=6} keeps out a default {@code nodes=1}, and the attribute that goes with it.
   */
  public JobRequest withDefaults(List<JobRequest> defaults) {
    JobRequest request = this;
    for (JobRequest fallback : defaults) {
      if (Collections.disjoint(request.settings.keys(), fallback.settings.keys())
          && Collections.disjoint(request.attributes.keySet(), fallback.attributes.keySet())) {
        request = request.overlaidWith(fallback);
      }
    }
    return request;
  }

  public String name() {
    return get(Labels.NAME).orElse("");
  }

  /** Never empty: a job that says nothing about its size is one task. */
  public List<Chunk> chunks() {
    List<Chunk> asked = list(Resources.CHUNKS);
    return asked.isEmpty() ? List.of(Chunk.ONE_TASK) : asked;
  }

  public long fewestCpus() {
    return chunks().stream().mapToLong(Chunk::fewestCpus).sum();
  }
}
