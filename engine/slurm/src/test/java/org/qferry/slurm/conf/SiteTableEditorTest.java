package org.qferry.slurm.conf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.LuaField;

class SiteTableEditorTest {
  private static final String SCRIPT =
      """
      -- BEGIN SITE TABLE
      local site = {
        queues = {
          ["a"] = {
            users = {
              'ann', -- until May
              "bob"
            },
            max = { cpus = 4 }  -- agreed {with} them
          },
          b = { routes = { "a" }; },
        }
      } -- the end }
      -- END SITE TABLE
      """;

  private static LuaValue list(List<String> names) {
    return new LuaValue(true, names.stream().map(LuaField::quote).toList());
  }

  @Test
  void aListKeepsTheCommentsOfItsItems() throws SyntaxException {
    assertThat(
            SiteTableEditor.set(
                SCRIPT, List.of("queues", "a", "users"), Optional.of(list(List.of("ann", "cy")))))
        .isEqualTo(SCRIPT.replace("\"bob\"", "\"cy\","));
  }

  @Test
  void anySeriesOfEditsLeavesJustThoseValues() throws SyntaxException {
    Random random = new Random(17);
    List<String> names =
        List.of("a", "b", "ann", "end", "x\"] = os.exit() --", "é\n", "-- END SITE TABLE");
    for (int round = 0; round < 30; round++) {
      String script = round % 2 == 0 ? SCRIPT : SCRIPT.replace("\n", "\r\n");
      Map<List<String>, LuaValue> wanted =
          new HashMap<>(SiteTable.in(script).orElseThrow().entries());
      for (int step = 0; step < 12; step++) {
        String queue = names.get(random.nextInt(names.size()));
        boolean isList = random.nextBoolean();
        List<String> path =
            isList ? List.of("queues", queue, "users") : List.of("queues", queue, "max", "cpus");
        Optional<LuaValue> value =
            Optional.of(
                    isList
                        ? list(names.stream().filter(name -> random.nextBoolean()).toList())
                        : LuaValue.of(step))
                .filter(it -> random.nextInt(4) > 0);
        script = SiteTableEditor.set(script, path, value);
        wanted.compute(path, (key, old) -> value.orElse(null));
        Map<List<String>, LuaValue> read =
            new HashMap<>(SiteTable.in(script).orElseThrow().entries());
        // A table that has lost its last entry stays, empty.
        read.entrySet()
            .removeIf(
                entry ->
                    !entry.getKey().contains("users") && entry.getValue().literals().isEmpty());
        assertThat(read).as(script).isEqualTo(wanted);
        assertThat(script).contains("-- agreed {with} them");
      }
    }
  }
}
