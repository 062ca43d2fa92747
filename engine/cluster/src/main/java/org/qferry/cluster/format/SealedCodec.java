package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A member of a sealed type, as its record with a field that names it. */
final class SealedCodec implements ValueCodec {
  private final StoredFormat format;
  private final String name;
  private final Map<String, Class<?>> members = new HashMap<>();

  SealedCodec(StoredFormat format, Class<?> sealed) {
    this.format = format;
    this.name = format.listed(sealed).name();
    for (Class<?> member : sealed.getPermittedSubclasses()) {
      members.put(format.listed(member).tag(), member);
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void write(Object value, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField(RecordCodec.TAG, format.listed(value.getClass()).tag());
    ((RecordCodec) format.codec(value.getClass())).writeFields(value, json);
    json.writeEndObject();
  }

  @Override
  public Object read(JsonNode json) throws JsonProcessingException {
    String tag = json.path(RecordCodec.TAG).asText();
    Class<?> member = members.get(tag);
    if (member == null) {
      throw ValueCodec.malformed(name + " has no kind '" + tag + "'");
    }
    return format.codec(member).read(json);
  }

  @Override
  public List<ValueCodec> describe(Collection<String> lines) {
    List<ValueCodec> within = members.values().stream().map(format::codec).toList();
    within.forEach(member -> lines.add("member " + name + " " + member.name()));
    return within;
  }
}
