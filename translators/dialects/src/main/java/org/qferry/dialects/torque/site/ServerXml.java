package org.qferry.dialects.torque.site;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Reads serverdb, the files in queues/, and the output of {@code pbsnodes -x}. */
final class ServerXml {
  private static final int DEEPEST = 8;

  /** What the server notes about the file itself, beside the attributes. */
  private static final Set<String> BOOKKEEPING =
      Set.of("numjobs", "numque", "savetime", "modified", "type", "create_time", "modify_time");

  private record Element(String name, String text, List<Element> children, Span place) {}

  private final SourceFile file;
  private final XMLStreamReader xml;
  private int searchFrom;

  private ServerXml(SourceFile file) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    // The server pads its files with NULs.
    String text = file.text(file.contentStart(), file.raw().length()).replace('\0', ' ');
    this.file = file;
    this.xml = factory.createXMLStreamReader(new StringReader(text));
  }

  static void read(SourceFile file, ServerState server) {
    try {
      ServerXml reader = new ServerXml(file);
      reader.xml.nextTag();
      Element root = reader.element(0);
      switch (root.name()) {
        case "Data" -> root.children().forEach(node -> fill(QmgrCommand.Target.NODE, node, server));
        case "queue" -> fill(QmgrCommand.Target.QUEUE, root, server);
        default ->
            root.children().forEach(child -> set(server.itself(), "", child, server.ledger()));
      }
    } catch (XMLStreamException mistake) {
      Span top = file.top();
      String where =
          mistake.getLocation() == null ? "" : " at line " + mistake.getLocation().getLineNumber();
      server.ledger().enter("", "", SiteFiles.baseName(file.path()), "", top);
      server
          .ledger()
          .reject(
              SiteCode.SITE_SYNTAX
                  .error(top, "this is not whole, well-formed XML: it goes wrong" + where)
                  .withRemedy(
                      "Save the output of qmgr -c 'print server', or of pbsnodes -a, in its place."));
    }
  }

  private static void fill(QmgrCommand.Target kind, Element record, ServerState server) {
    Optional<Element> name =
        record.children().stream().filter(child -> child.name().equals("name")).findFirst();
    if (name.isEmpty()) {
      server.ledger().enter("", "", record.name(), "", record.place());
      server.ledger().reject(SiteCode.SITE_SYNTAX.error(record.place(), "this has no <name>"));
      return;
    }
    ServerState.Entity entity = server.declare(kind, name.get().text(), name.get().place());
    record.children().stream()
        .filter(child -> !child.name().equals("name"))
        .forEach(child -> set(entity, "", child, server.ledger()));
  }

  private static void set(
      ServerState.Entity entity, String prefix, Element element, Ledger ledger) {
    if (!element.children().isEmpty()) {
      String inner = element.name().equals("attributes") ? "" : element.name() + ".";
      element.children().forEach(child -> set(entity, inner, child, ledger));
    } else if (element.text().isEmpty()
        || (prefix.isEmpty() && BOOKKEEPING.contains(element.name()))) {
      entity.enter(prefix + element.name(), element.text(), element.place());
      ledger.rule(element.place(), Verdict.notApplicable("the server's own bookkeeping"));
    } else {
      entity.set(prefix + element.name(), element.text(), element.place());
    }
  }

  private Element element(int depth) throws XMLStreamException {
    if (depth > DEEPEST) {
      throw new XMLStreamException("nested too deeply", xml.getLocation());
    }
    String name = xml.getLocalName();
    // The parser's own offsets count characters, and drift at the ends of its buffers.
    int start = Math.max(searchFrom, file.raw().indexOf("<" + Bytes.of(name).raw(), searchFrom));
    searchFrom = start + 1;
    StringBuilder text = new StringBuilder();
    List<Element> children = new ArrayList<>();
    while (xml.next() != XMLStreamConstants.END_ELEMENT) {
      if (xml.isStartElement()) {
        children.add(element(depth + 1));
      } else if (xml.isCharacters()) {
        text.append(xml.getText());
      }
    }
    return new Element(name, text.toString().strip(), children, file.span(start, start + 1));
  }
}
