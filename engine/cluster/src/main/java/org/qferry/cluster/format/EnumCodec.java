package org.qferry.cluster.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An enum's constant, as a string. */
final class EnumCodec implements ValueCodec {
  private final String name;
  private final Map<String, Object> constants = new HashMap<>();
  private final Map<Object, String> names = new HashMap<>();

  EnumCodec(StoredType type, Class<?> enumeration) {
    name = type.name();
    Map<String, Object> inJava = new HashMap<>();
    Stream.of(enumeration.getEnumConstants())
        .forEach(each -> inJava.put(((Enum<?>) each).name(), each));
    type.check(List.copyOf(inJava.keySet()));
    for (StoredType.Member member : type.members()) {
      Object constant = requireNonNull(inJava.get(member.java()));
      constants.put(member.stored(), constant);
      names.put(constant, member.stored());
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void write(Object value, JsonGenerator json) throws IOException {
    json.writeString(stored(value));
  }

  String stored(Object constant) {
    return requireNonNull(names.get(constant));
  }

  @Override
  public Object read(JsonNode json) throws JsonProcessingException {
    Object constant =
        constants.getOrDefault(expect(json, JsonNode::isTextual).asText(), constants.get("*"));
    if (constant == null) {
      throw ValueCodec.malformed(name + " has no value '" + json.asText() + "'");
    }
    return constant;
  }

  @Override
  public List<ValueCodec> describe(Collection<String> lines) {
    constants.keySet().forEach(constant -> lines.add("constant " + name + " " + constant));
    return List.of();
  }
}
