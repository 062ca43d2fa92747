package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A record, as an object with a field for each component. */
final class RecordCodec implements ValueCodec {
  /** The field that names the member of a sealed type. */
  static final String TAG = "@";

  private final StoredFormat format;
  private final StoredType type;
  private final Constructor<?> constructor;
  private final List<Component> components = new ArrayList<>();
  private final Set<String> fieldNames = new HashSet<>();

  private record Component(StoredType.Member member, Method accessor, Type type) {}

  RecordCodec(StoredFormat format, Class<?> record) {
    this.format = format;
    this.type = format.listed(record);
    List<RecordComponent> inJava = List.of(record.getRecordComponents());
    type.check(inJava.stream().map(RecordComponent::getName).toList());
    for (RecordComponent component : inJava) {
      StoredType.Member member =
          type.members().stream()
              .filter(each -> each.java().equals(component.getName()))
              .findFirst()
              .orElseThrow();
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      components.add(new Component(member, accessor, component.getGenericType()));
      fieldNames.add(member.stored());
    }
    fieldNames.addAll(type.retired());
    fieldNames.add(TAG);
    try {
      constructor =
          record.getDeclaredConstructor(
              inJava.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(record.toString(), e);
    }
  }

  @Override
  public String name() {
    return type.name();
  }

  @Override
  public void write(Object value, JsonGenerator json) throws IOException {
    json.writeStartObject();
    writeFields(value, json);
    json.writeEndObject();
  }

  void writeFields(Object value, JsonGenerator json) throws IOException {
    for (Component component : components) {
      json.writeFieldName(component.member().stored());
      try {
        format.codec(component.type()).write(component.accessor().invoke(value), json);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(component.accessor().toString(), e);
      }
    }
  }

  @Override
  public Object read(JsonNode json) throws JsonProcessingException {
    for (Map.Entry<String, JsonNode> field : expect(json, JsonNode::isObject).properties()) {
      if (!fieldNames.contains(field.getKey())) {
        throw ValueCodec.malformed(name() + " has the unknown field " + field.getKey());
      }
    }
    List<Object> values = new ArrayList<>();
    for (Component component : components) {
      values.add(format.codec(component.type()).read(field(json, component.member())));
    }
    try {
      return constructor.newInstance(values.toArray());
    } catch (InvocationTargetException e) {
      throw ValueCodec.malformed(name() + " is not valid: " + e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(constructor.toString(), e);
    }
  }

  private JsonNode field(JsonNode json, StoredType.Member member) throws JsonProcessingException {
    if (json.has(member.stored())) {
      return json.get(member.stored());
    }
    return StoredFormat.parse(
        member
            .ifAbsent()
            .orElseThrow(
                () -> ValueCodec.malformed(name() + " lacks the field " + member.stored())));
  }

  @Override
  public List<ValueCodec> describe(Collection<String> lines) {
    lines.add("record " + name());
    type.retired().forEach(field -> lines.add("retired " + name() + " " + field));
    List<ValueCodec> within = new ArrayList<>();
    for (Component component : components) {
      ValueCodec codec = format.codec(component.type());
      String kind = component.member().ifAbsent().isPresent() ? "added " : "field ";
      lines.add(kind + name() + " " + component.member().stored() + " " + codec.name());
      within.add(codec);
    }
    return within;
  }
}
