package org.qferry.shims.torque.admin;

import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.shims.text.Text;

/** qmgr's words for a command that it cannot read. Offsets count bytes. */
final class QmgrErrors {
  private QmgrErrors() {}

  /** Torque tells a wrong verb and a wrong object from any other mistake. */
  static String syntaxError(String raw, SyntaxException mistake) {
    int start = Math.min(mistake.start(), raw.length());
    String before = raw.substring(Math.min(start, raw.lastIndexOf(';', start) + 1), start).strip();
    String word = Text.plain(Bytes.ofRaw(raw.substring(start).split("\\s", 2)[0]).text());
    if (before.isEmpty()) {
      return "qmgr: Illegal operation: " + word + "\nTry 'help' if you are having trouble.";
    } else if (!before.matches(".*\\s.*")) {
      return word.isEmpty()
          ? "qmgr: No object type given"
          : "qmgr: Illegal object type: " + word + ".";
    }
    return caret("qmgr: Syntax error", raw, start);
  }

  static String caret(String message, String raw, int at) {
    String indent = " ".repeat(Bytes.ofRaw(raw.substring(0, at)).text().length());
    return message + "\n" + Text.plain(Bytes.ofRaw(raw).text()) + "\n" + indent + "^";
  }
}
