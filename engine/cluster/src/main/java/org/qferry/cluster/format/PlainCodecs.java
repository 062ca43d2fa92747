package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.qferry.model.Bytes;

/** The codecs of numbers, text and times, and of the containers that hold other values. */
final class PlainCodecs {
  private static final ValueCodec INT =
      simple(
          "int",
          JsonNode::isInt,
          JsonNode::intValue,
          (value, json) -> json.writeNumber((Integer) value));
  private static final ValueCodec LONG =
      simple(
          "long",
          json -> json.isInt() || json.isLong(),
          JsonNode::longValue,
          (value, json) -> json.writeNumber((Long) value));
  private static final ValueCodec BOOLEAN =
      simple(
          "boolean",
          JsonNode::isBoolean,
          JsonNode::booleanValue,
          (value, json) -> json.writeBoolean((Boolean) value));

  /** Infinity is written as a string. */
  private static final ValueCodec DOUBLE =
      simple(
          "double",
          JsonNode::isValueNode,
          json -> Double.valueOf(json.asText()),
          (value, json) -> json.writeNumber((Double) value));

  private static final Map<Class<?>, ValueCodec> SIMPLE =
      Map.ofEntries(
          Map.entry(int.class, INT),
          Map.entry(Integer.class, INT),
          Map.entry(long.class, LONG),
          Map.entry(Long.class, LONG),
          Map.entry(boolean.class, BOOLEAN),
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(double.class, DOUBLE),
          Map.entry(Double.class, DOUBLE),
          Map.entry(String.class, text("text", text -> text, Object::toString)),
          Map.entry(Bytes.class, text("bytes", Bytes::ofRaw, bytes -> ((Bytes) bytes).raw())),
          Map.entry(Instant.class, text("instant", Instant::parse, Object::toString)),
          Map.entry(Duration.class, text("duration", Duration::parse, Object::toString)),
          Map.entry(
              OptionalInt.class,
              optional(
                  INT,
                  value -> ((OptionalInt) value).stream().boxed().findFirst(),
                  value -> value.stream().mapToInt(Integer.class::cast).findFirst())),
          Map.entry(
              OptionalLong.class,
              optional(
                  LONG,
                  value -> ((OptionalLong) value).stream().boxed().findFirst(),
                  value -> value.stream().mapToLong(Long.class::cast).findFirst())));

  private PlainCodecs() {}

  private interface Writer {
    void write(Object value, JsonGenerator json) throws IOException;
  }

  private interface Reader {
    Object read(JsonNode json) throws JsonProcessingException;
  }

  private record Plain(
      String name, Predicate<JsonNode> fits, Reader reader, Writer writer, List<ValueCodec> within)
      implements ValueCodec {
    @Override
    public void write(Object value, JsonGenerator json) throws IOException {
      writer.write(value, json);
    }

    @Override
    public Object read(JsonNode json) throws JsonProcessingException {
      try {
        return reader.read(expect(json, fits));
      } catch (DateTimeException | NumberFormatException e) {
        throw ValueCodec.malformed("'" + json.asText() + "' is no " + name);
      }
    }

    @Override
    public List<ValueCodec> describe(Collection<String> lines) {
      return within;
    }
  }

  static Optional<ValueCodec> of(Class<?> type) {
    return Optional.ofNullable(SIMPLE.get(type));
  }

  private static ValueCodec simple(
      String name, Predicate<JsonNode> fits, Reader reader, Writer writer) {
    return new Plain(name, fits, reader, writer, List.of());
  }

  private static ValueCodec text(
      String name, Function<String, Object> parse, Function<Object, String> print) {
    return simple(
        name,
        JsonNode::isTextual,
        json -> parse.apply(json.textValue()),
        (value, json) -> json.writeString(print.apply(value)));
  }

  static ValueCodec optional(ValueCodec item) {
    return optional(item, value -> (Optional<?>) value, value -> value);
  }

  private static ValueCodec optional(
      ValueCodec item, Function<Object, Optional<?>> unwrap, Function<Optional<?>, Object> wrap) {
    return new Plain(
        "optional<" + item.name() + ">",
        json -> !json.isMissingNode(),
        json -> wrap.apply(json.isNull() ? Optional.empty() : Optional.of(item.read(json))),
        (value, json) -> {
          Optional<?> present = unwrap.apply(value);
          if (present.isPresent()) {
            item.write(present.get(), json);
          } else {
            json.writeNull();
          }
        },
        List.of(item));
  }

  static ValueCodec collection(ValueCodec item, Supplier<Collection<Object>> empty) {
    return new Plain(
        "list<" + item.name() + ">",
        JsonNode::isArray,
        json -> {
          Collection<Object> items = empty.get();
          for (JsonNode each : json) {
            items.add(item.read(each));
          }
          return items;
        },
        (value, json) -> {
          json.writeStartArray();
          for (Object each : (Collection<?>) value) {
            item.write(each, json);
          }
          json.writeEndArray();
        },
        List.of(item));
  }

  /** Its keys are text, or an enum's constants. */
  static ValueCodec map(ValueCodec key, ValueCodec item) {
    return new Plain(
        "map<" + key.name() + "," + item.name() + ">",
        JsonNode::isObject,
        json -> {
          Map<Object, Object> items = new LinkedHashMap<>();
          for (Map.Entry<String, JsonNode> each : json.properties()) {
            items.put(key.read(TextNode.valueOf(each.getKey())), item.read(each.getValue()));
          }
          return items;
        },
        (value, json) -> {
          json.writeStartObject();
          for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
            json.writeFieldName(
                key instanceof EnumCodec constants
                    ? constants.stored(each.getKey())
                    : (String) each.getKey());
            item.write(each.getValue(), json);
          }
          json.writeEndObject();
        },
        List.of(key, item));
  }
}
