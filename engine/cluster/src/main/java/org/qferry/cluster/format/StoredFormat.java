package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.qferry.model.source.Settings;
import org.qferry.model.text.ClassResource;

/**
 * Values as JSON, strictly, under names that lists give and not Java. {@code model.txt} lists the
 * model's types, and each store adds its own; {@link StoredType} gives their lines. So a Java name
 * can change freely, and a type that changes otherwise fails until its line says what older values
 * get.
 */
public final class StoredFormat {
  /** What could be written and not read back, such as a long name, would stop every later start. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNameLength(Integer.MAX_VALUE)
                          .maxStringLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Map<String, StoredType> listed = new HashMap<>();
  private final Map<Type, ValueCodec> codecs = new ConcurrentHashMap<>();

  /**
   * @param list the lines for a store's own types
   */
  public StoredFormat(String list) {
    (ClassResource.read(StoredFormat.class, "model.txt").text() + list)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(StoredType::parse)
        .forEach(type -> listed.put(type.javaClass(), type));
  }

  /** On one line. */
  public <T> String write(Class<T> type, T value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      codec(type).write(value, json);
    }
    return text.toString();
  }

  public <T> T read(Class<T> type, String text) throws JsonProcessingException {
    return type.cast(codec(type).read(parse(text)));
  }

  /** Every name that values of these types can hold, a line each, to compare with a release's. */
  public SortedSet<String> describe(Class<?>... types) {
    SortedSet<String> lines = new TreeSet<>();
    Set<ValueCodec> seen = new HashSet<>();
    Deque<ValueCodec> due = new ArrayDeque<>(Stream.of(types).map(this::codec).toList());
    while (!due.isEmpty()) {
      ValueCodec codec = due.pop();
      if (seen.add(codec)) {
        due.addAll(codec.describe(lines));
      }
    }
    return lines;
  }

  static JsonNode parse(String text) throws JsonProcessingException {
    return JSON.readTree(text);
  }

  StoredType listed(Class<?> type) {
    StoredType found = listed.get(type.getName());
    if (found == null) {
      throw new IllegalStateException("the stored format does not list " + type.getName());
    }
    return found;
  }

  ValueCodec codec(Type type) {
    ValueCodec codec = codecs.get(type);
    if (codec == null) {
      // Not by computeIfAbsent, since a container's codec asks for that of its items.
      codec =
          type instanceof ParameterizedType generic ? container(generic) : single((Class<?>) type);
      codecs.put(type, codec);
    }
    return codec;
  }

  private ValueCodec single(Class<?> type) {
    if (type.isEnum()) {
      return new EnumCodec(listed(type), type);
    } else if (type.isRecord()) {
      return new RecordCodec(this, type);
    } else if (type.isSealed()) {
      return new SealedCodec(this, type);
    }
    return PlainCodecs.of(type)
        .orElseThrow(() -> new IllegalStateException(type + " cannot be stored"));
  }

  private ValueCodec container(ParameterizedType type) {
    Type raw = type.getRawType();
    Type item = type.getActualTypeArguments()[0];
    if (raw.equals(Settings.class)) {
      return new SettingsCodec(this, (Class<?>) item);
    } else if (raw.equals(Map.class)) {
      return PlainCodecs.map(codec(item), codec(type.getActualTypeArguments()[1]));
    } else if (raw.equals(Optional.class)) {
      return PlainCodecs.optional(codec(item));
    } else if (raw.equals(List.class) || raw.equals(Set.class)) {
      return PlainCodecs.collection(
          codec(item), raw.equals(Set.class) ? LinkedHashSet::new : ArrayList::new);
    }
    throw new IllegalStateException(type + " cannot be stored");
  }
}
