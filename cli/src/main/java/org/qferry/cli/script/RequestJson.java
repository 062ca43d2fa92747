package org.qferry.cli.script;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.script.FindingJson;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ValueText;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;

/** The document of {@code qferry inspect --json}. Its shape is a contract: see docs/scripts.md. */
final class RequestJson {
  private static final int FORMAT = 1;

  /** These say how a dialect's scheduler behaves, not what the job asks for. */
  private static final Set<Key<JobRequest, ?>> HIDDEN =
      Set.of(Labels.ANY_QUEUE, Timing.OWN_ELEMENT_NUMBERS, Layout.TASKS_FOLLOW_CPUS);

  private RequestJson() {}

  static Map<String, Object> of(String path, Reading reading) {
    JobRequest request = reading.request();
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("format", FORMAT);
    document.put("script", path);
    document.put("dialect", value(request.dialect()));
    document.put("tasks", request.chunks().stream().mapToLong(Chunk::fewestTasks).sum());
    document.put("cpus", request.fewestCpus());
    document.put("settings", settings(shown(request)));
    document.put("attributes", request.attributes());
    document.put("diagnostics", reading.diagnostics().stream().map(FindingJson::of).toList());
    return document;
  }

  /** What was written, in the script's order, and then the defaults. */
  static Map<Key<JobRequest, ?>, Sourced<?>> shown(JobRequest request) {
    Map<Key<JobRequest, ?>, Sourced<?>> shown = new LinkedHashMap<>();
    request.settings().entries().entrySet().stream()
        .filter(entry -> !HIDDEN.contains(entry.getKey()))
        .sorted(
            Comparator.comparingInt(
                entry ->
                    entry.getValue().origin() instanceof Span span
                        ? span.startByte()
                        : Integer.MAX_VALUE))
        .forEach(entry -> shown.put(entry.getKey(), entry.getValue()));
    return shown;
  }

  private static Map<String, Object> settings(Map<? extends Key<?, ?>, Sourced<?>> settings) {
    Map<String, Object> json = new LinkedHashMap<>();
    settings.forEach(
        (key, setting) ->
            json.put(
                key.id(),
                object(
                    "value",
                    value(setting.value()),
                    "origin",
                    FindingJson.origin(setting.origin()))));
    return json;
  }

  private static Object value(Object value) {
    if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      return value;
    } else if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    } else if (value instanceof List<?> list) {
      return list.stream().map(RequestJson::value).toList();
    } else if (value instanceof Duration time) {
      return time.toSeconds();
    } else if (value instanceof Memory size) {
      return size.bytes();
    } else if (value instanceof Count count) {
      return object("min", count.min(), "max", count.max());
    } else if (value instanceof Chunk chunk) {
      return settings(chunk.settings().entries());
    } else if (value instanceof MemoryRequest memory) {
      return object("bytes", memory.size().map(Memory::bytes).orElse(null), "per", memory.basis());
    } else if (value instanceof GpuRequest gpus) {
      return object(
          "count", gpus.count(), "per", value(gpus.per()), "type", gpus.type().orElse(null));
    } else if (value instanceof CountedResource counted) {
      return object("name", counted.name(), "count", counted.count(), "per", value(counted.per()));
    } else if (value instanceof OutputFile file) {
      return object("path", file.path().toString(), "append", file.append());
    } else if (value instanceof Hosts.Choice choice) {
      return object("name", choice.name(), "preference", choice.preference());
    } else if (value instanceof ArraySpec array) {
      return object(
          "indexes",
          ArrayRanges.print(new ArraySpec(array.ranges(), OptionalInt.empty())),
          "at_once",
          array.atOnce().isPresent() ? array.atOnce().getAsInt() : null);
    } else if (value instanceof Export export) {
      return object("all", export.all(), "named", value(export.named()), "except", export.except());
    } else if (value instanceof Export.Named named) {
      return object("name", named.name(), "value", named.value().map(Bytes::text).orElse(null));
    }
    return ValueText.of(value);
  }

  private static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return object;
  }
}
