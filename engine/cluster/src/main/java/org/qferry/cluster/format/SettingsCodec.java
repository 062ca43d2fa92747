package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** Settings, as an object with a value and its origin under the id of each key. */
final class SettingsCodec implements ValueCodec {
  private final StoredFormat format;
  private final String name;
  private final Map<String, KnownKey> keys = new HashMap<>();

  private record KnownKey(Key<Object, Object> key, Type type) {}

  /** An id means something only together with what its key is set on. */
  @SuppressWarnings("unchecked") // a key's true value type is kept beside it
  SettingsCodec(StoredFormat format, Class<?> owner) {
    this.format = format;
    this.name = "Settings<" + format.listed(owner).name() + ">";
    for (Class<?> holder :
        Stream.concat(JobRequest.KEY_HOLDERS.stream(), Stream.of(Reservation.class)).toList()) {
      for (Field field : holder.getFields()) {
        if (field.getType() == Key.class
            && field.getGenericType() instanceof ParameterizedType type
            && type.getActualTypeArguments()[0].equals(owner)) {
          try {
            Key<Object, Object> key = (Key<Object, Object>) field.get(null);
            keys.put(key.id(), new KnownKey(key, type.getActualTypeArguments()[1]));
          } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
          }
        }
      }
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void write(Object value, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (var entry : ((Settings<?>) value).entries().entrySet()) {
      String id = entry.getKey().id();
      json.writeObjectFieldStart(id);
      json.writeFieldName("value");
      format.codec(known(id).type()).write(entry.getValue().value(), json);
      json.writeFieldName("origin");
      format.codec(Origin.class).write(entry.getValue().origin(), json);
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  @Override
  public Object read(JsonNode json) throws JsonProcessingException {
    Settings<Object> settings = Settings.none();
    for (Map.Entry<String, JsonNode> entry : expect(json, JsonNode::isObject).properties()) {
      KnownKey known = known(entry.getKey());
      settings =
          settings.with(
              known.key(),
              format.codec(known.type()).read(entry.getValue().path("value")),
              (Origin) format.codec(Origin.class).read(entry.getValue().path("origin")));
    }
    return settings;
  }

  private KnownKey known(String id) throws JsonProcessingException {
    KnownKey known = keys.get(id);
    if (known == null) {
      throw ValueCodec.malformed("unknown setting " + id);
    }
    return known;
  }

  @Override
  public List<ValueCodec> describe(Collection<String> lines) {
    List<ValueCodec> within = new ArrayList<>(List.of(format.codec(Origin.class)));
    keys.forEach(
        (id, known) -> {
          ValueCodec codec = format.codec(known.type());
          lines.add("key " + name + " " + id + " " + codec.name());
          within.add(codec);
        });
    return within;
  }
}
