package org.qferry.grammars.site;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

class SiteGrammarsTest {
  private static String shown(QmgrCommand command) {
    return command.verb()
        + " "
        + command.target().map(Enum::name).orElse("")
        + " "
        + command.names().stream().map(Piece::text).toList()
        + command.attributes().stream()
            .map(it -> " " + it.name().text() + ":" + it.operator() + ":" + it.value().orElse("?"))
            .collect(joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "c q a queue_type=e | CREATE QUEUE [a] queue_type:ASSIGN:e",
        "set queues a,b Priority = -5 | SET QUEUE [a, b] Priority:ASSIGN:-5",
        "s q a acl_users+=ann,bob-x, enabled=t # why | SET QUEUE [a] acl_users:ADD:ann,bob-x enabled:ASSIGN:t",
        "s q a acl_users -= ann | SET QUEUE [a] acl_users:REMOVE:ann",
        "s q a acl_users = -ann,+ | SET QUEUE [a] acl_users:ASSIGN:-ann,+",
        "s q a resources_default.nodes = 1:ppn=2+1:ib | SET QUEUE [a] resources_default.nodes:ASSIGN:1:ppn=2+1:ib",
        "set node n1 note = 'a; # b' | SET NODE [n1] note:ASSIGN:a; # b",
        "set server scheduling = True | SET SERVER [] scheduling:ASSIGN:True",
        "set server head scheduling = True | SET SERVER [head] scheduling:ASSIGN:True",
        "set queue a resources_default.arch | SET QUEUE [a] resources_default.arch:ASSIGN:?",
        "u q a x,y | UNSET QUEUE [a] x:ASSIGN:? y:ASSIGN:?",
        "l s default_queue | LIST SERVER [] default_queue:ASSIGN:?",
        "p s; d q a | PRINT SERVER []; DELETE QUEUE [a]"
      })
  void qmgrCommandsAreTakenApart(String line, String expected) throws SyntaxException {
    assertThat(QmgrCommand.parse(line).stream().map(SiteGrammarsTest::shown).collect(joining("; ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "frob server | qmgr has no command 'frob'",
        "set thing x = 1 | qmgr has no object 'thing'",
        "set | expected server, queue or node"
      })
  void qmgrMistakesAreNamed(String line, String message) {
    assertThatThrownBy(() -> QmgrCommand.parse(line)).hasMessage(message);
  }

  @Test
  void aMauiValueMayHoldBrackets() throws SyntaxException {
    KeywordLine line =
        KeywordLine.parse("CLASSCFG[ a ] MAXPROC[USER:ann]=8 HOSTLIST=^n[0-3]$ loose");
    assertThat(line.index()).contains("a");
    assertThat(line.items())
        .extracting(
            item ->
                item.name().text()
                    + item.index().orElse("")
                    + "="
                    + item.value().map(Piece::text).orElse("?"))
        .containsExactly("MAXPROCUSER:ann=8", "HOSTLIST=^n[0-3]$", "loose=?");
  }

  @Test
  void bracketsKeepACellTogether() throws SyntaxException {
    List<Cell> row = Cell.parseRow(" gpu (2@[a b] 1@[c])\t() ");
    assertThat(row).extracting(Cell::text).containsExactly("gpu", "(2@[a b] 1@[c])", "()");
    assertThat(row.get(1).inner().get(0).inner()).extracting(Cell::text).containsExactly("a", "b");
  }

  @Property(tries = 300, seed = "1")
  void whatIsQuotedForLuaIsReadBack(@ForAll("texts") String text) throws SyntaxException {
    String literal = LuaField.quote(text);
    LuaField field = LuaField.parseTable("{ [" + literal + "] = " + literal + " }").get(0);
    assertThat(field.name()).contains(text);
    assertThat(field.value()).isEqualTo(text);
  }

  @Property(tries = 300, seed = "1")
  void whatIsQuotedForAShellIsReadBack(@ForAll("texts") String text) throws SyntaxException {
    String line = "echo " + PlainCommands.quote(text) + " # a comment";
    assertThat(PlainCommands.parse(Bytes.of(line).raw()))
        .extracting(Piece::text)
        .containsExactly("echo", text);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars("a1 '\"\\$`;#\n]-é(").ofMaxLength(12);
  }
}
