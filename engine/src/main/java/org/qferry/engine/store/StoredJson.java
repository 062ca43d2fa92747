package org.qferry.engine.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;

/**
 * The model as JSON, so that the model itself needs no annotations.
 *
 * <p>The stored names are those of the model's record components, of its sealed types' members and
 * of its keys. Renaming one changes the format: the saved database among the tests will say so.
 */
public final class StoredJson {
  private static final List<KnownKey> KEYS = knownKeys();
  private static final Map<Key<?, ?>, JavaType> TYPES =
      KEYS.stream().collect(Collectors.toMap(KnownKey::key, KnownKey::sourcedType));

  public static final ObjectMapper MAPPER =
      JsonMapper.builder(unbounded())
          .addModules(new Jdk8Module(), new JavaTimeModule(), modelModule())
          .annotationIntrospector(new SealedMembers())
          .setDefaultTyping(
              new SealedTyping()
                  .init(JsonTypeInfo.Id.SIMPLE_NAME, null)
                  .inclusion(JsonTypeInfo.As.PROPERTY)
                  .typeProperty("@"))
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .disable(
              SerializationFeature.FAIL_ON_EMPTY_BEANS,
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  private StoredJson() {}

  /** What could be written and not read back, such as a long name, would stop every later start. */
  private static JsonFactory unbounded() {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNameLength(Integer.MAX_VALUE)
                .maxStringLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  /**
   * @param sourcedType {@code Sourced<T>}, for a {@code Key<?, T>}
   */
  private record KnownKey(Key<Object, Object> key, Type owner, JavaType sourcedType) {}

  private static List<KnownKey> knownKeys() {
    TypeFactory types = TypeFactory.defaultInstance();
    List<KnownKey> keys = new ArrayList<>();
    for (Class<?> holder :
        Stream.concat(JobRequest.KEY_HOLDERS.stream(), Stream.of(Reservation.class)).toList()) {
      for (Field field : holder.getFields()) {
        if (field.getGenericType() instanceof ParameterizedType type
            && field.getType() == Key.class) {
          JavaType value = types.constructType(type.getActualTypeArguments()[1]);
          keys.add(
              new KnownKey(
                  valueOf(field),
                  type.getActualTypeArguments()[0],
                  types.constructParametricType(Sourced.class, value)));
        }
      }
    }
    return keys;
  }

  @SuppressWarnings("unchecked") // its true value type is kept beside it, in KnownKey
  private static Key<Object, Object> valueOf(Field constant) {
    try {
      return (Key<Object, Object>) constant.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(constant.toString(), e);
    }
  }

  private static SimpleModule modelModule() {
    return new SimpleModule()
        .addSerializer(Bytes.class, new BytesWriter())
        .addDeserializer(Bytes.class, new BytesReader())
        .addSerializer(Settings.class, new SettingsWriter())
        .addDeserializer(Settings.class, new SettingsReader(Map.of()));
  }

  private static final class SealedTyping extends ObjectMapper.DefaultTypeResolverBuilder {
    private static final long serialVersionUID = 1L;

    SealedTyping() {
      // Nothing to validate: a name can only choose among a sealed type's members.
      super(ObjectMapper.DefaultTyping.NON_FINAL, LaissezFaireSubTypeValidator.instance);
    }

    @Override
    public boolean useForType(JavaType type) {
      return type.isInterface() && type.getRawClass().isSealed();
    }
  }

  private static final class SealedMembers extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public List<NamedType> findSubtypes(Annotated type) {
      Class<?>[] members = type.getRawType().getPermittedSubclasses();
      return members == null
          ? List.of()
          : Stream.of(members)
              .map(member -> new NamedType(member, member.getSimpleName()))
              .toList();
    }
  }

  private static final class BytesWriter extends JsonSerializer<Bytes> {
    @Override
    public void serialize(Bytes bytes, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeString(bytes.raw());
    }
  }

  private static final class BytesReader extends JsonDeserializer<Bytes> {
    @Override
    public Bytes deserialize(JsonParser json, DeserializationContext context) throws IOException {
      return Bytes.ofRaw(json.getText());
    }
  }

  @SuppressWarnings("rawtypes") // Jackson registers by class, and there is no Settings<?>.class
  private static final class SettingsWriter extends JsonSerializer<Settings> {
    @Override
    public void serialize(Settings untyped, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      Settings<?> settings = untyped;
      json.writeStartObject();
      for (var entry : settings.entries().entrySet()) {
        json.writeFieldName(entry.getKey().id());
        provider
            .findValueSerializer(requireNonNull(TYPES.get(entry.getKey()), entry.getKey().id()))
            .serialize(entry.getValue(), json, provider);
      }
      json.writeEndObject();
    }
  }

  private static final class SettingsReader extends JsonDeserializer<Settings<?>>
      implements ContextualDeserializer {
    private final Map<String, KnownKey> keys;

    SettingsReader(Map<String, KnownKey> keys) {
      this.keys = keys;
    }

    /** An id means something only together with the {@code O} of {@code Settings<O>}. */
    @Override
    public JsonDeserializer<?> createContextual(
        DeserializationContext context, BeanProperty property) {
      Class<?> owner = context.getContextualType().containedType(0).getRawClass();
      return new SettingsReader(
          KEYS.stream()
              .filter(known -> known.owner().equals(owner))
              .collect(Collectors.toMap(known -> known.key().id(), known -> known)));
    }

    @Override
    public Settings<?> deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      Settings<Object> settings = Settings.none();
      for (Map.Entry<String, JsonNode> entry : context.readTree(json).properties()) {
        KnownKey known =
            Optional.ofNullable(keys.get(entry.getKey()))
                .orElseThrow(() -> new IOException("unknown setting " + entry.getKey()));
        Sourced<Object> sourced = context.readTreeAsValue(entry.getValue(), known.sourcedType());
        settings = settings.with(known.key(), sourced.value(), sourced.origin());
      }
      return settings;
    }
  }
}
