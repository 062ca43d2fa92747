package org.qferry.scripts.tree;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.dialects.script.FindingJson;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.pipeline.Pipeline;

/** Written as the run goes, so that it can hold every file. Its shape is in docs/translate.md. */
final class JsonReport implements TranslationReport {
  private static final int FORMAT = 1;

  private record PipelineJson(
      String name,
      String verdict,
      List<String> files,
      List<Map<String, String>> links,
      int calls,
      @JsonProperty("rewritten_calls") int rewrittenCalls) {}

  private final JsonGenerator json;
  private final List<PipelineJson> pipelines = new ArrayList<>();

  JsonReport(OutputStream stream) throws IOException {
    json =
        new ObjectMapper()
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .createGenerator(stream)
            .useDefaultPrettyPrinter();
    json.writeStartObject();
    json.writeNumberField("format", FORMAT);
    json.writeArrayFieldStart("files");
  }

  @Override
  public void add(FileResult file) throws IOException {
    json.writeStartObject();
    json.writeStringField("path", file.path());
    json.writeStringField("outcome", file.translation().outcome().id());
    json.writeObjectField(
        "diagnostics", file.translation().diagnostics().stream().map(FindingJson::of).toList());
    if (file.isChanged()) {
      json.writeStringField("diff", Diffs.unified(file).text());
    }
    json.writeEndObject();
  }

  @Override
  public void add(Pipeline pipeline) {
    List<Map<String, String>> links =
        pipeline.links().stream()
            .<Map<String, String>>map(
                link ->
                    new TreeMap<>(
                        Map.of("from", link.from(), "to", link.to(), "kind", link.kind().id())))
            .toList();
    pipelines.add(
        new PipelineJson(
            pipeline.name(),
            pipeline.verdict().id(),
            pipeline.paths(),
            links,
            pipeline.calls(),
            pipeline.rewrittenCalls()));
  }

  @Override
  public void finish(Tally tally) throws IOException {
    json.writeEndArray();
    json.writeObjectField("pipelines", pipelines);
    json.writeObjectFieldStart("summary");
    for (Translation.Outcome outcome : Translation.Outcome.values()) {
      json.writeNumberField(outcome.id(), tally.count(outcome));
    }
    json.writeEndObject();
    json.writeArrayFieldStart("causes");
    for (Tally.Cause cause : tally.causes()) {
      json.writeStartObject();
      json.writeStringField("code", cause.code());
      json.writeStringField("severity", cause.severity().toString());
      json.writeStringField("meaning", cause.meaning());
      json.writeNumberField("findings", cause.findings());
      json.writeNumberField("files", cause.files());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
  }
}
