package org.qferry.sites.convert.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Written;
import org.qferry.model.source.Span;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;

/** report.json. It holds no date, and no path outside the site. */
record ReportJson(Output out, List<Diagnostic> findings, String system, String verdict) {
  private static final int FORMAT = 1;

  NewFile file() {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode report =
        mapper
            .createObjectNode()
            .put("format", FORMAT)
            .put("system", system)
            .put("verdict", verdict);
    ObjectNode summary = report.putObject("summary");
    out.ledger().tally().forEach((fate, count) -> summary.put(fate.id(), count));
    out.files().stream().map(NewFile::name).forEach(report.putArray("files")::add);
    out.steps().forEach(report.putArray("steps")::add);
    ArrayNode found = report.putArray("findings");
    findings.forEach(finding -> fill(found.addObject(), finding));
    // One at a time, since a large site has hundreds of thousands.
    report.putPOJO(
        "settings",
        out.ledger().settings().stream()
            .map(setting -> fill(mapper.createObjectNode(), setting))
            .iterator());
    try {
      return NewFile.text(
          "report.json",
          "the same, for programs",
          mapper.writer(new ElementPerLine()).writeValueAsString(report) + "\n");
    } catch (JsonProcessingException fault) {
      throw new IllegalStateException("a tree can always be written to a string", fault);
    }
  }

  private void fill(ObjectNode json, Diagnostic found) {
    json.put("severity", found.severity().toString());
    json.put("code", found.code());
    json.put("file", out.reading().fileOf(found.place()));
    if (found.place() instanceof Span span) {
      json.put("line", span.line());
    }
    json.put("message", found.message());
    found.remedy().ifPresent(remedy -> json.put("remedy", remedy));
  }

  private ObjectNode fill(ObjectNode json, Written setting) {
    Verdict ruling = out.ledger().verdict(setting);
    json.put("file", out.reading().fileOf(setting.place()));
    json.put("line", setting.place().line());
    json.put("column", setting.place().column());
    json.put("section", setting.section());
    json.put("subject", setting.subject());
    json.put("name", Secrets.hiddenIn(setting.name()));
    json.put("value", Secrets.valueOf(setting));
    json.put("fate", ruling.fate().id());
    json.put("detail", ruling.text());
    ruling.remedy().ifPresent(remedy -> json.put("remedy", remedy));
    return json;
  }

  /** A line for each member and each element of a list, so that grep and diff work on it too. */
  private static final class ElementPerLine extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1L;

    @Override
    public void writeStartObject(JsonGenerator json) throws IOException {
      json.writeRaw(isOutermost(json) ? "{\n  " : "{");
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(isOutermost(json) ? ": " : ":");
    }

    @Override
    public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
      json.writeRaw(isOutermost(json) ? ",\n  " : ",");
    }

    @Override
    public void writeEndObject(JsonGenerator json, int members) throws IOException {
      json.writeRaw(isOutermost(json) ? "\n}" : "}");
    }

    @Override
    public void writeStartArray(JsonGenerator json) throws IOException {
      json.writeRaw("[\n    ");
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(",\n    ");
    }

    @Override
    public void writeEndArray(JsonGenerator json, int elements) throws IOException {
      json.writeRaw("\n  ]");
    }

    private static boolean isOutermost(JsonGenerator json) {
      return json.getOutputContext().getNestingDepth() == 1;
    }
  }
}
